#pragma once

#include "engine/error.hpp"

#include <nlohmann/json.hpp>

namespace hunch {

/// For JSON from a file. Copying or printing a value recurses, so its depth has a limit. The library's own way to see
/// the depth, a callback, takes time quadratic in the size of an object.
inline nlohmann::json parse_json(std::string_view text) {
    constexpr int deepest = 100;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        quoted = quoted != (letter == '"');
        if (quoted) {
            at += letter == '\\' ? 1 : 0;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            fail("its JSON is nested more than {} deep", deepest);
        }
    }
    return nlohmann::json::parse(text);
}

/// The library would silently round a fraction, and wrap a negative or huge number round.
inline std::vector<std::int64_t> sizes_in(const nlohmann::json& list) {
    std::vector<std::int64_t> sizes;
    for (const auto& size : list.get_ref<const nlohmann::json::array_t&>()) {
        if (!size.is_number_unsigned() || !std::in_range<std::int64_t>(size.get<std::uint64_t>())) {
            fail("{:.50} is no size", size.dump());
        }
        sizes.push_back(size.get<std::int64_t>());
    }
    return sizes;
}

} // namespace hunch
