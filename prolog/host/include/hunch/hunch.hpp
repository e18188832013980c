#pragma once

#include <fmt/format.h>
#include <hunch/runtime.hpp>
#include <torch/torch.h>
