#pragma once

#include "engine/model/plan.hpp"
#include "engine/model/scene.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

/// From `scene([atom(Family, Column, Inputs, Layer), ...], [Group-Inputs, ...])`, where Layer may be `none`.
Scene scene_of(const Program& program, const Plan& plan, Term term);

} // namespace hunch::foreign
