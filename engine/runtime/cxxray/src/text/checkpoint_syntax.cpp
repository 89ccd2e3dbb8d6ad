#include "checkpoint_syntax.hpp"

#include "../evolve/migrations.hpp"

namespace cxxray::detail {
namespace {

/// Whether nothing more is on this line.
bool ends_line(Scanner scanner) {
    const std::size_t end = scanner.position();
    scanner.peek();
    const std::string_view gap = scanner.since(end);
    return std::find(gap.begin(), gap.end(), '\n') != gap.end();
}

/// Whether the string that starts `text` is closed on its line, and punctuation or a comment follows it.
bool is_last_in_statement(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"' && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
    }
    const std::size_t next = text.find_first_not_of(" \t", end + 1);
    return next != std::string_view::npos && text[end] == '"' &&
           std::string_view(";,})/").find(text[next]) != std::string_view::npos;
}

void skip_path(Scanner& scanner) {
    scanner.name();
    for (;;) {
        const std::size_t end = scanner.position();
        if (scanner.take('[')) {
            scanner.count();
            scanner.expect(']');
        } else if (scanner.take('.') || scanner.take("->")) {
            scanner.name();
        } else {
            scanner.move_to(end);
            return;
        }
    }
}

void skip_items(Scanner& scanner, char closing, std::size_t depth) {
    if (depth > max_brackets) {
        check_nesting(depth, 0);
    }
    for (bool is_first = true; !scanner.take(closing); is_first = false) {
        if (!is_first) {
            scanner.expect(',');
        }
        skip_value(scanner, depth);
    }
}

void read_old_value(Scanner& scanner, OldValue& value, std::size_t depth) {
    check_nesting(depth, 0);
    if (scanner.peek() == '"') {
        OldValues::set(value, OldValues::Form::string, scanner.string());
    } else if (scanner.take('{')) {
        for (OldValues::resize(value, 0); !scanner.take('}'); scanner.take(',')) {
            read_old_value(scanner, OldValues::element(value, value.size()), depth + 1);
        }
    } else if (take_call(scanner, "bytes")) {
        OldValues::set(value, OldValues::Form::bytes, parse_bytes(scanner.string()));
        scanner.expect(')');
    } else if (scanner.take('&')) {
        const std::size_t start = scanner.position();
        skip_path(scanner);
        OldValues::set(value, OldValues::Form::pointer, std::string(scanner.since(start)));
    } else {
        const std::string_view word = scanner.scalar();
        OldValues::set(value, word == "NULL" ? OldValues::Form::null : OldValues::Form::word, std::string(word));
    }
}

} // namespace

bool take_call(Scanner& scanner, std::string_view name) {
    const std::size_t start = scanner.position();
    const bool is_next = scanner.take_word(name) && scanner.take('(');
    scanner.move_to(is_next ? scanner.position() : start);
    return is_next;
}

std::optional<std::string> take_loose_string(Scanner& scanner) {
    const std::string_view rest = scanner.rest();
    if (is_last_in_statement(rest)) {
        return std::nullopt;
    }
    const std::string_view line = trimmed(rest.substr(0, rest.find('\n')));
    const std::string_view quoted = trimmed(line.substr(0, line.size() - 1));
    if (line.back() != ';' || quoted.size() < 2 || quoted.back() != '"') {
        return std::nullopt;
    }
    scanner.move_to(scanner.position() + quoted.size());
    std::string value;
    for (std::string_view body = quoted.substr(1, quoted.size() - 2); !body.empty();) {
        if (body.front() == '\\' && body.size() > 1) {
            body.remove_prefix(1 + unescape(body.substr(1), value));
        } else {
            value += body.front();
            body.remove_prefix(1);
        }
    }
    return value;
}

std::size_t read_offset(Scanner& scanner) {
    const std::size_t end = scanner.position();
    if (scanner.take('+')) {
        return scanner.count();
    }
    scanner.move_to(end);
    return 0;
}

void end_statement(Scanner& scanner) {
    const std::size_t end = scanner.position();
    if (!scanner.take(';')) {
        scanner.move_to(end);
        if (ends_line(scanner)) {
            return;
        }
        if (scanner.at_end()) {
            throw Error("the checkpoint is cut short within a statement; if it is whole, end it with ';'");
        }
        scanner.fail_expecting("';'");
    }
}

void skip_value(Scanner& scanner, std::size_t depth) {
    if (scanner.peek() == '"') {
        if (depth > 0 || !take_loose_string(scanner)) {
            scanner.string();
        }
    } else if (scanner.take('{')) {
        skip_items(scanner, '}', depth + 1);
    } else if (take_call(scanner, "bytes") || take_call(scanner, "alloc")) {
        skip_items(scanner, ')', depth + 1);
    } else if (scanner.take('&') || scanner.at_name()) {
        skip_path(scanner);
        read_offset(scanner);
    } else {
        scanner.scalar();
    }
}

void skip_arguments(Scanner& scanner) {
    const std::size_t start = scanner.position();
    try {
        skip_items(scanner, ')', 1);
    } catch (const Error&) {
        scanner.move_to(start);
        scanner.until(')');
    }
}

void skip_statement(Scanner& scanner, std::size_t path_start) {
    scanner.move_to(path_start);
    skip_path(scanner);
    if (scanner.take('{')) {
        scanner.until('}');
    }
    scanner.expect('=');
    skip_value(scanner, 0);
    end_statement(scanner);
}

void read_old_statement(Scanner& scanner, std::string_view command, OldValue& member) {
    const std::size_t start = scanner.position();
    OldValue* value = &member;
    for (std::size_t depth = 0; scanner.peek() == '[' || scanner.peek() == '.'; check_nesting(++depth, 0)) {
        if (scanner.take('[')) {
            value = &OldValues::element(*value, scanner.count());
            scanner.expect(']');
        } else {
            scanner.expect('.');
            value = &OldValues::member(*value, scanner.name());
        }
    }
    if (scanner.take('{')) {
        OldValues::set_units(member, trimmed(scanner.until('}')));
    }
    scanner.expect('=');
    if (command == resize_keyword) {
        OldValues::resize(*value, scanner.count());
    } else if (command == select_keyword) {
        OldValues::select(*value, scanner.count());
    } else {
        read_old_value(scanner, *value, 0);
    }
    scanner.move_to(start);
}

} // namespace cxxray::detail
