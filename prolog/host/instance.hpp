#pragma once

#include "engine/error.hpp"
#include "prolog/foreign/program.hpp"
#include "prolog/host/embedding.hpp"
#include "prolog/host/engine.hpp"

#include <atomic>

namespace hunch {

/// The Prolog side of a Runtime. Queries in one engine must nest, so each open query borrows an engine of its own.
/// Engines are kept for the next query, with what they have compiled.
class Instance {
public:
    struct GiveBack {
        Instance* instance;
        void operator()(Engine* engine) const noexcept { instance->take_back(std::unique_ptr<Engine>(engine)); }
    };
    using Loan = std::unique_ptr<Engine, GiveBack>;

    Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    [[nodiscard]] Loan borrow_engine();
    /// As Engine::run, in any engine.
    void run(const std::optional<Limits>& limits, const std::function<void()>& body) {
        borrow_engine()->run(limits, body);
    }
    void consult(const Limits& limits, const std::filesystem::path& file);

    [[nodiscard]] foreign::Term module() const { return host::term_of(module_); }
    [[nodiscard]] const std::shared_ptr<foreign::Program>& program() const { return program_; }

private:
    void take_back(std::unique_ptr<Engine> engine) noexcept;

    std::string module_;
    std::shared_ptr<foreign::Program> program_;
    std::atomic<std::size_t> loads_ = 0;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Engine>> idle_engines_;
};

} // namespace hunch
