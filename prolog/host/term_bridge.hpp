#pragma once

#include "prolog/foreign/program.hpp"

#include <hunch/answer.hpp>

namespace hunch {

/// Carries the terms of one query into Prolog and back. It lends their tensors to the program for as long as it lives.
class TermBridge {
public:
    explicit TermBridge(foreign::Program& program) : program_(program) {}
    TermBridge(const TermBridge&) = delete;
    TermBridge& operator=(const TermBridge&) = delete;
    ~TermBridge();

    /// Lets each tensor stand for the row that holds its numbers.
    void lend(const std::vector<at::Tensor>& tensors, const std::vector<Input>& rows);

    /// Its tensors must have been lent.
    [[nodiscard]] foreign::Term to_prolog(const Term& term) const;
    [[nodiscard]] Term from_prolog(foreign::Term term, int depth = 0) const;
    /// From a list of `Name = Value`.
    [[nodiscard]] std::shared_ptr<const Answer::Bindings> bindings(foreign::Term names) const;

private:
    [[nodiscard]] Term compound_from_prolog(foreign::Term term, int depth) const;

    foreign::Program& program_;
    boost::unordered_flat_map<const void*, std::int64_t> numbers_;
    boost::unordered_flat_map<std::int64_t, at::Tensor> lent_;
};

} // namespace hunch
