// Reads the checkpoint text, with the forms that ICG2 and Trick write.
#include "../compat/trick_forms.hpp"
#include "../restore/plan.hpp"
#include "marks.hpp"
#include "scanner.hpp"

#include <charconv>

namespace cxxray {
namespace detail {
namespace {

bool has_leading_zero(std::string_view number) {
    number.remove_prefix(starts_with(number, "-") ? 1 : 0);
    return number.size() > 1 && number.front() == '0' && std::all_of(number.begin(), number.end(), is_digit);
}

bool take_text(std::string_view& text, std::string_view wanted) {
    const bool is_next = starts_with(text, wanted);
    text.remove_prefix(is_next ? wanted.size() : 0);
    return is_next;
}

/// Ends a statement whose value has gone to a migration.
struct Taken {};

class CheckpointReader {
public:
    CheckpointReader(std::string_view text, Changes& changes)
        : text_(text), scanner_(text), changes_(&changes), plan_(&Plan::of(changes)) {
        last_step_.capture = [this](Capture capture) { take_old_value(capture); };
    }

    /// Most files declare each object before they use it, and take one pass. Returns false for any other.
    bool read_in_order() {
        try {
            read_statements(Pass::all);
            return true;
        } catch (const NotYetDeclared&) {
            return false;
        }
    }

    void require_statement() {
        scanner_.skip_byte_order_mark();
        try {
            while (scanner_.take(';')) {
            }
            if (scanner_.at_end()) {
                throw Error("the checkpoint has no statement, so it is empty or cut short");
            }
        } catch (const Error& error) {
            throw placed(error);
        }
    }

    void read_declarations_first() {
        read_statements(Pass::declarations);
        read_statements(Pass::others);
    }

private:
    enum class Pass : std::uint8_t { all, declarations, others };

    void read_statements(Pass pass) {
        pass_ = pass;
        scanner_.move_to(0);
        scanner_.skip_byte_order_mark();
        for (bool is_done = false; !is_done;) {
            path_start_ = path_end_ = std::string_view::npos;
            place_.reset();
            try {
                is_done = scanner_.at_end();
                if (!is_done && !scanner_.take(';')) {
                    read_statement();
                }
            } catch (const Taken&) {
                skip_rest();
            } catch (const UnknownObject& unknown) {
                skip_unknown(unknown);
            } catch (const MissingMember& missing) {
                skip_or_fail(missing, "; a lenient restore would skip it");
            } catch (const NotYetDeclared& error) {
                if (pass == Pass::all) {
                    throw;
                }
                skip_or_fail(error, "");
            } catch (const Error& error) {
                skip_or_fail(error, "");
            }
        }
    }

    Error placed(const Error& error) {
        changes_->seek(scanner_.token_start());
        return changes_->error(error.cause(), path());
    }

    /// As much of the statement's path as has been read.
    std::string path() const {
        constexpr std::size_t longest = 1000;
        if (path_start_ == std::string_view::npos) {
            return {};
        }
        const std::string_view rest = text_.substr(path_start_, std::min(path_end_ - path_start_, longest));
        const std::string_view path = rest.substr(0, rest.find_first_of("={;\r\n"));
        return std::string(path.substr(0, path.find_last_not_of(" \t") + 1));
    }

    /// What is malformed is refused all the same.
    void skip_or_fail(const Error& error, const char* advice) {
        const Error failure = placed(error);
        if (!changes_->is_lenient() || path_start_ == std::string_view::npos || pass_ == Pass::declarations) {
            throw Error(failure.cause() + advice, failure.path(), failure.line(), failure.column());
        }
        const Spot parent = last_step_.position > path_start_ ? Plan::spot_of(last_step_.parent) : Spot();
        plan_->skip(error, failure.path(), place_ ? Plan::spot_of(*place_) : parent);
        skip_rest();
    }

    void skip_unknown(const UnknownObject& unknown) {
        if (!changes_->is_lenient()) {
            skip_or_fail(unknown, "; a lenient restore would skip it");
        }
        plan_->skip_unknown(unknown, path(), place_ ? &*place_ : nullptr);
        skip_rest();
    }

    void skip_rest() {
        try {
            skip_statement();
        } catch (const Error& malformed) {
            throw placed(malformed);
        }
    }

