// The rows of an export's tables. They are constants, so a compiler makes no code for them.
#ifndef CXXRAY_DETAIL_ROWS_HPP
#define CXXRAY_DETAIL_ROWS_HPP

#include "../reflect.hpp"

CXXRAY_QUIET_BEGIN

namespace cxxray::registration {

using detail::Recipe;
using detail::recipe;

template <class Row>
struct Rows {
    const Row* first = nullptr;
    std::size_t count = 0;

    [[nodiscard]] const Row* begin() const { return first; }
    [[nodiscard]] const Row* end() const { return first + count; }
};

/// A field's type and offset. Other kinds of member have none, and get theirs from their class's `amend`.
struct Place {
    Recipe* type = nullptr;
    std::size_t offset = 0;
};

/// What a row says of a member besides its name and place. Each call sets the like-named part.
struct Notes {
    Annotations annotations{};
    detail::Placement placement{};

    constexpr Notes& units(std::string_view text) { return with(annotations.units, text); }
    constexpr Notes& description(std::string_view text) { return with(annotations.description, text); }
    constexpr Notes& length(std::string_view text) { return with(annotations.length, text); }
    constexpr Notes& tag(std::string_view text) { return with(annotations.tag, text); }
    constexpr Notes& former_names(std::string_view text) { return with(annotations.former_names, text); }
    constexpr Notes& is_hidden(bool flag) { return with(annotations.is_hidden, flag); }
    constexpr Notes& is_read_only(bool flag) { return with(annotations.is_read_only, flag); }
    /// Trick's bits: 1 to get, 2 to set, 4 to save and 8 to restore.
    constexpr Notes& io(unsigned bits) {
        return with(annotations.io, {(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0, (bits & 8U) != 0});
    }

    constexpr Notes& array_sign(std::string_view text) { return with(placement.array_sign, text); }
    constexpr Notes& count(std::string_view text) { return with(placement.count, text); }
    constexpr Notes& selector(std::string_view text) { return with(placement.selector, text); }
    constexpr Notes& alternative(std::size_t position) { return with(placement.alternative, position); }
    constexpr Notes& allocator(detail::Allocator kind) { return with(placement.allocator, kind); }
    constexpr Notes& overlaps(bool flag) { return with(placement.overlaps, flag); }

private:
    template <class Value>
    constexpr Notes& with(Value& note, Value value) {
        note = value;
        return *this;
    }
};

struct MemberRow {
    const char* name = "";
    Place place{};
    Access access = Access::public_access;
    const Notes* notes = nullptr;
};

struct BaseRow {
    Recipe* type = nullptr;
    Access access = Access::public_access;
    bool is_virtual = false;
    void* (*upcast)(void* derived) = nullptr;
};

struct MethodRow {
    const char* name = "";
    const char* signature = "";
    Access access = Access::public_access;
    bool is_static = false;
    bool is_virtual = false;
};

/// What the compiler knows of a class.
struct Facts {
    Recipe* type = nullptr;
    std::size_t size = 0;
    std::size_t alignment = 1;
    bool is_trivially_copyable = false;
    bool is_union = false;
    bool is_abstract = false;
    bool is_polymorphic = false;
    detail::Lifecycle lifecycle{};
    detail::ClassOperations operations{};
};

/// How much of a class its rows cover.
enum class Cover : std::uint8_t {
    /// Nothing that has state is left out.
    all_state,
    /// It has a field, or a base with state, that is not registered.
    omits_state,
    /// They list every field, each at its natural alignment.
    every_member,
    /// They were meant to, but the compiler knows of more.
    outdated,
};

class Amendment;

struct RecordRow {
    const char* name = "";
    const Facts* facts = nullptr;
    Cover cover = Cover::all_state;
    Rows<MemberRow> members{};
    Rows<BaseRow> bases{};
    Rows<MethodRow> methods{};
    /// Adds what takes code to find out.
    void (*amend)(Amendment& record) = nullptr;
    const char* description = "";
    const char* former_names = "";
    /// Its name with every template argument, if that differs.
    const char* full_name = "";
    /// It is a union that is trivially copyable and holds no pointer.
    bool is_saved_as_bytes = false;
};

struct EnumeratorRow {
    const char* name = "";
    std::int64_t value = 0;
    const char* former_names = "";
};

struct EnumRow {
    const char* name = "";
    Recipe* type = nullptr;
    Recipe* underlying = nullptr;
    Rows<EnumeratorRow> enumerators{};
    const char* description = "";
    const char* former_names = "";
};

struct AliasRow {
    const char* name = "";
    Recipe* type = nullptr;
};

template <class Derived, class Parent>
void* upcast(void* derived) {
    // Only a C-style cast reaches a private base.
    return (Parent*)static_cast<Derived*>(derived);
}

#if defined(__cpp_rtti)
template <class T>
void* most_derived(void* address, const void** type_info) {
    T* object = static_cast<T*>(address);
    *type_info = &typeid(*object);
    return dynamic_cast<void*>(object);
}
#endif

template <class T, bool MayConstruct>
constexpr Facts find_facts() {
    Facts found{&recipe<T>,    sizeof(T),        alignof(T),         __is_trivially_copyable(T),
                __is_union(T), __is_abstract(T), __is_polymorphic(T)};
    found.operations.is_final = __is_final(T);
#if defined(__cpp_rtti)
    if constexpr (__is_polymorphic(T)) {
        found.operations.most_derived = most_derived<T>;
    }
#endif
    if constexpr (MayConstruct && may_construct<T>) {
        found.lifecycle = detail::lifecycle_of<T>();
        found.lifecycle.may_throw = detail::may_throw<T>;
        if constexpr (detail::has_default_constructor<T> &&
                      (detail::compiles<detail::WeakFromThis, T> || detail::compiles<detail::ForgetOwner, T>)) {
            detail::allow_sharing<T>(found.operations);
        }
    }
    return found;
}

template <class T, bool MayConstruct = true>
inline constexpr Facts facts = find_facts<T, MayConstruct>();

/// An aggregate is outdated if it accepts a list that has one initializer more than it had parts.
template <template <class> class LongerList, class T, bool IsAggregate = __is_aggregate(T)>
inline constexpr Cover cover_of = detail::compiles<LongerList, T> ? Cover::outdated : Cover::every_member;
template <template <class> class LongerList, class T>
inline constexpr Cover cover_of<LongerList, T, false> = Cover::every_member;

} // namespace cxxray::registration

CXXRAY_QUIET_END

#endif
