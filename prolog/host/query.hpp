#pragma once

#include "prolog/host/instance.hpp"
#include "prolog/host/term_bridge.hpp"

#include <hunch/answer.hpp>

namespace hunch {

/// An open call of hunch_host:ask/6, in a borrowed engine.
class Query {
public:
    Query(std::shared_ptr<Instance> instance, const char* kind, std::string_view goal,
          const std::vector<Term>& arguments);
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;
    ~Query() { close(); }

    std::optional<Answer> next();

private:
    [[nodiscard]] Answer read_answer() const;
    void close() noexcept;

    std::shared_ptr<Instance> instance_;
    TermBridge bridge_;
    PL_engine_t engine_;
    fid_t frame_ = 0;
    term_t arguments_ = 0;
    qid_t query_ = nullptr;
};

} // namespace hunch
