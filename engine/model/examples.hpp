#pragma once

#include "engine/model/plan.hpp"
#include "engine/model/reading.hpp"
#include "engine/model/scene.hpp"

namespace hunch {

/// Goals that are known to be true. Each is a reading, or a plan with one answer and the inputs for its slots.
class Examples {
public:
    void add(std::shared_ptr<const Plan> plan, std::span<const Input> slots) {
        plans_.push_back(std::move(plan));
        inputs_.insert(inputs_.end(), slots.begin(), slots.end());
        first_input_.push_back(inputs_.size());
    }
    void add(Reading reading) {
        readings_.resize(size());
        readings_.push_back(std::make_shared<Reading>(std::move(reading)));
        add(nullptr, std::span<const Input>());
    }
    /// For variational training, which takes only examples with a scene.
    void add(std::shared_ptr<const Plan> plan, Scene scene) {
        scenes_.push_back(std::move(scene));
        add(std::move(plan), std::span<const Input>());
    }
    /// The examples so far take part in every epoch, even if the rest are sampled.
    void keep_in_every_epoch() { unsampled_ = size(); }

    [[nodiscard]] std::size_t size() const { return plans_.size(); }
    [[nodiscard]] std::size_t unsampled() const { return unsampled_; }
    /// Null for an example that has a plan.
    [[nodiscard]] Reading* reading(std::size_t example) const {
        return example < readings_.size() ? readings_[example].get() : nullptr;
    }
    [[nodiscard]] std::span<const Scene> scenes() const { return scenes_; }
    [[nodiscard]] const Plan& plan(std::size_t example) const { return *plans_[example]; }
    [[nodiscard]] std::span<const Input> slots(std::size_t example) const {
        return std::span(inputs_).subspan(first_input_[example], first_input_[example + 1] - first_input_[example]);
    }

private:
    std::vector<std::shared_ptr<const Plan>> plans_;
    std::vector<std::shared_ptr<Reading>> readings_;
    std::vector<Scene> scenes_;
    std::vector<Input> inputs_;
    std::vector<std::size_t> first_input_{0};
    std::size_t unsampled_ = 0;
};

} // namespace hunch
