#pragma once

#include "neural/storage/model_file.hpp"
#include "neural/training/trainer.hpp"

namespace hunch {

/// A file from which a training goes on as if it had never stopped. It is a model file with more in it.
class Checkpoint {
public:
    /// What makes a training this one and no other: its options, and the digest of its `examples`.
    using Identity = std::map<std::string, std::string>;
    /// The program's data sets, by name.
    using Sources = std::map<std::string, std::shared_ptr<const Source>>;
    struct Status {
        bool finished = false;
        /// The caller's notes on the best model. Empty without validation.
        std::vector<double> scores;
    };

    /// Reads the file if it exists, and throws Error if it belongs to another training. `origin` is the history of the
    /// model that training would start from.
    Checkpoint(std::filesystem::path path, Identity identity, std::string origin);

    /// That of the file as it was found.
    [[nodiscard]] const std::optional<Status>& found() const { return found_; }
    /// The history of the model that the first run started from.
    [[nodiscard]] const std::string& origin() const { return origin_; }

    /// These fill the model and the trainer from the file.
    void restore_best(Trainer& trainer, Model& model) const;
    void restore_latest(Trainer& trainer, Model& model, const Sources& sources);

    void note_best(const Trainer& trainer, const Model& model);
    void write(const Trainer& trainer, const Model& model, const Status& status) const;

private:
    void read();
    void restore(const Safetensors& content, Trainer& trainer, Model& model) const;

    std::filesystem::path path_;
    Identity identity_;
    std::string origin_;
    std::optional<Status> found_;
    Safetensors latest_, best_;
};

/// A digest of what a model has been taught. Initial weights don't count, since a host may draw new ones in each run.
std::string history_of(const Safetensors& model);

} // namespace hunch
