#include "prolog/foreign/predicate.hpp"

namespace hunch::foreign {

namespace {

void define_all(const Definitions& define) {
    define("call_back", [](Term callback, Term argument) { return (*callback.shared<Callback>())(argument); });
}

const Predicates predicates("hunch_core", define_all);

} // namespace

} // namespace hunch::foreign
