#pragma once

#include "engine/error.hpp"
#include "prolog/foreign/program.hpp"
#include "prolog/host/embedding.hpp"

#include <clocale>
#include <functional>

namespace hunch {

/// Runs a Prolog engine on the calling thread for a while, in a locale that can name any file. The host's own engine
/// and locale come back afterwards.
class EngineScope {
public:
    explicit EngineScope(PL_engine_t engine);
    EngineScope(const EngineScope&) = delete;
    EngineScope& operator=(const EngineScope&) = delete;
    ~EngineScope();

private:
    PL_engine_t previous_engine_ = nullptr;
    locale_t previous_locale_;
};

/// The Prolog side of a Runtime. Queries in one engine must nest, so each open query borrows an engine of its own.
/// Engines are kept for the next query, with what they have compiled.
class Instance {
public:
    Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    PL_engine_t borrow_engine();
    void return_engine(PL_engine_t engine);

    /// Runs `body`, which may make terms and call Prolog, and throws Prolog's exceptions as Error.
    void run(const std::function<void()>& body);

    [[nodiscard]] const std::string& module() const { return module_; }
    [[nodiscard]] foreign::Program& program() const { return *program_; }

private:
    std::string module_;
    std::shared_ptr<foreign::Program> program_;
    std::mutex mutex_;
    std::vector<PL_engine_t> idle_engines_;
};

} // namespace hunch
