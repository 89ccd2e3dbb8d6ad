// Migrations, which carry over what older files hold when a class has changed in a way of its own.
#ifndef CXXRAY_MIGRATION_HPP
#define CXXRAY_MIGRATION_HPP

#include "agent.hpp"

namespace cxxray {

namespace detail {
struct OldValues;
} // namespace detail

/// A value as a file gives it. What it lacks, or what does not suit it, throws Error.
class OldValue {
public:
    bool has(std::string_view member) const { return find(member) != nullptr; }
    const OldValue& operator[](std::string_view member) const;
    /// An element, a part of a tuple, or the alternative that a variant holds. A map's have a `first` and a `second`.
    const OldValue& operator[](std::size_t index) const;
    /// The number of elements.
    std::size_t size() const { return size_; }
    /// The index of a variant's alternative.
    std::size_t index() const { return size_ - 1; }
    bool is_null() const { return form_ == Form::null; }
    /// A number or an enumerator as the file spells it, a string, or the path that a pointer leads to.
    const std::string& text() const { return text_; }
    /// Those that a listed member had, or nothing.
    std::string_view units() const { return units_; }

    /// A number, a `bool`, an enum that has its enumerator, or a `std::string`, which may have been a `char` array.
    template <class T>
    T get() const {
        T value{};
        copy_to(cxxray::ref(value));
        return value;
    }

private:
    friend struct detail::OldValues;
    friend class NewValue;
    enum class Form : std::uint8_t { parts, list, variant, word, string, bytes, null, pointer };

    const OldValue* find(std::string_view name) const;
    void copy_to(const Ref& value) const;

    Form form_ = Form::parts;
    /// That of a member, or the digits of an index.
    std::string name_;
    std::string text_;
    std::string units_;
    std::size_t size_ = 0;
    std::vector<OldValue> parts_;
};

/// A value as it will be after the restore. What is set here gets the same checks as the file, and replaces what that
/// gave.
class NewValue {
public:
    NewValue(Changes& changes, const Place& place) : changes_(&changes), place_(place) {}

    NewValue operator[](std::string_view member) const;
    NewValue operator[](std::size_t index) const { return {*changes_, changes_->element(place_, index)}; }
    /// Sizes a container or an optional.
    void resize(std::size_t size) const { changes_->resize(place_, size); }
    /// Makes a variant hold an alternative, and returns that.
    NewValue select(std::size_t index) const;

    /// Sets a number, `bool` or enum, converting from `units` if they are given. An integer takes no fraction.
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    void set(T value, std::string_view units = {}) const {
        using Exact = std::conditional_t<std::is_floating_point_v<T>, long double, T>;
        Exact exact = value;
        set_number(cxxray::ref(exact).text(), units);
    }
    void set(std::string_view text) const { changes_->set_string(place_, std::string(text)); }
    /// Takes over an old value whole, pointers too.
    void set(const OldValue& value) const { set(value, value.units_); }

private:
    void set_number(std::string_view text, std::string_view units) const;
    void set(const OldValue& value, std::string_view units) const;

    Changes* changes_;
    Place place_;
};

using Migrate = std::function<void(const OldValue& old, const NewValue& now)>;

namespace detail {
void add_migration(const Type& type, std::vector<std::string> members, Migrate migrate);
} // namespace detail

/// Has every later restore call `migrate` for each T, bases too, in a file where one of `members` differs: it is
/// gone, it is new, or it has another type or other units. `old` has all of `members` that the file gives, and those
/// that differ are left to `migrate`. It runs before any object changes, and what it throws refuses the file.
template <class T>
void add_migration(std::vector<std::string> members, Migrate migrate) {
    detail::add_migration(type_of<T>(), std::move(members), std::move(migrate));
}

} // namespace cxxray

#endif