    /// Gives a migration the rest of the statement, from the member that it wants.
    void take_old_value(Capture capture) {
        const std::size_t start = scanner_.position();
        shares_parents_ = false;
        OldValue* value = capture.value;
        for (std::size_t depth = 0; scanner_.peek() == '[' || scanner_.peek() == '.'; check_nesting(++depth, 0)) {
            const bool is_index = scanner_.take('[');
            value = is_index || !scanner_.take('.') ? &OldValues::element(*value, scanner_.count())
                                                    : &OldValues::member(*value, scanner_.name());
            is_index ? scanner_.expect(']') : void();
        }
        if (scanner_.take('{')) {
            OldValues::set_units(*capture.value, trimmed(scanner_.until('}')));
        }
        scanner_.expect('=');
        if (command_ == resize_keyword) {
            OldValues::resize(*value, scanner_.count());
        } else if (command_ == select_keyword) {
            OldValues::select(*value, scanner_.count());
        } else {
            read_old_value(*value, 0);
        }
        scanner_.move_to(start);
        if (capture.is_taken) {
            throw Taken();
        }
    }

    void read_old_value(OldValue& value, std::size_t depth) {
        check_nesting(depth, 0);
        if (scanner_.peek() == '"') {
            OldValues::set(value, OldValues::Form::string, scanner_.string());
        } else if (scanner_.take('{')) {
            for (OldValues::resize(value, 0); !scanner_.take('}'); scanner_.take(',')) {
                read_old_value(OldValues::element(value, value.size()), depth + 1);
            }
        } else if (take_call("bytes")) {
            OldValues::set(value, OldValues::Form::bytes, parse_bytes(scanner_.string()));
        } else if (scanner_.take('&')) {
            const std::size_t start = scanner_.position();
            skip_path();
            OldValues::set(value, OldValues::Form::pointer, std::string(scanner_.since(start)));
        } else {
            const std::string_view word = scanner_.scalar();
            OldValues::set(value, word == "NULL" ? OldValues::Form::null : OldValues::Form::word, std::string(word));
        }
    }

    void skip_statement() {
        scanner_.move_to(path_start_);
        skip_path();
        if (scanner_.take('{')) {
            scanner_.until('}');
        }
        scanner_.expect('=');
        skip_value(0);
        end_statement();
    }

    void skip_path() {
        scanner_.name();
        for (;;) {
            const std::size_t end = scanner_.position();
            if (scanner_.take('[')) {
                scanner_.count();
                scanner_.expect(']');
            } else if (scanner_.take('.') || scanner_.take("->")) {
                scanner_.name();
            } else {
                scanner_.move_to(end);
                return;
            }
        }
    }

    /// Whether nothing more is on this line.
    bool ends_line() {
        const std::size_t end = scanner_.position();
        scanner_.peek();
        const std::string_view gap = scanner_.since(end);
        const bool is_last = std::find(gap.begin(), gap.end(), '\n') != gap.end();
        scanner_.move_to(end);
        return is_last;
    }

    /// ICG2 needs no semicolon at the end of a line.
    void end_statement() {
        const std::size_t end = scanner_.position();
        if (!scanner_.take(';')) {
            scanner_.move_to(end);
            if (ends_line()) {
                return;
            }
            if (scanner_.at_end()) {
                throw Error("the checkpoint is cut short within a statement; if it is whole, end it with ';'");
            }
            scanner_.fail_expecting("';'");
        }
    }

    void read_statement() {
        const std::size_t start = scanner_.position();
        const Catalog* catalog = plan_->catalog();
        plan_->start_statement(start);
        parent_text_ = plan_->catalog() == catalog ? parent_text_ : std::string_view();
        command_ = {};
        if (shares_last_parent()) {
            const Place place = read_assignment();
            end_statement();
            read_more_elements(place);
            read_more_members();
            return;
        }
        const bool is_resize = scanner_.take_word(resize_keyword);
        const bool is_shape = is_resize || scanner_.take_word(select_keyword);
        command_ = is_shape ? scanner_.since(start) : command_;
        const std::size_t first = scanner_.position();
        const std::string_view name = scanner_.name();
        const std::size_t end = scanner_.position();
        const char next = scanner_.peek();
        if (!is_shape && next != '=' && next != '.' && next != '[' && next != '{' && next != '-') {
            scanner_.move_to(end);
            parent_text_ = {};
            if (!read_command(name)) {
                scanner_.move_to(start);
                read_declarations();
                end_statement();
            }
            return;
        }
        if (pass_ == Pass::declarations) {
            path_start_ = first;
            skip_statement();
            return;
        }
        scanner_.move_to(first);
        if (!is_shape) {
            read_assignment();
        } else if (const Place place = read_path(); is_resize) {
            changes_->resize(place, read_count());
        } else {
            changes_->select(place, read_count());
        }
        end_statement();
        read_more_members();
    }

