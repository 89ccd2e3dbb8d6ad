// Makes, clears, moves and destroys values.
#include "../compat/trick_forms.hpp"
#include "values.hpp"

namespace cxxray::detail {
namespace {

void clear_children(const Ref& value, Clearing clearing) {
    const Type& type = value.type();
    const Children children = RefAccess::stored(value);
    const auto& tagged = type.internals.tagged_members;
    for (std::size_t index = 0; index < children.size(); ++index) {
        const auto is_tag = [&](const TaggedMember& member) { return member.tag_field == index; };
        const bool is_kept = type.kind == Kind::record && (!is_cleared(*type.fields[index].member, clearing) ||
                                                           std::any_of(tagged.begin(), tagged.end(), is_tag));
        if (const Ref child = children[index]; child && !is_kept) {
            clear(child, clearing);
        }
    }
}

void transfer_value(const Ref& from, const Ref& to);

/// Gives `to` the size, alternative or tags of `from`.
void transfer_shape(const Ref& from, const Ref& to) {
    const Internals& internals = from.type().internals;
    if (is_container(from.type())) {
        internals.container.resize(to.address(), internals.container.size(from.address()));
    } else if (from.type().kind == Kind::variant) {
        internals.variant.select(to.address(), internals.variant.index(from.address()));
    } else if (!internals.tagged_members.empty()) {
        const std::vector<bool> selected = selected_members(to);
        for (const TaggedMember& tagged : internals.tagged_members) {
            transfer_value(RefAccess::field(from, tagged.tag_field), RefAccess::field(to, tagged.tag_field));
        }
        switch_members(to, selected);
    }
}

void transfer_children(const Ref& from, const Ref& to) {
    transfer_shape(from, to);
    const Children sources = RefAccess::stored(from);
    const Children targets = RefAccess::stored(to);
    for (std::size_t index = 0; index < std::min(sources.size(), targets.size()); ++index) {
        if (const Ref source = sources[index], target = targets[index]; source && target) {
            transfer_value(source, target);
        }
    }
}

/// Whatever may own memory is swapped, so that both objects can still be destroyed.
void transfer_value(const Ref& from, const Ref& to) {
    const Type& type = from.type();
    const Internals& internals = type.internals;
    if (!is_number(type) && (internals.is_saved_as_bytes || is_bytes(from))) {
        std::memcpy(to.address(), from.address(), type.size);
        return;
    }
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: RefAccess::store(to, RefAccess::load(from)); break;
    case Kind::string: swap_containers<std::string>(from.address(), to.address()); break;
    case Kind::iterator: internals.iterator.swap(from.address(), to.address()); break;
    case Kind::pointer:
        if (is_smart_pointer(type)) {
            internals.smart_pointer.swap(from.address(), to.address());
        } else {
            auto* bytes = static_cast<char*>(from.address());
            std::swap_ranges(bytes, bytes + type.size, static_cast<char*>(to.address()));
        }
        break;
    case Kind::array:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::record:
        if (internals.container.swap != nullptr) {
            internals.container.swap(from.address(), to.address());
        } else if (!is_keyed(type)) {
            transfer_children(from, to);
        }
        break;
    case Kind::adapted: PlainValue(from).store(to); break;
    case Kind::opaque:
    case Kind::atomic: break;
    }
}

} // namespace

std::string why_not_creatable(const Type& type) {
    const Type& element = *innermost_elements(type).first;
    const std::string name = element.name();
    if (element.kind == Kind::opaque) {
        return "a value of type " + name + " cannot be created";
    }
    if (element.is_abstract) {
        return name + " is abstract, so it cannot be created";
    }
    if (element.can_create()) {
        return name + " cannot be created here, where it would take new[] or a container's own constructor call";
    }
    return name + " has no default constructor that the runtime may call; give it one with cxxray::set_factory<" +
           name + ">";
}

void construct(const Type& type, void* place) {
    const auto [element, count] = innermost_elements(type);
    if (is_number(*element)) {
        std::memset(place, 0, type.size);
        return;
    }
    std::size_t made = 0;
    try {
        for (; made < count; ++made) {
            element->internals.lifecycle.construct(static_cast<char*>(place) + (made * element->size));
        }
    } catch (...) {
        while (made > 0) {
            destroy(*element, static_cast<char*>(place) + (--made * element->size));
        }
        throw;
    }
}

void destroy(const Type& type, void* object) {
    auto [element, count] = innermost_elements(type);
    const Internals& internals = element->internals;
    const bool is_vector = internals.container.vector_element != nullptr;
    while (count > 0 && !internals.is_trivially_copyable && (is_vector || internals.lifecycle.destroy != nullptr)) {
        void* const last = static_cast<char*>(object) + (--count * element->size);
        is_vector ? destroy_vector(*internals.container.vector_element, last) : internals.lifecycle.destroy(last);
    }
}

void* make_local(const Type& type) {
    if (!type.can_create()) {
        throw Error(why_not_creatable(type));
    }
    const auto alignment = static_cast<std::align_val_t>(type.alignment);
    void* memory = ::operator new(type.size, alignment);
    try {
        construct(type, std::memset(memory, 0, type.size));
    } catch (...) {
        ::operator delete(memory, alignment);
        throw;
    }
    return memory;
}

void destroy_local(const Type& type, void* object) {
    destroy(type, object);
    ::operator delete(object, static_cast<std::align_val_t>(type.alignment));
}

bool is_clearable(const Member& member) { return is_restored(&member) && !member.is_const; }

bool is_cleared(const Member& member, Clearing clearing) {
    return is_clearable(member) && (clearing != Clearing::as_trick || is_saved_by_trick(*member.type));
}

void clear(const Ref& value, Clearing clearing) {
    const Type& type = value.type();
    if (!is_number(type) && is_bytes(value)) {
        std::memset(value.address(), 0, type.size);
        return;
    }
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: RefAccess::store(value, Scalar()); break;
    case Kind::string: object_at<std::string>(value.address()).clear(); break;
    case Kind::iterator: type.internals.iterator.assign(value.address(), {}, nullptr); break;
    case Kind::pointer:
        if (is_smart_pointer(type)) {
            type.internals.smart_pointer.reset(value.address(), nullptr, nullptr);
        } else if (type.pointer_kind != PointerKind::reference) {
            std::memset(value.address(), 0, type.size);
        }
        break;
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional: type.internals.container.resize(value.address(), 0); break;
    case Kind::array:
    case Kind::variant:
    case Kind::record: clear_children(value, clearing); break;
    case Kind::adapted:
    case Kind::opaque:
    case Kind::atomic: break;
    }
}

void transfer(const Type& type, void* from, void* to) {
    if (type.internals.is_trivially_copyable) {
        std::memcpy(to, from, type.size);
    } else {
        transfer_value(Ref(type, from), Ref(type, to));
    }
}

} // namespace cxxray::detail
