#pragma once

#include "neural/network/module.hpp"

namespace caffe2::serialize {
class PyTorchStreamReader;
}

namespace hunch {

/// A package of `torch.export.save`, for inference. It takes batches of any size, whatever it was exported with.
Module load_exported(caffe2::serialize::PyTorchStreamReader& archive);

} // namespace hunch
