#include "engine/markov/database.hpp"

#include "engine/error.hpp"
#include "engine/interrupt.hpp"

#include <algorithm>
#include <utility>

namespace hunch::markov {

namespace {

bool is_name_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') ||
           byte == '_' || byte == '-' || byte == '\'' || static_cast<unsigned char>(byte) >= 0x80;
}

class Scanner {
public:
    Scanner(std::string_view text, const std::string& file) : rest_(text), file_(file) {}

    bool read(Entry& entry) {
        skip_layout();
        if (rest_.empty()) {
            return false;
        }
        line_ = entry.line = next_line_;
        start_ = rest_;
        entry.mark = 0;
        for (const char mark : {'!', '?'}) {
            entry.mark = entry.mark == 0 && take(mark) ? mark : entry.mark;
        }
        entry.name = name();
        entry.arguments.clear();
        std::string_view value;
        if (entry.mark == 0 && take('=')) {
            entry.mark = '=';
            value = std::exchange(entry.name, name());
        }
        if (take('(') && !take(')')) {
            entry.arguments.push_back(name());
            while (take(',')) {
                entry.arguments.push_back(name());
            }
            if (!take(')')) {
                refuse();
            }
        }
        if (entry.mark == '=') {
            entry.arguments.push_back(value);
        }
        skip_layout();
        if (!rest_.empty() && next_line_ == line_ && entry.arguments.empty()) { // as in "0.8 Smokes(Anna)"
            refuse();
        }
        return true;
    }

private:
    [[noreturn]] void refuse() const {
        fail("{}:{}: expected an atom such as Friends(Anna, Bob), and found: {:.200}", file_, line_,
             start_.substr(0, start_.find_first_of("\r\n")));
    }

    std::string_view advance(std::size_t count) {
        const auto passed = rest_.substr(0, count);
        rest_.remove_prefix(passed.size());
        return passed;
    }

    void pass_byte() {
        const char byte = advance(1).front();
        next_line_ += byte == '\n' || (byte == '\r' && !rest_.starts_with('\n')) ? 1 : 0;
    }

    void skip_layout() {
        while (!rest_.empty()) {
            if (const char byte = rest_.front(); byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n') {
                pass_byte();
            } else if (rest_.starts_with("//")) {
                advance(rest_.find_first_of("\r\n"));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == std::string_view::npos) {
                    fail("{}:{}: this comment does not end", file_, next_line_);
                }
                for (std::size_t count = 0; count < end + 2; ++count) {
                    pass_byte();
                }
            } else {
                return;
            }
        }
    }

    bool take(char symbol) {
        skip_layout();
        return rest_.starts_with(symbol) && !advance(1).empty();
    }

    std::string_view name() {
        skip_layout();
        if (rest_.starts_with('"')) {
            const std::size_t end = rest_.find_first_of("\"\r\n", 1);
            if (end == std::string_view::npos || rest_[end] != '"') {
                refuse();
            }
            return advance(end + 1);
        }
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_name_byte) - rest_.begin());
        if (length == 0) {
            refuse();
        }
        return advance(length);
    }

    std::string_view rest_, start_;
    const std::string& file_;
    std::size_t line_ = 1, next_line_ = 1;
};

} // namespace

void read_database(std::string_view text, const std::string& file, const std::function<void(const Entry&)>& visit) {
    Scanner scanner(text, file);
    InterruptTimer timer;
    for (Entry entry; scanner.read(entry); timer.tick()) {
        visit(entry);
    }
}

} // namespace hunch::markov
