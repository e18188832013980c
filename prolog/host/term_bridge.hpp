#pragma once

#include "engine/error.hpp"
#include "prolog/foreign/program.hpp"

#include <hunch/answer.hpp>

namespace hunch {

/// Carries the terms of one query into Prolog and back. It lends their tensors to the program for as long as it lives.
class TermBridge {
public:
    static constexpr const char* source_name = "host_tensor";

    explicit TermBridge(foreign::Program& program) : program_(program) {}
    TermBridge(const TermBridge&) = delete;
    TermBridge& operator=(const TermBridge&) = delete;
    ~TermBridge();

    /// Lets a tensor stand for a row that holds its numbers.
    void lend(const at::Tensor& tensor, Input row);
    /// Lends a copy of each other tensor in the arguments, and gives them as a list.
    foreign::Term lend(const std::vector<Term>& arguments);

    /// Its tensors must have been lent.
    [[nodiscard]] foreign::Term to_prolog(const Term& term) const;
    [[nodiscard]] Term from_prolog(foreign::Term term, int depth = 0) const;
    /// From a list of `Name = Value`.
    [[nodiscard]] std::shared_ptr<const Answer::Bindings> bindings(foreign::Term names) const;

private:
    [[nodiscard]] std::vector<foreign::Term> all_to_prolog(const std::vector<Term>& terms) const;
    [[nodiscard]] Term compound_from_prolog(foreign::Term term, int depth) const;

    foreign::Program& program_;
    boost::unordered_flat_map<const void*, std::int64_t> numbers_;
    boost::unordered_flat_map<std::int64_t, at::Tensor> lent_;
};

template <class Visit>
void for_each_tensor(const Term& term, const Visit& visit) {
    if (term.kind() == Term::Kind::tensor) {
        const auto tensor = term.as<at::Tensor>();
        if (!tensor.defined()) {
            fail("an argument is an undefined tensor");
        }
        visit(tensor);
    }
    for (const Term& part : term.arguments()) {
        for_each_tensor(part, visit);
    }
}

} // namespace hunch
