#pragma once

#include "prolog/foreign/program.hpp"

#include <hunch/term.hpp>

namespace hunch {

/// Carries the terms of one query into Prolog and back. It lends their tensors to the program for as long as it lives.
class TermBridge {
public:
    explicit TermBridge(foreign::Program& program) : program_(program) {}
    TermBridge(const TermBridge&) = delete;
    TermBridge& operator=(const TermBridge&) = delete;
    ~TermBridge();

    foreign::Term to_prolog(const Term& term);
    [[nodiscard]] Term from_prolog(foreign::Term term, int depth = 0) const;

private:
    std::int64_t lend(const at::Tensor& tensor);
    [[nodiscard]] Term compound_from_prolog(foreign::Term term, int depth) const;

    foreign::Program& program_;
    boost::unordered_flat_map<const void*, std::int64_t> numbers_;
    boost::unordered_flat_map<std::int64_t, at::Tensor> lent_;
};

} // namespace hunch