    /// Trick's calls, and ICG2's one command. Returns false for the start of a declaration.
    bool read_command(std::string_view name) {
        const std::size_t end = scanner_.position();
        const bool is_call = scanner_.take('(') && scanner_.peek() != '*';
        if (is_call) {
            skip_arguments();
        } else {
            scanner_.move_to(end);
        }
        if (name == clear_keyword || name == clear_call) {
            if (pass_ != Pass::declarations) {
                name == clear_call ? changes_->clear_as_trick() : changes_->clear_all();
            }
            end_statement();
            return true;
        }
        if (is_call && name != "debug" && pass_ != Pass::declarations) {
            changes_->warn("the call of " + excerpt(name) + " was ignored", {});
        }
        return is_call || name == "debug" || name == "echo_on" || name == "echo_off";
    }

    /// They are values, or else anything up to a `)` on the same line.
    void skip_arguments() {
        const std::size_t start = scanner_.position();
        try {
            skip_items(')', 1);
        } catch (const Error&) {
            scanner_.move_to(start);
            scanner_.until(')');
        }
    }

    void read_declarations() {
        const std::size_t start = scanner_.position();
        if (!base_text_.empty() && starts_with(scanner_.rest(), base_text_) &&
            is_whole_type(start + base_text_.size())) {
            scanner_.move_to(start + base_text_.size());
        } else {
            base_ = read_base_type(scanner_, changes_->dictionary(), true);
            base_text_ = scanner_.since(start);
        }
        for (bool has_more = true; has_more;) {
            const std::size_t declarator_start = scanner_.position();
            const Declaration declaration =
                read_declarator(scanner_, base_.type != nullptr ? base_ : BaseType{&descriptor<char>()});
            // Looking for more dimensions may have passed the end of the line.
            const std::string_view declarator = scanner_.since(declarator_start);
            scanner_.move_to(declarator_start + declarator.find_last_not_of(" \t\r\n") + 1);
            if (declaration.name.empty()) {
                scanner_.fail_expecting("a name to declare");
            }
            declare(declaration, trimmed(declarator));
            const std::size_t end = scanner_.position();
            has_more = scanner_.take(',');
            scanner_.move_to(has_more ? scanner_.position() : end);
        }
    }

    /// Whether the last declaration's type, which ends at `end` here too, cannot be the start of a longer one.
    bool is_whole_type(std::size_t end) const {
        return base_.type != nullptr && base_.type->kind == Kind::record && end + 1 < text_.size() &&
               text_[end] == ' ' && text_[end + 1] != '<' && !starts_with(text_.substr(end + 1), "const");
    }

    void declare(const Declaration& declaration, std::string_view declarator) {
        if (pass_ != Pass::others) {
            spelling_.assign(base_text_);
            if (const std::size_t name = declarator.find(declaration.name);
                declarator.size() > declaration.name.size()) {
                spelling_.append(declarator.substr(0, name)).append(declarator.substr(name + declaration.name.size()));
            }
            // An unknown type is the place of its error.
            const std::size_t end = scanner_.position();
            scanner_.look_at(base_.type == nullptr ? static_cast<std::size_t>(base_text_.data() - text_.data())
                                                   : scanner_.token_start());
            scanner_.move_to(end);
            plan_->declare(base_.type == nullptr ? nullptr : declaration.type, spelling_, declaration.name);
        }
        const std::size_t end = scanner_.position();
        if (!scanner_.take('=')) {
            scanner_.move_to(end);
            return;
        }
        if (pass_ != Pass::declarations) {
            changes_->warn("the value in a declaration is ignored, as Trick ignores it", declaration.name);
        }
        skip_value(0);
    }

