// Checkpoint formats. An agent turns a Snapshot into bytes, and bytes into Changes; the manager does the rest.
#ifndef CXXRAY_AGENT_HPP
#define CXXRAY_AGENT_HPP

#include "adapter.hpp"
#include "manager.hpp"

namespace cxxray {

namespace detail {
class Survey;
class Plan;
class Writer;
struct Edit;
struct Pairing;
} // namespace detail

/// The objects to be written. Every pointer in them is known to have a name.
class Snapshot {
public:
    explicit Snapshot(detail::Survey& survey) : survey_(&survey) {}

    /// In checkpoint order, each with a name. A reader has to create the locals and heap objects.
    std::vector<const Allocation*> objects() const;
    /// What is in a value, in an order that no address decides. Leave out members that `is_saved` rejects.
    Children children(const Ref& value) const;
    /// A pointer or iterator as `NULL`, `&path` or a quoted C string.
    std::string pointer_text(const Ref& pointer) const;

    static bool is_saved(const Ref& value) { return value.annotations().io.save; }
    /// Whether a value is written as its bytes, because it is a plain union or part of an anonymous one.
    static bool is_bytes(const Ref& value);

private:
    friend class ImageAgent;
    friend class detail::Writer;

    detail::Survey* survey_;
};

/// A value as it will be after a restore. It need not exist yet. One of an adapted type has its plain form.
class Place {
public:
    const Type& type() const { return *type_; }
    /// The nearest member that this is or is an element of, or null.
    const Member* member() const { return member_; }
    /// False if it is constant or an io rule forbids it. It may still be pointed to.
    bool is_restorable() const { return is_restorable_; }

private:
    friend class Changes;
    friend class detail::Plan;

    detail::Edit* owner_ = nullptr;
    const Type* type_ = nullptr;
    const Member* member_ = nullptr;
    /// What the file says of its type, or null.
    detail::Pairing* pairing_ = nullptr;
    std::uint32_t index_ = 0;
    std::uint32_t subobject_ = 0;
    /// For a character of the `std::string` here, its index and one.
    std::uint32_t character_ = 0;
    std::uint8_t part_ = 0;
    bool is_restorable_ = true;
};

/// Collects what a checkpoint asks for. No object changes until all of it has been read and checked.
/// What cannot be done throws Error, which the manager reports at the last position given to `seek`.
class Changes {
public:
    explicit Changes(detail::Plan& plan) : plan_(&plan) {}

    const Dictionary& dictionary() const;
    bool is_lenient() const;
    /// Says which byte of the checkpoint the next calls stem from.
    void seek(std::size_t offset);
    /// An error at that byte.
    Error error(std::string cause, std::string path) const;
    void warn(std::string cause, std::string path);

    /// Makes a new local, or a heap object if the name is `cxxray_heap_N`. The name may be empty.
    Place declare(const Type& type, std::string_view name);
    /// A declared or managed object, or a static member.
    std::optional<Place> find(std::string_view name);
    /// A member, or a base that a pointer is to lead to. Either may go by a former name.
    std::optional<Place> member(const Place& record, std::string_view name);
    /// An element of a container, tuple or variant, or of what a pointer leads to.
    Place element(const Place& container, std::size_t index);
    /// Follows a whole path, such as the one in `Snapshot::pointer_text`.
    Place path(std::string_view path);

    /// Sizes a container or optional. Elements that survive keep their values.
    void resize(const Place& container, std::size_t size);
    void select(const Place& variant, std::size_t index);
    /// Zeroes or empties a record, array or container.
    void clear(const Place& place);
    void clear_all();
    /// The same, but what Trick never saves stays as it is.
    void clear_as_trick();

    /// Sets a number, `bool` or enum from its spelling, converting from `units` if they are given.
    void set_number(const Place& place, std::string_view text, std::string_view units = {});
    /// Sets a `std::string`, a `char` array or a `char *`.
    void set_string(const Place& place, std::string value);
    void set_bytes(const Place& place, std::string bytes);
    void set_null(const Place& pointer);
    /// Points to `target`, or `offset` bytes past it.
    void set_pointer(const Place& pointer, const Place& target, std::size_t offset = 0);

private:
    friend class detail::Plan;

    detail::Plan* plan_;
};

/// A checkpoint format. Both functions report failure by throwing Error.
class Agent {
public:
    virtual ~Agent() = default;

    virtual void write(const Snapshot& snapshot, std::ostream& stream) = 0;
    virtual void read(std::string_view checkpoint, Changes& changes) = 0;
};

/// The default format: ICG2's text, exact. It reads Trick's classic checkpoints too.
class TextAgent : public Agent {
public:
    /// The marks are comments, by which a reader tells that a file was cut short, and what types it was written with.
    enum class Marks : std::uint8_t { written, omitted };

    TextAgent() = default;
    explicit TextAgent(Marks marks) : marks_(marks) {}

    void write(const Snapshot& snapshot, std::ostream& stream) override;
    void read(std::string_view checkpoint, Changes& changes) override;

private:
    Marks marks_ = Marks::written;
};

/// Compact text, with one numbered object a line.
class GraphAgent : public Agent {
public:
    void write(const Snapshot& snapshot, std::ostream& stream) override;
    void read(std::string_view checkpoint, Changes& changes) override;
};

/// JSON, with `$ref` for pointers. Large integers and numbers that are not finite are strings.
class JsonAgent : public Agent {
public:
    void write(const Snapshot& snapshot, std::ostream& stream) override;
    void read(std::string_view checkpoint, Changes& changes) override;
};

/// Compact bytes, which any target can read. Unordered containers iterate afterwards as they did before.
class BinaryAgent : public Agent {
public:
    void write(const Snapshot& snapshot, std::ostream& stream) override;
    void read(std::string_view checkpoint, Changes& changes) override;
};

} // namespace cxxray

#endif
