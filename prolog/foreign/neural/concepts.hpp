#pragma once

#include "engine/model/plan.hpp"
#include "engine/model/scene.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

/// From `scene([atom(Family, Column, Inputs, Place), ...], [Group-Inputs, ...])`. See concepts/scene.pl.
Scene scene_of(const Program& program, const Plan& plan, Term term);

} // namespace hunch::foreign
