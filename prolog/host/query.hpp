#pragma once

#include "prolog/host/instance.hpp"
#include "prolog/host/term_bridge.hpp"

namespace hunch {

/// An open call of hunch_host:ask/6, in a borrowed engine.
class Query {
public:
    Query(std::shared_ptr<Instance> instance, Limits limits, const char* kind, std::string_view goal,
          const std::vector<Term>& arguments);
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query() { close(); }

    std::optional<Answer> next();

private:
    [[nodiscard]] Answer read_answer() const;
    void cut() noexcept;
    void close() noexcept;

    std::shared_ptr<Instance> instance_;
    Limits limits_;
    TermBridge bridge_;
    Instance::Loan engine_;
    fid_t frame_ = 0;
    term_t arguments_ = 0;
    qid_t query_ = nullptr;
};

} // namespace hunch
