#pragma once

#include <boost/hash2/hash_append.hpp>
#include <boost/hash2/xxhash.hpp>
#include <fmt/format.h>

namespace hunch {

/// Tells whether two things are the same. It guards against mistakes, not against forgery.
class Digest {
public:
    template <class... Values>
    void add(const Values&... values) {
        (boost::hash2::hash_append(hash_, {}, values), ...);
    }
    void add_bytes(const void* bytes, std::size_t count) { hash_.update(bytes, count); }
    [[nodiscard]] std::string text() const { return fmt::format("{:016x}", boost::hash2::xxhash_64(hash_).result()); }

private:
    boost::hash2::xxhash_64 hash_;
};

} // namespace hunch
