#pragma once

#include "engine/model/plan.hpp"
#include "engine/model/scene.hpp"
#include "prolog/foreign/program.hpp"

namespace hunch::foreign {

/// Reads inputs so that equal numbers are one input, as equal rows are.
class InputReader {
public:
    explicit InputReader(const Program& program) : program_(program) {}
    std::vector<Input> operator()(Term list);

private:
    const Program& program_;
    std::map<std::string, Input> constants_;
};

/// From `scene([atom(Family, Column, Inputs, Place), ...], [Group-Inputs, ...])`. See concepts/scene.pl.
Scene scene_of(InputReader& inputs, const Plan& plan, Term term);

} // namespace hunch::foreign
