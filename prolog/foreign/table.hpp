#pragma once

#include "engine/table/table.hpp"
#include "prolog/foreign/term.hpp"

namespace hunch::foreign {

/// From `table(File, [From-To, ...], Separator, Decimal, Header)`. The marks are codes, or 0 if they are left open, and
/// Header is `true`, `false` or `open`.
Table read_table(Term term);

} // namespace hunch::foreign
