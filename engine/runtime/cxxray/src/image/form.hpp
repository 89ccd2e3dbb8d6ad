// How each type is stored in an image, and what loading it takes.
#ifndef CXXRAY_SRC_IMAGE_FORM_HPP
#define CXXRAY_SRC_IMAGE_FORM_HPP

#include "../memory/values.hpp"
#include "file_layout.hpp"

namespace cxxray::detail::image {

struct Form;

/// Where a field lies in a complete object.
struct Position {
    std::size_t offset = 0;
    /// These two are for a bit-field.
    unsigned first_bit = 0;
    unsigned width = 0;
};

/// A saved member of a class. The members of a tagged union count as those of the class that holds the tag.
struct Part : Position {
    const Form* form = nullptr;
    const Member* member = nullptr;
    /// The field that it is, or lies in.
    std::size_t field = 0;
    /// Whether it is in a plain anonymous union.
    bool is_bytes = false;
    /// Whether it is a pointer whose `[Length]` has to be checked.
    bool is_counted = false;
    /// The type and position of the tag that says whether it is alive, if there is one.
    const Type* tag_type = nullptr;
    Position tag;

    bool is_alive_in(const char* record) const { return tag_type == nullptr || is_selected_in(record); }
    bool is_selected_in(const char* record) const;
};

struct Stretch {
    std::size_t offset = 0;
    std::size_t size = 0;
};

struct Form {
    const Type* type = nullptr;
    /// Whether it is stored as its bytes in memory. Any other is rebuilt from its contents.
    bool is_raw = false;
    /// Whether it holds anything that is checked or patched in place.
    bool has_fixups = false;
    /// Whether it is or holds anything that is rebuilt.
    bool has_contents = false;
    /// Whether it is a class whose constructor has to run, to make what is not saved.
    bool is_constructed = false;
    /// Whether it is or holds such a class.
    bool holds_constructed = false;
    /// What `levels_of` gives for its type.
    std::size_t levels = 0;
    /// Why it cannot be in an image. The path leads from a value of this type.
    std::optional<Error> problem;

    /// Of a raw array.
    const Form* element = nullptr;
    /// These two go with the type's fields and subobjects.
    std::vector<Position> fields;
    std::vector<std::size_t> subobjects;
    std::vector<Part> parts;
    /// An object that has the right vtable pointers, and where those are.
    const char* prototype = nullptr;
    std::vector<Stretch> hidden;

    /// Whether its checked bytes are all there is to it.
    bool is_plain() const { return !has_contents && !holds_constructed; }
    /// The bytes that it starts with in an image.
    std::size_t stride() const { return is_raw ? std::max<std::size_t>(type->size, 1) : sizeof(std::uint32_t); }
};

class Forms {
public:
    enum class Adapted : std::uint8_t { stored, skipped };

    explicit Forms(Adapted adapted = Adapted::stored) : adapted_(adapted) {}

    bool stores(const Member& member) const;
    const Form& of(const Type& type);
    /// The same, but it throws the form's problem.
    const Form& usable(const Type& type);

private:
    void fill_array(Form& form);
    void fill_class(Form& form);
    void add_part(Form& form, Part part, const std::string& path);

    Adapted adapted_;
    std::unordered_map<const Type*, Form> forms_;
};

/// The classes and enums that some types hold by value, by name. The entries have no names of their own yet.
class LayoutTable {
public:
    void add(Forms& forms, const Type& type);
    std::uint64_t hash() const;

    std::map<std::string, LayoutEntry> entries;

private:
    std::unordered_set<const Type*> seen_;
};

/// Whether it is a struct, class or union, and not a pair or tuple.
bool is_class(const Type& type);
/// Throws Error unless a loader can add an element to this container, or make this variant hold an alternative.
void require_elements(const Type& container, std::size_t alternative);
void copy_bits(const Position& position, const char* from_record, char* to_record);

struct FreeAligned {
    std::align_val_t alignment;
    void operator()(char* memory) const { ::operator delete(memory, alignment); }
};
using Memory = std::unique_ptr<char, FreeAligned>;

inline Memory allocate(std::size_t size, std::size_t alignment) {
    const auto aligned = static_cast<std::align_val_t>(std::max(alignment, alignof(std::max_align_t)));
    return {static_cast<char*>(::operator new(size, aligned)), {aligned}};
}

} // namespace cxxray::detail::image

#endif
