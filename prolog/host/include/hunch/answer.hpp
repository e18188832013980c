#pragma once

#include <hunch/term.hpp>

#include <iterator>
#include <memory>
#include <optional>

namespace hunch {

/// One solution of a goal. It owns its values, and outlives its query.
class Answer {
public:
    using Bindings = std::vector<std::pair<std::string, Term>>;
    struct Reasons {
        std::vector<Term> outcomes;
        Term proof;
        std::string explanation;
    };

    Answer() = default;
    Answer(std::shared_ptr<const Bindings> bindings, double probability, std::shared_ptr<const Reasons> reasons = {})
        : bindings_(std::move(bindings)), probability_(probability), reasons_(std::move(reasons)) {}

    /// The value of a variable of the goal.
    template <class T = Term>
    [[nodiscard]] T get(std::string_view variable) const {
        return find(variable).as<T>();
    }
    /// 1 for the answer of a plain call.
    [[nodiscard]] double probability() const { return probability_; }
    /// From `abduce`: the assignment.
    [[nodiscard]] const std::vector<Term>& outcomes() const { return reasons().outcomes; }
    /// From `why`: the tree of why/2, and the text that why/1 prints.
    [[nodiscard]] const Term& proof() const { return reasons().proof; }
    [[nodiscard]] const std::string& explanation() const { return reasons().explanation; }

private:
    [[nodiscard]] const Term& find(std::string_view variable) const;
    [[nodiscard]] const Reasons& reasons() const;

    std::shared_ptr<const Bindings> bindings_;
    double probability_ = 1;
    std::shared_ptr<const Reasons> reasons_;
};

class Query;

/// The answers of a running query, for one pass. The first is found at once, and each other when it is asked for.
/// Any number of queries may be open, and each keeps its runtime's program alive.
class Answers {
public:
    class iterator { // NOLINT(readability-identifier-naming): the standard's name
    public:
        using value_type = Answer;
        using difference_type = std::ptrdiff_t;

        explicit iterator(Answers* answers = nullptr) : answers_(answers) {}
        const Answer& operator*() const { return answers_->front(); }
        const Answer* operator->() const { return &answers_->front(); }
        iterator& operator++() {
            answers_->pop_front();
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t /*end*/) const { return answers_->empty(); }

    private:
        Answers* answers_;
    };

    explicit Answers(std::unique_ptr<Query> query);
    Answers(Answers&& other) noexcept;
    Answers& operator=(Answers&& other) noexcept;
    ~Answers();

    [[nodiscard]] iterator begin() { return iterator(this); }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
    [[nodiscard]] bool empty() const { return !current_; }
    /// Throws Error if there is no answer left.
    [[nodiscard]] const Answer& front() const;
    void pop_front();

private:
    std::unique_ptr<Query> query_;
    std::optional<Answer> current_;
};

} // namespace hunch
