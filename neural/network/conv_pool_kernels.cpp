// Compiled once for each instruction set, with HUNCH_KERNELS naming the result and HUNCH_LANES its vector width.

#include "neural/network/conv_pool_kernels.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>
#include <vector>

namespace hunch::conv_pool_kernels {

namespace {

using Index = std::int64_t;
constexpr Index group_size = HUNCH_LANES;
// Only the widest instruction set has registers for twenty sums.
constexpr int filter_block = group_size == 16 ? 4 : 2;
constexpr int tap_block = 5;
constexpr int spread_block = group_size == 16 ? 5 : 2;

using Lanes [[gnu::vector_size(group_size * sizeof(float))]] = float;
using LaneInts [[gnu::vector_size(group_size * sizeof(int))]] = int;
using LaneBytes [[gnu::vector_size(group_size)]] = std::int8_t;

constexpr int window = 4;         // the positions that one pooled output chooses from
constexpr int no_winner = window; // ReLU cut the output off

struct alignas(sizeof(Lanes)) Cell {
    Lanes lanes;
};
template <std::size_t rows, std::size_t columns>
using Tile = std::array<std::array<Cell, columns>, rows>;

/// Kept between calls, since fresh memory of this size costs page faults.
struct Scratch {
    std::vector<Cell> input, output, gradient;
    std::vector<Index> taps, windows;
};

template <int count, class Body>
void unrolled(const Body& body) {
    [&]<int... index>(std::integer_sequence<int, index...>) {
        (body(index), ...);
    }(std::make_integer_sequence<int, count>());
}

using Square = std::array<Cell, group_size>;

/// Interleaving the two halves of the rows, once for each bit of their number, swaps rows and columns.
void transpose(Square& square) {
    constexpr int half = group_size / 2;
    unrolled<std::countr_zero(unsigned{group_size})>([&](int /*round*/) {
        const Square old = square;
        unrolled<half>([&](Index row) {
            [&]<int... lane>(std::integer_sequence<int, lane...>) {
                const Lanes upper = old[row].lanes, lower = old[row + half].lanes;
                square[2 * row].lanes =
                    __builtin_shufflevector(upper, lower, ((lane / 2) + (lane % 2 * group_size))...);
                square[(2 * row) + 1].lanes =
                    __builtin_shufflevector(upper, lower, (half + (lane / 2) + (lane % 2 * group_size))...);
            }(std::make_integer_sequence<int, group_size>());
        });
    });
}

void to_lanes(const float* pictures, Index count, Index size, std::vector<Cell>& cells) {
    cells.resize(size);
    Index at = 0;
    for (; count == group_size && at + group_size <= size; at += group_size) {
        Square square;
        unrolled<group_size>(
            [&](int lane) { std::memcpy(&square[lane], pictures + (lane * size) + at, sizeof(Cell)); });
        transpose(square);
        unrolled<group_size>([&](int row) { cells[at + row] = square[row]; });
    }
    for (; at < size; ++at) {
        cells[at] = Cell{};
        for (Index lane = 0; lane < count; ++lane) {
            cells[at].lanes[lane] = pictures[(lane * size) + at];
        }
    }
}

void from_lanes(const std::vector<Cell>& cells, Index count, Index size, float* pictures) {
    Index at = 0;
    for (; count == group_size && at + group_size <= size; at += group_size) {
        Square square;
        unrolled<group_size>([&](int row) { square[row] = cells[at + row]; });
        transpose(square);
        unrolled<group_size>(
            [&](int lane) { std::memcpy(pictures + (lane * size) + at, &square[lane], sizeof(Cell)); });
    }
    for (; at < size; ++at) {
        for (Index lane = 0; lane < count; ++lane) {
            pictures[(lane * size) + at] = cells[at].lanes[lane];
        }
    }
}

/// Loads the input, and lists the offset in it of each weight and of each pooling window.
Scratch& prepare(const Group& group) {
    thread_local Scratch scratch;
    const Shape& shape = group.shape;
    to_lanes(group.input, group.pictures, shape.input_size(), scratch.input);
    scratch.taps.clear();
    for (Index channel = 0; channel < shape.channels; ++channel) {
        for (Index y = 0; y < shape.kernel; ++y) {
            for (Index x = 0; x < shape.kernel; ++x) {
                scratch.taps.push_back((((channel * shape.height) + y) * shape.width) + x);
            }
        }
    }
    scratch.windows.clear();
    for (Index y = 0; y < shape.pooled_height(); ++y) {
        for (Index x = 0; x < shape.pooled_width(); ++x) {
            scratch.windows.push_back(2 * ((y * shape.width) + x));
        }
    }
    return scratch;
}

/// Covers 0..count with blocks of a size that is known when compiling, so that their sums stay in registers.
template <int size, class Body>
void in_blocks(Index first, Index count, const Body& body) {
    for (; first + size <= count; first += size) {
        body(first, std::integral_constant<int, size>());
    }
    if constexpr (size > 1) {
        in_blocks<size / 2>(first, count, body);
    }
}

float sum_lanes(const Cell& cell) {
    using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;
    Quad sum{};
    for (const Quad& quad : std::bit_cast<std::array<Quad, group_size / 4>>(cell)) {
        sum += quad;
    }
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

std::array<Index, window> corners(const Shape& shape) { return {0, 1, shape.width, shape.width + 1}; }

void pool(const std::array<Cell, window>& sums, float bias, Cell& output, std::int8_t* winners) {
    Lanes best{};
    Lanes total{};
    LaneInts winner = LaneInts{} + no_winner;
    unrolled<window>([&](int corner) {
        const Lanes value = sums[corner].lanes + bias;
        winner = value > best ? LaneInts{} + corner : winner;
        best = value > best ? value : best;
        total += value;
    });
    output.lanes = best + (total * 0); // a NaN must reach the loss, and comparisons drop it
    const auto bytes = __builtin_convertvector(winner, LaneBytes);
    std::memcpy(winners, &bytes, sizeof(bytes));
}

/// Routes each output's gradient to the corner that won, and returns it by filter, window and corner.
void unpool(const Group& group, Scratch& scratch, float* bias_gradient) {
    const auto windows = std::ssize(scratch.windows);
    scratch.gradient.resize(group.shape.output_size() * window);
    for (Index filter = 0; filter < group.shape.filters; ++filter) {
        Cell total{};
        for (Index at = filter * windows; at < (filter + 1) * windows; ++at) {
            LaneBytes bytes;
            std::memcpy(&bytes, group.winners + (at * group_size), sizeof(bytes));
            const auto winner = __builtin_convertvector(bytes, LaneInts);
            unrolled<window>([&](int corner) {
                const Lanes share = winner == corner ? scratch.output[at].lanes : Lanes{};
                scratch.gradient[(at * window) + corner].lanes = share;
                total.lanes += share;
            });
        }
        bias_gradient[filter] = sum_lanes(total);
    }
}

void find_weight_gradient(const Shape& shape, const Scratch& scratch, float* result) {
    const auto windows = std::ssize(scratch.windows);
    const auto offsets = corners(shape);
    in_blocks<filter_block>(0, shape.filters, [&](Index first_filter, auto filters) {
        in_blocks<tap_block>(0, shape.taps(), [&](Index first_tap, auto taps) {
            Tile<filters, taps> sums{};
            std::array<const Cell*, taps> inputs{};
            unrolled<taps>([&](int tap) { inputs[tap] = &scratch.input[scratch.taps[first_tap + tap]]; });
            const Cell* gradient = &scratch.gradient[first_filter * windows * window];
            for (Index position = 0; position < windows * window; ++position) {
                const Index at = scratch.windows[position / window] + offsets[position % window];
                unrolled<filters>([&](int filter) {
                    const Lanes share = gradient[(filter * windows * window) + position].lanes;
                    unrolled<taps>([&](int tap) { sums[filter][tap].lanes += share * inputs[tap][at].lanes; });
                });
            }
            unrolled<filters>([&](int filter) {
                float* row = result + ((first_filter + filter) * shape.taps()) + first_tap;
                unrolled<taps>([&](int tap) { row[tap] = sum_lanes(sums[filter][tap]); });
            });
        });
    });
}

/// Leaves the result in `scratch.input`.
void find_input_gradient(const Group& group, Scratch& scratch) {
    const Shape& shape = group.shape;
    const auto windows = std::ssize(scratch.windows);
    const auto offsets = corners(shape);
    std::memset(scratch.input.data(), 0, scratch.input.size() * sizeof(Cell));
    for (Index position = 0; position < windows; ++position) {
        in_blocks<spread_block>(0, shape.taps(), [&](Index first_tap, auto taps) {
            Tile<taps, window> sums{};
            for (Index filter = 0; filter < shape.filters; ++filter) {
                const Cell* gradient = &scratch.gradient[((filter * windows) + position) * window];
                const float* weights = group.weight + (filter * shape.taps()) + first_tap;
                unrolled<taps>([&](int tap) {
                    unrolled<window>(
                        [&](int corner) { sums[tap][corner].lanes += weights[tap] * gradient[corner].lanes; });
                });
            }
            unrolled<taps>([&](int tap) {
                Cell* input = &scratch.input[scratch.windows[position] + scratch.taps[first_tap + tap]];
                unrolled<window>([&](int corner) { input[offsets[corner]].lanes += sums[tap][corner].lanes; });
            });
        });
    }
}

[[gnu::flatten]] void forward(const Group& group, const float* bias, float* output) {
    const Shape& shape = group.shape;
    Scratch& scratch = prepare(group);
    scratch.output.resize(shape.output_size());
    const auto windows = std::ssize(scratch.windows);
    const auto offsets = corners(shape);
    for (Index position = 0; position < windows; ++position) {
        in_blocks<filter_block>(0, shape.filters, [&](Index first_filter, auto filters) {
            Tile<filters, window> sums{};
            const float* weights = group.weight + (first_filter * shape.taps());
            for (Index tap = 0; tap < shape.taps(); ++tap) {
                const Cell* input = &scratch.input[scratch.windows[position] + scratch.taps[tap]];
                unrolled<filters>([&](int filter) {
                    const float weight = weights[(filter * shape.taps()) + tap];
                    unrolled<window>(
                        [&](int corner) { sums[filter][corner].lanes += weight * input[offsets[corner]].lanes; });
                });
            }
            unrolled<filters>([&](int filter) {
                const Index at = ((first_filter + filter) * windows) + position;
                pool(sums[filter], bias[first_filter + filter], scratch.output[at], group.winners + (at * group_size));
            });
        });
    }
    from_lanes(scratch.output, group.pictures, shape.output_size(), output);
}

[[gnu::flatten]] void backward(const Group& group, const float* output_gradient, float* weight_gradient,
                               float* bias_gradient, float* input_gradient) {
    Scratch& scratch = prepare(group);
    to_lanes(output_gradient, group.pictures, group.shape.output_size(), scratch.output);
    unpool(group, scratch, bias_gradient);
    find_weight_gradient(group.shape, scratch, weight_gradient);
    if (input_gradient != nullptr) {
        find_input_gradient(group, scratch);
        from_lanes(scratch.input, group.pictures, group.shape.input_size(), input_gradient);
    }
}

} // namespace

const Kernels HUNCH_KERNELS{.group_size = group_size, .forward = forward, .backward = backward};

} // namespace hunch::conv_pool_kernels
