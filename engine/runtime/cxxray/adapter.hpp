// Adapters, which save a type as a plain one, and hooks around a checkpoint.
#ifndef CXXRAY_ADAPTER_HPP
#define CXXRAY_ADAPTER_HPP

#include "ref.hpp"

namespace cxxray {

/// Specialize this in a header that you export, with these three:
///
///     using Plain = std::string;
///     static Plain save(const T& value);
///     static void restore(T& value, const Plain& plain);
///
/// Either function may throw a `std::exception`, which refuses the write or the restore.
template <class T>
struct Adapter;

/// A copy of a value of `Kind::adapted` in its plain form. What its adapter throws becomes an Error.
class PlainValue {
public:
    explicit PlainValue(const Ref& adapted);
    /// One that is about to be overwritten. It is blank if it has no parts, or if the value cannot be saved.
    static PlainValue for_restore(const Ref& adapted);

    const Ref& ref() const { return plain_; }
    /// Rebuilds a value of the adapted type from this.
    void store(const Ref& adapted) const;

private:
    PlainValue(const Ref& adapted, void* plain);

    std::unique_ptr<void, void (*)(void*)> owner_;
    Ref plain_;
};

namespace detail {

enum class Moment : std::uint8_t { before_save, after_restore, post_load };

void set_hook(Moment moment, const Type& type, std::function<void(void*)> hook);

template <class T, class Hook>
void set_hook(Moment moment, Hook hook) {
    set_hook(moment, type_of<T>(), [hook](void* object) { std::invoke(hook, *static_cast<T*>(object)); });
}

} // namespace detail

/// Has every later write first call `hook(T&)` on each T that it will save, members, bases and elements too.
template <class T, class Hook>
void set_before_save(Hook hook) {
    detail::set_hook<T>(detail::Moment::before_save, hook);
}

/// The same for each T in the objects that a restore or a load has set, once all of them are there.
template <class T, class Hook>
void set_after_restore(Hook hook) {
    detail::set_hook<T>(detail::Moment::after_restore, hook);
}

} // namespace cxxray

#endif
