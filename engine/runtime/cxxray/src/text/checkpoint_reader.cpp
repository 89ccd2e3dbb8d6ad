// Reads the checkpoint text, with the forms that ICG2 and Trick write.
#include "../compat/trick_forms.hpp"
#include "../restore/plan.hpp"
#include "checkpoint_syntax.hpp"
#include "marks.hpp"
#include "plain_lines.hpp"

namespace cxxray {
namespace detail {
namespace {

bool has_leading_zero(std::string_view number) {
    number.remove_prefix(starts_with(number, "-") ? 1 : 0);
    return number.size() > 1 && number.front() == '0' && std::all_of(number.begin(), number.end(), is_digit);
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
            skip_statement(scanner_, path_start_);
        } catch (const Error& malformed) {
            throw placed(malformed);
        }
    }

    /// Gives a migration the rest of the statement, from the member that it wants.
    void take_old_value(Capture capture) {
        shares_parents_ = false;
        read_old_statement(scanner_, command_, *capture.value);
        if (capture.is_taken) {
            throw Taken();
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
            end_statement(scanner_);
            read_more_elements(scanner_, shared_parent(), last_step_.parent, place);
            read_more_members(scanner_, shared_parent(), last_step_.parent, *plan_);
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
                end_statement(scanner_);
            }
            return;
        }
        if (pass_ == Pass::declarations) {
            path_start_ = first;
            skip_statement(scanner_, first);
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
        end_statement(scanner_);
        read_more_members(scanner_, shared_parent(), last_step_.parent, *plan_);
    }

    /// Trick's calls, and ICG2's one command. Returns false for the start of a declaration.
    bool read_command(std::string_view name) {
        const std::size_t end = scanner_.position();
        const bool is_call = scanner_.take('(') && scanner_.peek() != '*';
        if (is_call) {
            skip_arguments(scanner_);
        } else {
            scanner_.move_to(end);
        }
        if (name == clear_keyword || name == clear_call) {
            if (pass_ != Pass::declarations) {
                name == clear_call ? changes_->clear_as_trick() : changes_->clear_all();
            }
            end_statement(scanner_);
            return true;
        }
        if (is_call && name != "debug" && pass_ != Pass::declarations) {
            changes_->warn("the call of " + excerpt(name) + " was ignored", {});
        }
        return is_call || name == "debug" || name == "echo_on" || name == "echo_off";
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
        skip_value(scanner_, 0);
    }

    /// Consecutive statements mostly differ only in their last step, so that is all that is read again.
    bool shares_last_parent() const {
        const std::string_view rest = scanner_.rest();
        const std::string_view parent = shared_parent();
        return !parent.empty() && rest.size() > parent.size() && starts_with(rest, parent) &&
               (rest[parent.size()] == '[' || rest[parent.size()] == '.');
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

    /// What the path of the last statement starts with, if the next may take that up.
    std::string_view shared_parent() const { return shares_parents_ ? parent_text_ : std::string_view(); }

    void read_value(const Place& place, bool is_in_list) {
        const char first = scanner_.peek();
        changes_->seek(scanner_.position());
        if (first == '{') {
            read_list(place);
        } else if (first == '"') {
            changes_->set_string(place, is_in_list ? scanner_.string() : read_string());
        } else if (first == 'b' && take_call(scanner_, "bytes")) {
            changes_->set_bytes(place, parse_bytes(scanner_.string()));
            scanner_.expect(')');
        } else if (is_link(place.type())) {
            read_pointer(place);
        } else {
            read_number(place, is_in_list);
        }
    }

    std::string read_string() {
        std::optional<std::string> loose = take_loose_string(scanner_);
        if (!loose) {
            return scanner_.string();
        }
        changes_->warn("the quotes or backslashes in this string are not escaped, so it was read up to the last quote",
                       path());
        return std::move(*loose);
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
                skip_value(scanner_, 1);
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
        const Place target = take_call(scanner_, "alloc") ? read_allocation(pointer) : read_target(pointer, is_address);
        const std::size_t offset = read_offset(scanner_);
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
