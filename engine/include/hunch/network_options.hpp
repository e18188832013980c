#pragma once

namespace hunch {

struct NetworkOptions {
    /// It gives probabilities, and not logits.
    bool probabilities = false;
    /// Training leaves it as it is, and in evaluation mode. As a backbone it then sees each row only once.
    bool frozen = false;
};

} // namespace hunch
