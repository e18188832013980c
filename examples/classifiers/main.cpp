// The paper's k-nearest neighbours and decision tree, improved by abduction from unlabelled Hamming codewords.
//
//     classifiers_host examples/classifiers/hamming.pl

#include <ATen/ATen.h>
#include <hunch/hunch.hpp>

namespace {

/// LibTorch has the distances and the selection.
class NearestNeighbours {
public:
    void fit(const at::Tensor& inputs, const at::Tensor& targets) {
        inputs_ = inputs;
        targets_ = targets;
    }
    [[nodiscard]] at::Tensor predict(const at::Tensor& inputs) const {
        const auto nearest = std::get<1>(at::cdist(inputs, inputs_).topk(3, 1, false));
        return targets_.index({nearest}).mean(1);
    }

private:
    at::Tensor inputs_, targets_;
};

/// Splits by Gini impurity, down to leaves of three examples.
class DecisionTree {
public:
    void fit(const at::Tensor& inputs, const at::Tensor& targets) {
        constexpr std::int64_t leaf = 3;
        *this = {};
        mean_ = targets.mean(0);
        const std::int64_t count = inputs.size(0);
        if (count < 2 * leaf || mean_.max().item<double>() > 0.99) {
            return;
        }
        const auto [sorted, order] = inputs.sort(0);
        const auto left = targets.index({order}).cumsum(0).slice(0, leaf - 1, count - leaf);
        const auto right = targets.sum(0) - left;
        const auto purity = (left.square().sum(2) / left.sum(2)) + (right.square().sum(2) / right.sum(2));
        const auto best = purity.argmax().item<std::int64_t>();
        const std::int64_t size = leaf + (best / inputs.size(1));
        feature_ = best % inputs.size(1);
        cut_ = sorted.select(1, feature_).slice(0, size - 1, size + 1).mean().item<double>();
        for (const auto& rows : order.select(1, feature_).split_with_sizes({size, count - size})) {
            children_.emplace_back().fit(inputs.index({rows}), targets.index({rows}));
        }
    }
    [[nodiscard]] at::Tensor predict(const at::Tensor& inputs) const {
        auto result = mean_.repeat({inputs.size(0), 1});
        for (std::size_t side = 0; side < children_.size() && inputs.size(0) > 0; ++side) {
            const auto goes = inputs.select(1, feature_).gt(cut_).eq(side == 1);
            result.index_put_({goes}, children_[side].predict(inputs.index({goes})));
        }
        return result;
    }

private:
    at::Tensor mean_;
    std::int64_t feature_ = 0;
    double cut_ = 0;
    std::vector<DecisionTree> children_;
};

at::Tensor bits(std::int64_t count) { return at::arange(count) % 2; }

/// Two clouds that hardly overlap.
at::Tensor points(std::int64_t count) { return at::randn({count, 2}) + (3.5 * bits(count).unsqueeze(1)); }

/// Prints the accuracy on single bits before and after, for models that began with this share of wrong labels.
template <class Model>
void trial(const char* name, const char* file, double noise, bool confidence) {
    at::manual_seed(1);
    hunch::Runtime runtime;
    runtime.add_dataset("point", points(7000));
    for (int position = 1; position <= 7; ++position) {
        const auto model = std::make_shared<Model>();
        model->fit(points(200), at::one_hot(bits(200) ^ at::rand(200).lt(noise), 2).to(at::kFloat));
        runtime.add_classifier(fmt::format("model{}", position), model);
    }
    runtime.consult(file);
    const auto accuracy = [&] { return runtime.accuracy("bit(P, X, B)", "B", "held_out(P, X, B)"); };
    const double before = accuracy();
    if (confidence) {
        runtime.train("valid(Xs)", "unlabelled(Xs)", {.method = "abduce", .epochs = 6, .more = "sample(200)"});
    } else {
        runtime.train("spells(Xs, W)", "unlabelled(Xs)",
                      {.epochs = 6, .more = "sample(200), revise(only_nearest(spells, code, 7, hamming, Xs, W))"});
    }
    fmt::print("{} {} confidence: {:.3f} -> {:.3f}\n", name, confidence ? "with" : "without", before, accuracy());
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        fmt::print(stderr, "usage: classifiers_host hamming.pl\n");
        return 2;
    }
    for (const double noise : {0.45, 0.35, 0.25}) {
        for (const bool confidence : {false, true}) {
            trial<NearestNeighbours>("neighbours", argv[1], noise, confidence);
            trial<DecisionTree>("tree", argv[1], noise, confidence);
        }
    }
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fputs(error.what(), stderr));
    return 1;
}
