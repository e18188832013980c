#include "neural/network/layers.hpp"
#include "neural/storage/model_file.hpp"
#include "tests/fuzz/input.hpp"

#include <boost/endian/conversion.hpp>

using namespace hunch;

// An input is a header, a line break and the data, since hardly any change would keep the header's size right.
// Without a line break it is the file as it is.
void fuzz(std::string_view bytes) {
    std::string content(bytes);
    if (const auto end = content.find('\n'); end != std::string::npos) {
        content.erase(end, 1).insert(0, 8, '\0');
        boost::endian::store_little_u64(reinterpret_cast<unsigned char*>(content.data()), end);
    }
    const auto network = std::make_shared<Network>("n", "a", layer_chain({{.name = "linear", .arguments = {2}}}));
    Model model{.networks = {{"n", {.network = network, .labels = {{"p", "l"}}}}},
                .clauses = {{"c", {.heads = 1, .instances = {}}}},
                .rules = {{"r", {}}}};
    read_or_refuse(content, [&](const auto& file) { load_content(file, read_model_file(file), model); });
}
