// A Team on MPI. It is a shared object of its own, so that only a process that mpirun started loads libmpi.

#include "engine/team.hpp"

#include "engine/error.hpp"
#include "prolog/foreign/predicate.hpp"

#include <mpi.h>

#include <array>
#include <numeric>
#include <optional>

namespace hunch::foreign {

namespace {

/// Before each exchange, the processes tell each other what they are about to do. So one that has failed or gone
/// another way is an error in all the others, where they would otherwise wait for ever.
class MpiTeam final : public Team {
public:
    MpiTeam() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &size_);
    }

    [[nodiscard]] std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
    [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }
    void sum(std::span<float> numbers) override { add_up(numbers, MPI_FLOAT); }
    void sum(std::span<double> numbers) override { add_up(numbers, MPI_DOUBLE); }

    std::string join(std::string_view bytes) override {
        announce(joining);
        const std::uint64_t own = bytes.size();
        std::vector<std::uint64_t> sizes(size());
        MPI_Allgather(&own, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
        const auto total = std::reduce(sizes.begin(), sizes.end());
        if (total > largest_count) {
            fail("the processes would exchange {} bytes at once: use a smaller batch", total);
        }
        std::vector<int> counts(sizes.begin(), sizes.end()), starts(size());
        std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
        std::string all(total, '\0');
        MPI_Allgatherv(bytes.data(), counts[rank()], MPI_CHAR, all.data(), counts.data(), starts.data(), MPI_CHAR,
                       MPI_COMM_WORLD);
        return all;
    }

    /// Makes the others' present or next exchange throw this, and every later one too.
    void give_up(const std::string& cause) {
        if (!broken_) {
            meet(failing, cause);
        }
    }

    /// Waits until all have come here.
    void finish() { announce(finishing); }

private:
    static constexpr std::int64_t joining = -1, finishing = -2, failing = -3;
    static constexpr std::size_t largest_count = 1U << 30U; // MPI counts in int

    template <class Number>
    void add_up(std::span<Number> numbers, MPI_Datatype type) {
        announce(static_cast<std::int64_t>((numbers.size() * 2) + (type == MPI_FLOAT ? 1 : 0)));
        for (std::size_t first = 0; first < numbers.size(); first += largest_count) {
            const auto count = static_cast<int>(std::min(largest_count, numbers.size() - first));
            MPI_Allreduce(MPI_IN_PLACE, &numbers[first], count, type, MPI_SUM, MPI_COMM_WORLD);
        }
    }

    void announce(std::int64_t intent) {
        if (!broken_) {
            meet(intent, {});
        }
        if (broken_) {
            throw Error(*broken_);
        }
    }

    void meet(std::int64_t intent, std::string cause) {
        std::array<std::int64_t, 3> least{intent, -intent, intent == failing ? rank_ : size_};
        MPI_Allreduce(MPI_IN_PLACE, least.data(), least.size(), MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
        if (const auto failed = static_cast<int>(least[2]); failed < size_) {
            auto length = static_cast<int>(std::min(cause.size(), largest_count));
            MPI_Bcast(&length, 1, MPI_INT, failed, MPI_COMM_WORLD);
            cause.resize(static_cast<std::size_t>(length));
            MPI_Bcast(cause.data(), length, MPI_CHAR, failed, MPI_COMM_WORLD);
            broken_ = fmt::format("MPI rank {} has failed: {}", failed, cause);
        } else if (least[0] != -least[1]) {
            broken_ = "the MPI ranks have gone different ways: all must run the same trainings in the same order";
        }
    }

    int rank_ = 0, size_ = 1;
    std::optional<std::string> broken_;
};

MpiTeam& mpi(Team& team) { return dynamic_cast<MpiTeam&>(team); }

void define_all(const Definitions& define) {
    define("mpi_start", [](Term handle, Term rank) {
        const std::shared_ptr<Team> team = std::make_shared<MpiTeam>();
        return handle.unify(team) && rank.unify(team->rank());
    });
    define("mpi_any", [](Team& team, bool own, Term any) { return any.unify(team.any(own)); });
    define("mpi_agrees", [](Team& team, const std::string& text) { return team.agrees(text); });
    define("mpi_give_up", [](Team& team, const std::string& cause) { mpi(team).give_up(cause); });
    define("mpi_finish", [](Team& team) { mpi(team).finish(); });
    define("mpi_stop", [](Team& /*team*/) { MPI_Finalize(); });
}

const Predicates predicates("hunch_team", define_all);

} // namespace

} // namespace hunch::foreign
