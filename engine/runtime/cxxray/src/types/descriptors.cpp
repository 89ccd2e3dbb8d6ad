// The program's descriptors: where they live, the built-in ones, and their names.
#include "descriptors.hpp"

#include "../../error.hpp"

#include <mutex>

namespace cxxray {
namespace detail {
namespace {

struct TypeStore {
    std::recursive_mutex mutex;
    std::deque<Type> types;
    std::vector<const Type*> finished;
    std::map<std::tuple<const Type*, Kind, std::size_t>, const Type*> derived;
};

/// It is never destroyed, since managers with static storage use it as the program exits.
TypeStore& type_store() {
    static auto* const store = new TypeStore;
    return *store;
}

/// The types of what a value saves directly.
std::vector<const Type*> saved_parts(const Type& type) {
    std::vector<const Type*> parts = type.alternatives;
    if (type.element != nullptr && !is_link(type)) {
        parts.push_back(type.element);
    }
    for (const Field& field : type.fields) {
        if (type.kind == Kind::record && is_restored(field.member)) {
            parts.push_back(field.member->type);
        }
    }
    return parts;
}

bool is_doubtful(const Type& type) {
    const Internals& internals = type.internals;
    if (type.kind == Kind::adapted) {
        const Internals& plain = internals.adaptation.plain->internals;
        return internals.adaptation.functions || plain.holds_pointers || plain.holds_doubts;
    }
    const auto has_unsaved = [](const Subobject& part) { return !part.type->internals.unsaved.empty(); };
    return internals.container.has_order_with_state ||
           (type.kind == Kind::record && std::any_of(type.subobjects.begin(), type.subobjects.end(), has_unsaved));
}

/// Returns whether anything changed.
bool update_contents(Type& type) {
    Internals& internals = type.internals;
    const std::vector<const Type*> parts = saved_parts(type);
    bool changed = false;
    const auto update = [&](bool Internals::* holds, bool is_one) {
        const auto has_one = [&](const Type* part) { return part->internals.*holds; };
        if (!(internals.*holds) && (is_one || std::any_of(parts.begin(), parts.end(), has_one))) {
            internals.*holds = changed = true;
        }
    };
    update(&Internals::holds_pointers, is_link(type));
    update(&Internals::holds_containers, is_container(type));
    update(&Internals::holds_smart_pointers, is_smart_pointer(type));
    update(&Internals::holds_strings, type.kind == Kind::string);
    update(&Internals::holds_doubts, is_doubtful(type));
    update(&Internals::holds_risks, type.kind == Kind::adapted || internals.lifecycle.may_throw);

    const auto inherit_outdated = [&](const Type* part) {
        if (internals.outdated_part == nullptr && part != nullptr && part->internals.outdated_part != nullptr) {
            internals.outdated_part = part->internals.outdated_part;
            changed = true;
        }
    };
    std::for_each(parts.begin(), parts.end(), inherit_outdated);
    inherit_outdated(internals.adaptation.plain);
    for (const Base& base : type.bases) {
        inherit_outdated(base.type);
    }
    return changed;
}

/// The one array, pointer or reference type with these parts. `fill` describes it if it is new.
template <class Fill>
const Type& derived_type(const Type& element, Kind kind, std::size_t variant, Fill fill) {
    TypeStore& store = type_store();
    const std::lock_guard lock(store.mutex);
    const Type*& known = store.derived[{&element, kind, variant}];
    if (known == nullptr) {
        Type& type = new_type();
        type.element = &element;
        fill(type);
        update_contents(type);
        known = &type;
    }
    return *known;
}

const Type& address_type(const Type& pointee, PointerKind kind, bool is_const) {
    const bool is_indirect = is_c_array(pointee) || (pointee.kind == Kind::pointer && !is_smart_pointer(pointee));
    is_const = is_const && !is_indirect;
    const std::size_t variant = (static_cast<std::size_t>(kind) * 2) + (is_const ? 1 : 0);
    return derived_type(pointee, Kind::pointer, variant, [&](Type& type) {
        set_size<void*>(type, Kind::pointer);
        set_lifecycle<void*>(type);
        type.pointer_kind = kind;
        type.internals.points_to_const = is_const;
    });
}

void size_array(Type& type) {
    type.size = type.element->size * type.length;
    type.alignment = type.element->alignment;
    type.internals.is_trivially_copyable = type.element->internals.is_trivially_copyable;
}

std::string spelled_name(const Spelling& spelling) {
    std::string name(spelling.stem.empty() ? "(unregistered type)" : spelling.stem);
    const char* separator = "<";
    for (const TemplateArgument& argument : spelling.arguments) {
        const bool is_direct = !argument.type->internals.spelling.stem.empty();
        name.append(separator).append(argument.is_const && is_direct ? "const " : "").append(argument.type->name());
        separator = ", ";
    }
    return spelling.arguments.empty() ? name : name + spelling.tail + ">";
}

bool has_values(const Type& wrapped) {
    const Type& type = plain_of(wrapped);
    const auto is_written = [](const Field& field) { return is_always_written(*field.member); };
    if (type.kind == Kind::array) {
        return type.length > 0 && has_values(*type.element);
    }
    return type.kind != Kind::record || std::any_of(type.fields.begin(), type.fields.end(), is_written);
}

bool is_word_character(char character) {
    return character == '_' || (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

} // namespace

/// A tag may leave out a member of a union.
bool is_always_written(const Member& member) {
    return is_restored(&member) && member.placement.selector.empty() && !member.placement.overlaps &&
           member.annotations.tag.empty() && has_values(*member.type);
}

std::size_t levels_of(const Type& type) {
    std::size_t inside = 0;
    switch (type.kind) {
    case Kind::adapted: return levels_of(plain_of(type));
    case Kind::record:
        for (const Field& field : type.fields) {
            inside = std::max(inside, levels_of(*field.member->type));
        }
        break;
    case Kind::array: inside = levels_of(*type.element); break;
    case Kind::variant: inside = levels_of(*type.alternatives.front()); break;
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional: break;
    case Kind::opaque:
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration:
    case Kind::string:
    case Kind::pointer:
    case Kind::iterator:
    case Kind::atomic: return 0;
    }
    return inside + 1;
}

void check_nesting(std::size_t steps, std::size_t levels) {
    if (steps + levels > max_nesting) {
        throw Error("values are nested more than " + std::to_string(max_nesting) + " deep");
    }
}

Type& new_type() {
    TypeStore& store = type_store();
    const std::lock_guard lock(store.mutex);
    return store.types.emplace_back();
}

Type& finish(Type& type) {
    if (type.kind == Kind::record) {
        flatten(type);
    }
    TypeStore& store = type_store();
    const std::lock_guard lock(store.mutex);
    update_contents(type);
    store.finished.push_back(&type);
    return type;
}

void refresh_types() {
    TypeStore& store = type_store();
    const std::lock_guard lock(store.mutex);
    // An array is made after its elements' type, so one pass sizes arrays of arrays.
    for (Type& type : store.types) {
        if (type.kind == Kind::record) {
            flatten(type);
        } else if (is_c_array(type)) {
            size_array(type);
        }
    }
    for (Type& type : store.types) {
        list_tagged_members(type);
        if (type.kind == Kind::record && type.internals.lists_every_member && has_unexplained_gap(type)) {
            type.internals.outdated_part = &type;
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (Type& type : store.types) {
            changed = update_contents(type) || changed;
        }
    }
}

std::vector<const Type*> finished_types() {
    TypeStore& store = type_store();
    const std::lock_guard lock(store.mutex);
    return store.finished;
}

const Type& reference_to(const Type& referent, bool is_const) {
    return address_type(referent, PointerKind::reference, is_const);
}

const Type& make_opaque() { return new_type(); }

const Type& derive_qualified(const Recipe& recipe) { return describe(*recipe.part); }

const Type& derive_pointer(const Recipe& recipe) { return pointer_to(describe(*recipe.part), recipe.part->is_const); }

const Type& derive_array(const Recipe& recipe) { return array_of(describe(*recipe.part), recipe.length); }

const Type& derive_vector(const Recipe& recipe) {
    return derived_type(describe(*recipe.part), Kind::sequence, 0, [&](Type& type) {
        describe_vector(type, *recipe.element);
        finish(type);
    });
}

void add_part(Type& type, std::string name, TemplateArgument part, void* (*locate)(void* owner)) {
    Member& member = type.members.emplace_back();
    member.name = std::move(name);
    member.type = part.type;
    member.owner = &type;
    member.is_const = part.is_const;
    member.placement.locate = locate;
    type.internals.spelling.arguments.push_back(part);
}

const char* why_opaque(const Type& type) {
    // No member has this type but a bit-field that could not be placed.
    if (type == descriptor<void>()) {
        return "the place of a private bit-field is not certain on this target; make it public, or give its class an "
               "adapter";
    }
    return "its type is not registered; export that type, or annotate the member with trick_io(**)";
}

bool was_named(std::string_view former_names, std::string_view name) {
    for (std::size_t end = 0; (end = former_names.find(';')) != std::string_view::npos;
         former_names.remove_prefix(end + 1)) {
        if (former_names.substr(0, end) == name) {
            return true;
        }
    }
    return false;
}

std::string squeeze(std::string_view name) {
    std::string squeezed;
    bool follows_space = false;
    for (const char character : name) {
        if (character == ' ' || character == '\t') {
            follows_space = true;
            continue;
        }
        if (follows_space && !squeezed.empty() && is_word_character(squeezed.back()) && is_word_character(character)) {
            squeezed += ' ';
        }
        squeezed += character;
        follows_space = false;
    }
    return squeezed.compare(0, 2, "::") == 0 ? squeezed.substr(2) : squeezed;
}

std::vector<const Member*> HeldStatics::add(const Type& type) {
    std::vector<const Member*> statics;
    if (std::exchange(last_, &type) == &type || seen_.count(&type) != 0) {
        return statics;
    }
    for (std::vector<const Type*> pending{&type}; !pending.empty();) {
        const Type& held = *pending.back();
        pending.pop_back();
        if (!seen_.insert(&held).second || is_link(held)) {
            continue;
        }
        pending.insert(pending.end(), held.alternatives.begin(), held.alternatives.end());
        if (held.element != nullptr) {
            pending.push_back(held.element);
            continue;
        }
        if (held.kind == Kind::adapted) {
            pending.push_back(held.internals.adaptation.plain);
        }
        for (const Base& base : held.bases) {
            pending.push_back(base.type);
        }
        for (const Member& member : held.members) {
            const bool is_static = member.static_address != nullptr;
            if (member.annotations.io.save && !(is_static && member.is_const)) {
                pending.push_back(member.type);
                if (is_static) {
                    statics.push_back(&member);
                }
            }
        }
    }
    std::sort(statics.begin(), statics.end(),
              [](const Member* left, const Member* right) { return static_name(*left) < static_name(*right); });
    return statics;
}

CXXRAY_QUIET_BEGIN
#define CXXRAY_DEFINE_NUMBER(T)                                                                                        \
    const Type& Describe<T>::make() { return make_number<T>(#T); }
CXXRAY_FOR_NUMBERS(CXXRAY_DEFINE_NUMBER)
#undef CXXRAY_DEFINE_NUMBER
CXXRAY_QUIET_END

const Type& Describe<void>::make() {
    Type& type = new_type();
    type.internals.spelling.stem = "void";
    return type;
}

const Type& Describe<std::string>::make() { return start_type<std::string>(Kind::string, "std::string"); }

} // namespace detail

const Type& array_of(const Type& element, std::size_t length) {
    if (element.size != 0 && length > PTRDIFF_MAX / element.size) {
        throw Error("an array of " + std::to_string(length) + " " + element.name() + " cannot fit in memory");
    }
    return detail::derived_type(element, Kind::array, length, [&](Type& type) {
        type.kind = Kind::array;
        type.length = length;
        detail::size_array(type);
    });
}

const Type& pointer_to(const Type& pointee, bool is_const) {
    return detail::address_type(pointee, PointerKind::raw, is_const);
}

std::string Type::name() const { return declaration({}); }

std::string Type::declaration(std::string_view variable) const {
    std::string declarator(variable);
    const Type* type = this;
    bool is_const = false;
    for (; type->element != nullptr && type->internals.spelling.stem.empty(); type = type->element) {
        if (type->kind == Kind::pointer) {
            declarator.insert(0, type->pointer_kind == PointerKind::reference ? "&" : "*");
            if (detail::is_c_array(*type->element)) {
                declarator.insert(0, 1, '(').push_back(')');
            }
        } else if (type->kind == Kind::array) {
            declarator += "[" + std::to_string(type->length) + "]";
        } else {
            break;
        }
        is_const = type->internals.points_to_const;
    }
    const char* space = declarator.empty() || declarator.front() == '[' ? "" : " ";
    return (is_const ? "const " : "") + detail::spelled_name(type->internals.spelling) + space + declarator;
}

bool Type::can_create() const {
    return detail::is_c_array(*this) ? element->can_create() : internals.lifecycle.construct != nullptr;
}

} // namespace cxxray
