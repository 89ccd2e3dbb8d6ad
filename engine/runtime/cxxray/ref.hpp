// Typed references to values, and the walks over them.
#ifndef CXXRAY_REF_HPP
#define CXXRAY_REF_HPP

#include "detail/facts.hpp"
#include "error.hpp"
#include "reflect.hpp"

namespace cxxray {

namespace detail {
struct RefAccess;
class PointerOrder;
} // namespace detail

/// How deep values may nest inside one another. Pointers do not count.
inline constexpr unsigned max_nesting = detail::max_nesting;

/// A value and its type. Like a pointer, it is valid until that value moves or is destroyed.
/// What does not suit the value's type throws Error.
class Ref {
public:
    /// Refers to nothing.
    Ref() = default;
    Ref(const Type& type, void* address);

    explicit operator bool() const { return type_ != nullptr; }

    const Type& type() const { return *type_; }
    /// Null for a bit-field or an element of a `vector<bool>`.
    void* address() const { return bits_ == nullptr ? address_ : nullptr; }
    /// The nearest member that this is or is an element of, or null.
    const Member* member() const { return member_; }
    /// Those of `member()`.
    const Annotations& annotations() const;
    std::string_view units() const { return annotations().units; }
    std::string_view description() const { return annotations().description; }
    /// Whether it is const, a key, or annotated so that it may not be set, or lies in something that is.
    bool is_read_only() const { return is_read_only_; }

    /// Follows a path such as `tanks[1].size`, `next->id` or `gains["kp"]`.
    Ref operator[](std::string_view path) const;
    /// An element. In a list, set or map this takes a walk over all of them; `Children` does that once.
    Ref operator[](std::size_t index) const;
    /// The number of elements.
    std::size_t size() const;
    /// What a pointer or reference leads to, by its dynamic type, or nothing if it is null.
    Ref target() const;
    /// The complete object around this one, by its dynamic type. It is this one if that is not known.
    Ref most_derived() const;

    /// The value itself, or its one base of that type. Otherwise null.
    template <class T>
    T* as() const {
        return static_cast<T*>(as(type_of<T>()));
    }
    void* as(const Type& type) const;

    /// A number, `bool` or enum, converted to T, or a copy of a value of type T.
    template <class T>
    T get() const {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            if constexpr (!std::is_floating_point_v<T>) {
                if (!is_floating()) {
                    return static_cast<T>(integer());
                }
            }
            return static_cast<T>(number());
        } else {
            return *static_cast<const T*>(require(type_of<T>()));
        }
    }

    /// Sets a number, `bool` or enum, if the value fits exactly or both are floating point.
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    void set(T value) const {
        if constexpr (std::is_enum_v<T>) {
            set(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::is_floating_point_v<T>) {
            set_number(value);
        } else {
            set_text(Ref(type_of<T>(), &value).text());
        }
    }
    /// Sets a `std::string` or a `char` array.
    void set(std::string_view value) const;

    /// A number, `bool`, enum or string as a checkpoint spells it. A pointer gives its address.
    std::string text() const;
    /// Sets one from that spelling, converting a number from `units` if they are given.
    void set_text(std::string_view text, std::string_view units = {}) const;

private:
    friend class Children;
    friend class PlainValue;
    friend struct detail::RefAccess;

    bool is_floating() const;
    std::int64_t integer() const;
    long double number() const;
    void set_number(long double value) const;
    void* require(const Type& type) const;

    const Type* type_ = nullptr;
    /// For a value without an address, that of what holds it.
    void* address_ = nullptr;
    const Member* member_ = nullptr;
    /// The object whose class declares `member_`.
    void* owner_ = nullptr;
    const detail::BitAccess* bits_ = nullptr;
    std::size_t bit_position_ = 0;
    unsigned depth_ = 0;
    bool is_read_only_ = false;
};

template <class T>
Ref ref(T& object) {
    return Ref(type_of<T>(), detail::address_of(object));
}

/// The values directly inside one: the fields of a record, or the elements of a container in checkpoint order.
class Children {
public:
    explicit Children(const Ref& parent);

    std::size_t size() const { return size_; }
    /// It refers to nothing for a member of a variant or tagged union that is not alive.
    Ref operator[](std::size_t index) const;
    /// Appends `.name` or `[index]` to a path.
    void append_step(std::string& path, std::size_t index) const;

private:
    friend struct detail::RefAccess;
    struct AsStored {};

    Children(const Ref& parent, AsStored tag);
    void sort(detail::PointerOrder* pointers);
    Ref element(const Type& type, void* address) const;

    Ref parent_;
    std::size_t size_ = 0;
    char* first_ = nullptr;
    std::vector<void*> scattered_;
};

/// An algorithm over values of any type. `walk` calls it.
class Visitor {
public:
    virtual ~Visitor() = default;

    /// Meets a record, array or container. Returning false passes over what is in it.
    virtual bool enter(const Ref& /*value*/, const std::string& /*path*/) { return true; }
    virtual void leave(const Ref& /*value*/, const std::string& /*path*/) {}
    /// Meets any other value. Pointers are not followed.
    virtual void visit(const Ref& /*value*/, const std::string& /*path*/) {}
};

/// Shows `value`, whose path is `path`, and everything in it to `visitor`, in checkpoint order.
void walk(const Ref& value, Visitor& visitor, std::string path = {});

/// Converts between two subobjects of `complete`, or gives null if `to` is absent or ambiguous.
/// Like `dynamic_cast`, it goes down, across and through virtual bases, but it ignores access.
void* cast(const Ref& complete, const Ref& from, const Type& to);

/// The same, finding the complete object through C++ RTTI. `Manager::cast` works without that.
template <class To, class From>
To* cast(From* object) {
    if (object == nullptr) {
        return nullptr;
    }
    const Ref from = ref(*object);
    return static_cast<To*>(cast(from.most_derived(), from, type_of<To>()));
}

} // namespace cxxray

#endif