    /// Consecutive statements mostly differ only in their last step, so that is all that is read again.
    bool shares_last_parent() const {
        const std::string_view rest = scanner_.rest();
        return shares_parents_ && !parent_text_.empty() && rest.size() > parent_text_.size() &&
               starts_with(rest, parent_text_) &&
               (rest[parent_text_.size()] == '[' || rest[parent_text_.size()] == '.');
    }

    Place read_path() {
        scanner_.peek();
        path_start_ = scanner_.position();
        Place place = last_step_.parent;
        if (shares_last_parent()) {
            scanner_.move_to(path_start_ + parent_text_.size());
        } else {
            parent_text_ = {};
            last_step_.position = 0;
            place = plan_->place_of(require_root(*plan_, scanner_.name()));
        }
        parent_text_ = {};
        last_step_.position = path_start_;
        place = read_steps(scanner_, *changes_, place, &last_step_);
        parent_text_ = text_.substr(path_start_, last_step_.position - path_start_);
        path_end_ = scanner_.position();
        return place_.emplace(place);
    }

    std::size_t read_count() {
        scanner_.expect('=');
        const std::size_t count = scanner_.count();
        changes_->seek(scanner_.token_start());
        return count;
    }

    Place read_assignment() {
        const Place place = read_path();
        units_ = scanner_.take('{') ? scanner_.until('}') : std::string_view();
        scanner_.expect('=');
        read_value(place, false);
        return place;
    }

    /// Most of a large checkpoint is numbers in arrays, spaced as the writer spaces them. This takes those that
    /// follow `last` in one loop. It leaves any other line, and every error, to `read_statement`.
    void read_more_elements(const Place& last) {
        const Spot spot = Plan::spot_of(last);
        const Type& list = last_step_.parent.type();
        const bool is_plain = last.type().kind == Kind::floating || last.type().kind == Kind::integer;
        const Pairing* pairing = Plan::pairing_of(last);
        if (!is_plain || (pairing != nullptr && !pairing->is_verbatim) || !shares_parents_ ||
            (list.kind != Kind::array && list.kind != Kind::sequence) || parent_text_.empty()) {
            return;
        }
        std::vector<Assignment>& assignments = spot.edit->assignments;
        if (spot.index <= 1) {
            assignments.reserve(std::min(list.length, scanner_.rest().size() / parent_text_.size()));
        }
        for (std::string_view rest = scanner_.rest();; scanner_.move_to(text_.size() - rest.size())) {
            if (!take_line_start(rest) || !take_text(rest, "[")) {
                return;
            }
            std::uint32_t index = itself;
            const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), index).ptr;
            rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
            if (index == itself || (list.kind == Kind::array && index >= list.length) || !take_text(rest, "] = ")) {
                return;
            }
            const auto position = static_cast<std::uint32_t>(text_.size() - rest.size());
            Scalar value;
            if (!take_plain_number(rest, last.type(), value) || !take_text(rest, " ;")) {
                return;
            }
            assignments.push_back({index, position, Assignment::Form::number, 0, value});
        }
    }

    /// The same for the members that follow in the catalog's order, for as long as they are unchanged numbers.
    void read_more_members() {
        const Place& record = last_step_.parent;
        Pairing* pairing = parent_text_.empty() || !shares_parents_ ? nullptr : Plan::pairing_of(record);
        if (pairing == nullptr || pairing->shape->form != Shape::Form::record || !pairing->is_expanded ||
            !pairing->migrations.empty() || !record.is_restorable()) {
            return;
        }
        for (std::size_t& next = pairing->next_part; next != 0; next = (next + 1) % pairing->fates.size()) {
            const Fate& fate = pairing->fates[next];
            std::string_view rest = scanner_.rest();
            if (!fate.is_plain_number || !take_line_start(rest) || !take_text(rest, ".") ||
                !take_text(rest, pairing->shape->parts[next].name) || !take_text(rest, " = ")) {
                return;
            }
            const auto position = static_cast<std::uint32_t>(text_.size() - rest.size());
            Scalar value;
            if (!take_plain_number(rest, *fate.pairing->type, value) || !take_text(rest, " ;")) {
                return;
            }
            plan_->edit_of(record).assignments.push_back({fate.index, position, Assignment::Form::number, 0, value});
            scanner_.move_to(text_.size() - rest.size());
        }
    }

