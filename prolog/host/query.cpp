#include "prolog/host/query.hpp"

#include "prolog/host/tensors.hpp"

#include <boost/scope/defer.hpp>
#include <boost/scope/scope_fail.hpp>

namespace hunch {

using foreign::require;

namespace {
enum Argument : std::uint8_t { module_at, kind_at, text_at, values_at, bindings_at, result_at, arity };
} // namespace

Query::Query(std::shared_ptr<Instance> instance, Limits limits, const char* kind, std::string_view goal,
             const std::vector<Term>& arguments)
    : instance_(std::move(instance)), limits_(std::move(limits)), bridge_(*instance_->program()),
      engine_(instance_->borrow_engine()) {
    const boost::scope::scope_fail cleanup([&] { close(); });
    const Engine::Scope scope(*engine_);
    frame_ = PL_open_foreign_frame();
    engine_->step({}, [&] {
        const auto tensors = signature_of(arguments).tensors;
        bridge_.lend(tensors, copies_of(tensors));
        arguments_ = PL_new_term_refs(arity);
        const auto at = [&](Argument argument) { return foreign::Term(arguments_ + argument); };
        require(at(module_at).unify(instance_->module()) && at(kind_at).unify(kind) &&
                at(text_at).unify(std::string(goal)) && at(values_at).unify(bridge_.to_prolog(arguments)));
        static predicate_t ask = PL_predicate("ask", arity, "hunch_host");
        query_ = PL_open_query(nullptr, PL_Q_NODEBUG | PL_Q_PASS_EXCEPTION, ask, arguments_);
        require(query_ != nullptr);
    });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if another thread is inside the query that this one destroys
void Query::close() noexcept {
    const Activity cleanup_handlers;
    const Engine::Scope scope(*engine_);
    if (query_ != nullptr) {
        PL_close_query(query_);
    }
    PL_clear_exception();
    PL_discard_foreign_frame(frame_);
}

std::optional<Answer> Query::next() {
    std::optional<Answer> answer;
    const Activity activity;
    const Engine::Scope scope(*engine_);
    engine_->step(limits_, [&] {
        const boost::scope::scope_fail cleanup([&] { cut(); });
        if (PL_next_solution(query_) != 0) {
            answer = read_answer();
        } else {
            cut();
            require(PL_exception(nullptr) == 0);
        }
    });
    return answer;
}

void Query::cut() noexcept {
    if (query_ != nullptr) {
        PL_cut_query(std::exchange(query_, nullptr));
    }
}

Answer Query::read_answer() const {
    const fid_t frame = PL_open_foreign_frame();
    BOOST_SCOPE_DEFER[&] { PL_close_foreign_frame(frame); };
    const foreign::Term result(arguments_ + result_at);
    return {bridge_.bindings(foreign::Term(arguments_ + bindings_at)), result.argument(1).as<double>(),
            std::make_shared<Answer::Reasons>(Answer::Reasons{bridge_.from_prolog(result.argument(2)).arguments(),
                                                              bridge_.from_prolog(result.argument(3)),
                                                              result.argument(4).as<std::string>()})};
}

const Term& Answer::find(std::string_view variable) const {
    for (const auto& [name, value] : bindings_ ? std::span(*bindings_) : std::span<const Bindings::value_type>()) {
        if (name == variable) {
            return value;
        }
    }
    fail("the goal has no variable {}", variable);
}

const Answer::Reasons& Answer::reasons() const {
    static const Reasons none;
    return reasons_ ? *reasons_ : none;
}

Answers::Answers(std::unique_ptr<Query> query) : query_(std::move(query)) { pop_front(); }
Answers::Answers(Answers&& other) noexcept = default;
Answers& Answers::operator=(Answers&& other) noexcept = default;
Answers::~Answers() = default;

const Answer& Answers::front() const {
    if (!current_) {
        fail("the goal has no answer");
    }
    return *current_;
}

void Answers::pop_front() {
    current_.reset();
    // A query that has ended, or thrown, gives its engine back at once.
    auto query = std::move(query_);
    current_ = query ? query->next() : std::nullopt;
    if (current_) {
        query_ = std::move(query);
    }
}

} // namespace hunch
