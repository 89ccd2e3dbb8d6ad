// The memory manager: named objects, and their checkpoints.
#ifndef CXXRAY_MANAGER_HPP
#define CXXRAY_MANAGER_HPP

#include "dictionary.hpp"
#include "ref.hpp"

#include <iosfwd>

namespace cxxray {

class Agent;

namespace detail {
class Allocations;
} // namespace detail

enum class Storage : std::uint8_t {
    local,         ///< The manager made it and will destroy it.
    external,      ///< The program registered it and keeps it alive.
    heap,          ///< It was made by `new`, and belongs to whatever points to it.
    static_member, ///< A static data member or a variable at namespace scope. Only snapshots list these.
};

/// An object that a manager knows.
struct Allocation {
    /// It may be empty.
    std::string name;
    const Type* type = nullptr;
    void* address = nullptr;
    Storage storage = Storage::local;
    /// Counts up in order of creation.
    std::uint64_t serial = 0;
    /// The static member that it is, or null.
    const Member* member = nullptr;

    Ref ref() const;
};

struct RestoreOptions {
    /// Skips, with a warning, each value that has no place in this program, and each object that it does not know.
    bool lenient = false;
    /// A longer file is refused. The default is the most that this can be, and no longer file is written.
    std::size_t max_file_bytes = UINT32_MAX - 1;
    /// A file whose declarations and sizes ask for more memory is refused before they get it. Without this,
    /// the limit is 1 GiB, and only the objects and elements count that the file gives no value for.
    std::optional<std::size_t> max_new_bytes;
};

/// What `Manager::audit` finds.
struct Audit {
    /// The pointers and other values that would fail a checkpoint, each with its path and the cause.
    std::vector<Error> unmanaged;
    /// The paths of the pointers that were taken to lead to one adopted object, for want of a `[Length]`.
    std::vector<std::string> assumed_single;
};

/// Misuse, such as a duplicate name or an unknown type, throws Error. Checkpoints return a Result.
class Manager {
public:
    /// The dictionary must outlive the manager, and may be filled later.
    explicit Manager(const Dictionary& dictionary = Dictionary::exported());
    /// Destroys the locals, newest first.
    ~Manager();
    Manager(const Manager&) = delete;
    Manager& operator=(const Manager&) = delete;

    const Dictionary& dictionary() const { return *dictionary_; }

    /// Makes a value-initialized local, such as `double m[3][3]`, or registers `existing` as an extern.
    const Allocation& declare(std::string_view declaration, void* existing = nullptr);
    const Allocation& declare(const Type& type, std::string_view name, void* existing = nullptr);

    /// Makes a local.
    template <class T>
    T& create(std::string_view name = {}) {
        return *static_cast<T*>(declare(type_of<T>(), name).address);
    }

    /// Makes a local array.
    template <class T>
    T* create_array(std::size_t length, std::string_view name = {}) {
        return static_cast<T*>(declare(array_of(type_of<T>(), length), name).address);
    }

    /// Registers an extern, by its dynamic type.
    template <class T>
    const Allocation& add(std::string_view name, T& object) {
        return add(name, type_of<T>(), detail::address_of(object));
    }

    /// Registers all that `root` reaches through raw pointers and references, by dynamic type, and returns
    /// how many such objects the manager now knows. Call it again after the program has made more.
    std::size_t adopt_reachable(const Allocation& root);

    /// The same from an object, which becomes an unnamed extern if it is not managed.
    template <class T>
    std::size_t adopt_reachable(T* root) {
        const Allocation* allocation = containing(root);
        const bool is_root = allocation != nullptr && allocation->storage != Storage::heap;
        return adopt_reachable(is_root ? *allocation : add({}, *root));
    }

    /// Changes the length of a local array, which gets a new address. Pointers into it are not updated.
    void resize(const Allocation& allocation, std::size_t length);
    /// Zeroes the saved members and empties the containers. Const members and references stay.
    void clear(const Allocation& allocation);
    /// Clears each local and extern.
    void clear_all();
    /// Destroys a local, or forgets any other allocation.
    void erase(const Allocation& allocation);

    /// The allocation with this name, or null.
    const Allocation* find(std::string_view name) const;
    /// The allocation that this address lies in, or null.
    const Allocation* containing(const volatile void* address) const;
    /// All of them, in order of creation.
    std::vector<const Allocation*> allocations() const;

    /// The value at a path such as `rig.tanks[1].size` or `Counter::total`.
    Ref ref(std::string_view path) const;
    /// The path of the object of a type at an address, or nothing if that is not managed.
    std::optional<std::string> path_of(const volatile void* address, const Type& type) const;

    /// For a `void *`, the path is that of the innermost value that starts there.
    template <class T>
    std::optional<std::string> path_of(const T* object) const {
        return path_of(object, type_of<T>());
    }

    /// The complete object around `object`, which needs no RTTI if it is managed.
    Ref most_derived(const Ref& object) const;

    /// Like `cxxray::cast`, but it needs neither RTTI nor virtual functions if the object is managed.
    template <class To, class From>
    To* cast(From* object) const {
        if (object == nullptr) {
            return nullptr;
        }
        const Ref from = cxxray::ref(*object);
        return static_cast<To*>(cxxray::cast(most_derived(from), from, type_of<To>()));
    }

    Audit audit() const;

    /// Sets the format of checkpoints. The agent must outlive its use. Without one, the manager writes
    /// the text format and reads any of the built-in ones.
    void set_agent(Agent* agent) { agent_ = agent; }
    Agent* agent() const { return agent_; }
    /// Whether a write of everything holds the variables that the exported headers declare. It does unless this says
    /// otherwise. Those that something points to are always written.
    void set_saves_variables(bool saves);
    /// Lets an adoption take objects on the stack, for a file that is only read as a copy. They come back on the heap.
    void set_adopts_from_stack(bool adopts);
    /// Makes this the manager that Trick's `TMM_` calls use. Until then, that is the newest.
    void serve_trick_calls();
    /// Writes everything, or the named `roots` and what they reach.
    [[nodiscard]] Result write(std::ostream& stream, const std::vector<std::string>& roots = {}) const;
    /// The same. The file is replaced only once the new one is on the disk. Its mode, and a link to it, stay.
    [[nodiscard]] Result write_file(const std::string& path, const std::vector<std::string>& roots = {}) const;
    /// Checks the whole checkpoint, and then applies it. If it is refused, nothing has changed.
    [[nodiscard]] Result restore(std::istream& stream, const RestoreOptions& options = {});
    [[nodiscard]] Result restore_file(const std::string& path, const RestoreOptions& options = {});
    [[nodiscard]] Result restore_text(std::string_view text, const RestoreOptions& options = {});

private:
    const Allocation& add(std::string_view name, const Type& type, void* address);
    /// `owner` holds the text, and may be emptied once that has been read.
    Result restore(std::string_view text, std::string* owner, const RestoreOptions& options);

    const Dictionary* dictionary_;
    std::unique_ptr<detail::Allocations> allocations_;
    Agent* agent_ = nullptr;
};

} // namespace cxxray

#endif
