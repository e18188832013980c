#include "engine/lexicon/lines.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <fstream>

namespace hunch {

void read_lines(const std::filesystem::path& path, const std::function<void(const Word&, std::size_t)>& visit) {
    std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path)) {
        fail("{}: can't read the file", path.string());
    }
    InterruptTimer timer;
    std::size_t number = 0;
    for (std::string bytes; std::getline(file, bytes);) {
        const auto not_text = [&] {
            fail("{}:{}: this is not UTF-8 text; save the file as UTF-8", path.string(), number + 1);
        };
        std::u32string text;
        try {
            text = boost::locale::conv::utf_to_utf<char32_t>(bytes, boost::locale::conv::stop);
        } catch (const boost::locale::conv::conversion_error&) {
            not_text();
        }
        if (text.find(U'\0') != std::u32string::npos) {
            not_text();
        }
        if (!text.ends_with(U'\r')) {
            text += U'\r'; // so that every kind of line end is now this one
        }
        for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
            end = text.find(U'\r', start);
            ++number;
            timer.tick();
            const auto line =
                boost::trim_copy_if(text.substr(start, end - start), boost::is_any_of(U" \t\u00a0\ufeff"));
            if (!line.empty()) {
                visit({line.begin(), line.end()}, number);
            }
        }
    }
}

} // namespace hunch
