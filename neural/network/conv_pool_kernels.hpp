#pragma once

#include <cstdint>

/// Convolution, 2 x 2 max pooling and ReLU in one pass, on groups of pictures.
///
/// Library kernels spread channels over a vector's lanes, and a LeNet has one, six or sixteen of them. Here each lane
/// holds a different picture, so all lanes work whatever the layer's size.
namespace hunch::conv_pool_kernels {

struct Shape {
    std::int64_t channels, height, width, filters, kernel;

    [[nodiscard]] std::int64_t pooled_height() const { return (height - kernel + 1) / 2; }
    [[nodiscard]] std::int64_t pooled_width() const { return (width - kernel + 1) / 2; }
    [[nodiscard]] std::int64_t input_size() const { return channels * height * width; }
    [[nodiscard]] std::int64_t output_size() const { return filters * pooled_height() * pooled_width(); }
    [[nodiscard]] std::int64_t taps() const { return channels * kernel * kernel; }
};

/// Pictures are contiguous, one after another. `winners` has `group_size` bytes for each output of one picture.
struct Group {
    Shape shape;
    std::int64_t pictures;
    const float* input;
    const float* weight;
    std::int8_t* winners;
};

struct Kernels {
    std::int64_t group_size;
    void (*forward)(const Group& group, const float* bias, float* output);
    /// Overwrites the gradients. `input_gradient` may be null.
    void (*backward)(const Group& group, const float* output_gradient, float* weight_gradient, float* bias_gradient,
                     float* input_gradient);
};

extern const Kernels portable;
#ifdef __x86_64__
extern const Kernels avx2, avx512;
#endif

} // namespace hunch::conv_pool_kernels
