#pragma once

#include "engine/markov/join.hpp"

#include <boost/container/small_vector.hpp>

namespace hunch::markov {

/// Takes a rule's last loop a whole domain at a time, for rules whose groundings are dense. If its variable is only
/// in the evidence, the groundings are one clause and are counted. Otherwise they form bundles.
class InnerLoop {
public:
    struct Result {
        /// The literals kept and the steps taken, or what costs as much.
        std::size_t size = 0, work = 0;
        /// Values whose groundings must be made one by one.
        std::vector<Constant> left_over;
    };

    static bool suits(const Rule& rule, const Step& step);
    InnerLoop(const Rule& rule, const Step& step, Network& network);

    /// `outer` has the literals of the outer loops.
    const Result& run(std::span<Constant> binding, std::span<const Literal> outer);

private:
    using Key = boost::container::small_vector<Constant, 4>;
    /// A disjunct's literal for each value of the variable, by its other arguments.
    struct Column {
        const Node* leaf;
        boost::unordered_flat_map<Key, std::vector<Literal>> known = {};
    };

    std::span<const Literal> literals(Column& column, std::span<Constant> binding);
    void add_bundles(std::span<Constant> binding, std::span<const Literal> shared);

    Network& network_;
    double weight_;
    std::uint32_t variable_;
    std::span<const Constant> values_;
    std::vector<Column> closed_, open_;
    std::vector<std::uint32_t> matters_; // by value
    std::vector<Literal> scratch_;
    Result result_;
};

} // namespace hunch::markov
