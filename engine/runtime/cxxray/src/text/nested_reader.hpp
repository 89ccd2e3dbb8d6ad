// What the readers of the object graph and of JSON share.
#ifndef CXXRAY_SRC_TEXT_NESTED_READER_HPP
#define CXXRAY_SRC_TEXT_NESTED_READER_HPP

#include "../restore/plan.hpp"
#include "scanner.hpp"

namespace cxxray::detail {

/// What a file says of an object, apart from its value.
struct Heading {
    std::size_t position = 0;
    std::string name;
    Storage storage = Storage::local;
    std::string type;
    std::size_t value_position = 0;
};

/// It reads all the headings before any value, since a pointer may lead to an object that comes later.
class NestedReader {
public:
    NestedReader(std::string_view text, Changes& changes)
        : scanner_(text), changes_(&changes), plan_(&Plan::of(changes)) {}
    virtual ~NestedReader() = default;

    void read();

protected:
    /// Checks the whole file's outline, and fills `headings_`.
    virtual void read_headings() = 0;
    /// Reads any value but a list or the members of a class. Returns false if one of those comes next.
    virtual bool read_leaf(const Place& place) = 0;
    /// The same for a migration.
    virtual bool read_old_leaf(OldValue& value, std::size_t depth) = 0;
    virtual void skip_value() = 0;
    /// Reads what stands between two items.
    virtual void read_separator() = 0;
    /// Reads a member's name and what separates it from the value.
    virtual std::string read_label() = 0;

    void read_value(const Place& place);
    void read_old_value(OldValue& value, std::size_t depth);
    /// A number may be given as a string.
    void set_string(const Place& place, std::string text);
    /// Sets a number, or makes a pointer null.
    void set_word(const Place& place, std::string_view word);
    static Storage storage_named(std::string_view word);
    static void require_version(std::size_t version);
    /// Passes over a string, or over brackets and all that is in them.
    void skip_balanced();

    /// Calls `read_item` for each item up to `closing`.
    template <class ReadItem>
    void read_items(char closing, ReadItem read_item) {
        for (bool is_first = true; !scanner_.take(closing); is_first = false) {
            if (!is_first) {
                read_separator();
            }
            read_item();
        }
    }

    Scanner scanner_;
    Changes* changes_;
    Plan* plan_;
    std::vector<Heading> headings_;

private:
    Root* open(const Heading& heading);
    void read_whole(const Place& place);
    void read_list(const Place& list);
    void read_members(const Place& record);
    /// Runs `read`, which may be passed over if it fails in a lenient restore. That moves past the value at `start`.
    template <class Read>
    void read_or_skip(std::size_t start, Read read);
    std::string path_of(const Error& error) const;

    /// The value that an error would be about.
    std::optional<Place> current_;
    std::pair<std::string, const Type*> last_type_;
};

} // namespace cxxray::detail

#endif