    bool take_line_start(std::string_view& rest) const {
        return (take_text(rest, "\n") || take_text(rest, "\r\n")) && take_text(rest, parent_text_);
    }

    void read_value(const Place& place, bool is_in_list) {
        const char first = scanner_.peek();
        changes_->seek(scanner_.position());
        if (first == '{') {
            read_list(place);
        } else if (first == '"') {
            changes_->set_string(place, is_in_list ? scanner_.string() : read_string(true));
        } else if (first == 'b' && take_call("bytes")) {
            changes_->set_bytes(place, parse_bytes(scanner_.string()));
            scanner_.expect(')');
        } else if (is_link(place.type())) {
            read_pointer(place);
        } else {
            read_number(place, is_in_list);
        }
    }

    bool take_call(std::string_view name) {
        const std::size_t start = scanner_.position();
        const bool is_next = scanner_.take_word(name) && scanner_.take('(');
        scanner_.move_to(is_next ? scanner_.position() : start);
        return is_next;
    }

    /// Old writers left quotes or backslashes bare. Such a string runs to the last quote of its line.
    std::string read_string(bool warns) {
        const std::string_view rest = scanner_.rest();
        if (is_last_in_statement(rest)) {
            return scanner_.string();
        }
        const std::string_view line = trimmed(rest.substr(0, rest.find('\n')));
        const std::string_view quoted = trimmed(line.substr(0, line.size() - 1));
        if (line.back() != ';' || quoted.size() < 2 || quoted.back() != '"') {
            return scanner_.string();
        }
        if (warns) {
            changes_->warn(
                "the quotes or backslashes in this string are not escaped, so it was read up to the last quote",
                path());
        }
        scanner_.move_to(scanner_.position() + quoted.size());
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

    /// Whether the string that starts `text` is closed on its line, and punctuation or a comment follows it.
    static bool is_last_in_statement(std::string_view text) {
        std::size_t end = 1;
        while (end < text.size() && text[end] != '"' && text[end] != '\n') {
            end += text[end] == '\\' ? 2 : 1;
        }
        const std::size_t next = text.find_first_not_of(" \t", end + 1);
        return next != std::string_view::npos && text[end] == '"' &&
               std::string_view(";,})/").find(text[next]) != std::string_view::npos;
    }

    void read_number(const Place& place, bool is_in_list) {
        const std::string_view number = scanner_.scalar();
        if (!has_leading_zero(number)) {
            changes_->set_number(place, number, units_);
            return;
        }
        // 010 is ten to ICG2 and eight to Trick. Only ICG2 puts a space before its semicolons.
        const bool is_octal =
            (is_in_list || starts_with(scanner_.rest(), ";")) && number.find_first_of("89") == std::string_view::npos;
        std::string spelling(number);
        changes_->set_number(place, is_octal ? spelling.insert(spelling.find('0') + 1, "o") : spelling, units_);
        changes_->warn(excerpt(number) +
                           (is_octal ? " was read as octal, as Trick does" : " was read as decimal, as ICG2 does"),
                       path());
    }

    /// As in Trick, an array may be given too few items or too many.
    void read_list(const Place& place) {
        const Type& type = place.type();
        const bool is_array = type.kind == Kind::array;
        if (!is_array && !is_container(type) && !is_tuple(type)) {
            throw Error("a list does not suit a value of type " + type.name());
        }
        if (is_array) {
            changes_->clear(place);
        }
        scanner_.expect('{');
        std::size_t count = 0;
        for (; !scanner_.take('}'); ++count) {
            if (count > 0) {
                scanner_.expect(',');
            }
            if (!is_array || count < type.length) {
                read_value(changes_->element(place, count), true);
            } else {
                skip_value(1);
            }
        }
        if (is_container(type)) {
            changes_->resize(place, count);
        } else if (!is_array && count != type.fields.size()) {
            throw Error(type.name() + " has " + std::to_string(type.fields.size()) + " elements, not " +
                        std::to_string(count));
        } else if (is_array && count > type.length) {
            changes_->warn("the last " + std::to_string(count - type.length) + " of the list did not fit", path());
        }
    }

    /// `depth` counts the brackets around it.
    void skip_value(std::size_t depth) {
        if (scanner_.peek() == '"') {
            depth == 0 ? read_string(false) : scanner_.string();
        } else if (scanner_.take('{')) {
            skip_items('}', depth + 1);
        } else if (take_call("bytes") || take_call("alloc")) {
            skip_items(')', depth + 1);
        } else if (scanner_.take('&') || scanner_.at_name()) {
            skip_path();
            read_offset();
        } else {
            scanner_.scalar();
        }
    }

    void skip_items(char closing, std::size_t depth) {
        if (depth > max_brackets) {
            check_nesting(depth, 0);
        }
        for (bool is_first = true; !scanner_.take(closing); is_first = false) {
            if (!is_first) {
                scanner_.expect(',');
            }
            skip_value(depth);
        }
    }

    /// The `+ 8` that Trick may put after an address.
    std::size_t read_offset() {
        const std::size_t end = scanner_.position();
        if (scanner_.take('+')) {
            return scanner_.count();
        }
        scanner_.move_to(end);
        return 0;
    }

    void read_pointer(const Place& pointer) {
        const std::size_t start = scanner_.position();
        if (scanner_.take_word("NULL") || scanner_.take_word("nullptr") || scanner_.take_word("0")) {
            changes_->set_null(pointer);
            return;
        }
        const bool is_address = scanner_.take('&');
        if (const std::string_view rest = scanner_.rest(); is_address && starts_with(rest, heap_prefix)) {
            const auto end = static_cast<std::size_t>(
                std::find_if_not(rest.begin() + heap_prefix.size(), rest.end(), is_digit) - rest.begin());
            if (starts_with(rest.substr(end), " ;") &&
                plan_->point_to_numbered(pointer, heap_number(rest.substr(0, end)))) {
                scanner_.move_to(scanner_.position() + end);
                return;
            }
        }
        if (!is_address && !scanner_.at_name()) {
            scanner_.fail_expecting("'&' and a path, or NULL");
        }
        const Place target = take_call("alloc") ? read_allocation(pointer) : read_target(pointer, is_address);
        const std::size_t offset = read_offset();
        const std::size_t value_end = scanner_.position();
        scanner_.look_at(start);
        changes_->seek(start);
        changes_->set_pointer(pointer, target, offset);
        scanner_.move_to(value_end);
    }

    Place read_target(const Place& pointer, bool is_address) {
        const Place root = plan_->target_of(pointer, require_root(*plan_, scanner_.name()));
        const auto as_trick = is_address ? read_trick_address(scanner_, *changes_, pointer.type(), root) : std::nullopt;
        return as_trick ? *as_trick : read_steps(scanner_, *changes_, root, nullptr);
    }

    Place read_allocation(const Place& pointer) {
        const Place array = changes_->declare(array_of(*pointer.type().element, scanner_.count()), {});
        scanner_.expect(')');
        return array;
    }

    std::string_view text_;
    Scanner scanner_;
    Changes* changes_;
    Plan* plan_;
    /// What the statement is about, once its path has been read.
    std::optional<Place> place_;
    bool shares_parents_ = true;
    Pass pass_ = Pass::all;
    std::size_t path_start_ = std::string_view::npos;
    std::size_t path_end_ = 0;
    /// The keyword that the statement starts with, if any.
    std::string_view command_;
    std::string_view units_;
    std::string_view parent_text_;
    LastStep last_step_;
    std::string_view base_text_;
    BaseType base_;
    /// That of the last declaration's type.
    std::string spelling_;
};

} // namespace
} // namespace detail

void TextAgent::read(std::string_view checkpoint, Changes& changes) {
    if (!detail::check_marks(checkpoint, changes)) {
        detail::CheckpointReader(checkpoint, changes).require_statement();
    }
    if (!detail::CheckpointReader(checkpoint, changes).read_in_order()) {
        detail::Plan::of(changes).start_over();
        detail::check_marks(checkpoint, changes);
        detail::CheckpointReader(checkpoint, changes).read_declarations_first();
    }
    detail::Plan::of(changes).take_trick_containers();
}

} // namespace cxxray
