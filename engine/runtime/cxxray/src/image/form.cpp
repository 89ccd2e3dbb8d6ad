#include "form.hpp"

#include <mutex>

namespace cxxray::detail::image {
namespace {

bool is_raw(const Type& type) {
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: return true;
    case Kind::pointer: return !is_smart_pointer(type);
    case Kind::array: return (type.length > 0 || is_c_array(type)) && is_raw(unwrap(*type.element));
    case Kind::record: return is_class(type);
    case Kind::opaque:
    case Kind::string:
    case Kind::iterator:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::adapted:
    case Kind::atomic: break;
    }
    return false;
}

bool has_virtual_bases(const Type& type) {
    return std::any_of(type.subobjects.begin(), type.subobjects.end(), [](const Subobject& subobject) {
        return subobject.base != nullptr && subobject.base->is_virtual;
    });
}

bool is_dynamic(const Type& type) { return type.is_polymorphic || has_virtual_bases(type); }

/// A prototype is made once and never destroyed, so that loading runs no destructor.
const char* prototype_of(const Type& type) {
    struct Prototypes {
        std::recursive_mutex mutex;
        std::unordered_map<const Type*, void*> objects;
    };
    static auto* const prototypes = new Prototypes;
    const std::lock_guard lock(prototypes->mutex);
    void*& object = prototypes->objects[&type];
    if (object == nullptr) {
        object = make_local(type);
    }
    return static_cast<const char*>(object);
}

Memory specimen_of(const Form& form, bool is_filled) {
    Memory specimen = allocate(form.type->size, form.type->alignment);
    if (form.prototype != nullptr) {
        std::memcpy(specimen.get(), form.prototype, form.type->size);
    } else if (is_filled) {
        std::memset(specimen.get(), 0, form.type->size);
    }
    return specimen;
}

/// The compiler's place for a bit-field shows only in what its setter changes.
Position probe_bit_field(const Form& form, const Member& member, std::size_t owner_offset) {
    const Memory with_zero = specimen_of(form, true);
    const Memory with_one = specimen_of(form, true);
    char* const zero = with_zero.get();
    char* const one = with_one.get();
    member.placement.bits.set(zero + owner_offset, member.placement.bit_offset, member.bit_width, 0);
    member.placement.bits.set(one + owner_offset, member.placement.bit_offset, member.bit_width, 1);
    Position position;
    position.offset = static_cast<std::size_t>(std::mismatch(zero, zero + form.type->size - 1, one).first - zero);
    for (auto changed = static_cast<unsigned char>(zero[position.offset] ^ one[position.offset]); changed > 1;
         changed /= 2) {
        ++position.first_bit;
    }
    position.width = std::min(member.bit_width, static_cast<unsigned>(member.type->size * 8));
    return position;
}

void measure(Form& form) {
    const Type& type = *form.type;
    form.subobjects = {0};
    if (type.subobjects.size() > 1) {
        const Memory specimen = specimen_of(form, false);
        for (std::size_t index = 1; index < type.subobjects.size(); ++index) {
            const auto* base = static_cast<char*>(type.subobject_address(specimen.get(), index));
            form.subobjects.push_back(static_cast<std::size_t>(base - specimen.get()));
        }
    }
    for (const Field& field : type.fields) {
        const std::size_t owner = form.subobjects[field.subobject];
        const Member& member = *field.member;
        form.fields.push_back(member.bit_width == 0 ? Position{owner + member.offset, 0, 0}
                                                    : probe_bit_field(form, member, owner));
    }
}

/// Vtable pointers are among the bytes that no field takes.
void find_hidden(Form& form) {
    const Type& type = *form.type;
    std::vector<Stretch> taken{{type.size, 0}};
    for (std::size_t index = 0; index < form.fields.size(); ++index) {
        const Position& position = form.fields[index];
        const Type& held = *type.fields[index].member->type;
        // An empty class with [[no_unique_address]] may lie on top of a vtable pointer.
        if (held.kind != Kind::record || !held.fields.empty() || held.size > 1) {
            const std::size_t bit_bytes = (position.first_bit + position.width + 7) / 8;
            taken.push_back({position.offset, position.width == 0 ? held.size : bit_bytes});
        }
    }
    std::sort(taken.begin(), taken.end(), [](Stretch left, Stretch right) { return left.offset < right.offset; });
    std::size_t end = 0;
    for (const Stretch& next : taken) {
        const auto is_set = [](char byte) { return byte != 0; };
        // Microsoft's vtordisp is zero in a finished object.
        if (next.offset > end &&
            (has_virtual_bases(type) || std::any_of(form.prototype + end, form.prototype + next.offset, is_set))) {
            form.hidden.push_back({end, next.offset - end});
        }
        end = std::max(end, next.offset + next.size);
    }
}

void add_problem(Form& form, std::string cause, std::string path = {}) {
    if (!form.problem) {
        form.problem.emplace(std::move(cause), std::move(path));
    }
}

void find_prototype(Form& form) {
    const Type& type = *form.type;
    if (is_dynamic(type) && type.can_create()) {
        form.prototype = prototype_of(type);
    } else if (is_dynamic(type)) {
        add_problem(form, "vtable pointers are copied from a prototype, but " + why_not_creatable(type));
        if (has_virtual_bases(type)) {
            throw Error(form.problem->cause());
        }
    }
}

void inherit(Form& form, const Form& part, const std::string& path) {
    form.has_fixups = form.has_fixups || part.has_fixups;
    form.has_contents = form.has_contents || part.has_contents;
    form.holds_constructed = form.holds_constructed || part.holds_constructed;
    if (part.problem) {
        add_problem(form, part.problem->cause(), path + part.problem->path());
    }
}

/// Without a constructor, the members of a C-like class that are not saved stay zero.
void check_constructor(Form& form) {
    const Type& type = *form.type;
    if (form.is_constructed && !type.can_create()) {
        form.is_constructed = false;
        const auto is_unmade = [](const Part& part) { return !part.form->is_raw && !part.form->type->can_create(); };
        if (!type.internals.is_trivially_copyable || std::any_of(form.parts.begin(), form.parts.end(), is_unmade)) {
            add_problem(form, "a constructor has to make what an image does not hold, but " + why_not_creatable(type));
        }
    }
}

bool mentions_adapted(const Type& type) {
    const auto mentions = [](const Type* part) { return part != nullptr && mentions_adapted(*part); };
    const auto holds = [&](const Member& part) { return mentions(part.type); };
    return type.kind == Kind::adapted || mentions(type.element) ||
           std::any_of(type.alternatives.begin(), type.alternatives.end(), mentions) ||
           (type.kind == Kind::record && !is_class(type) &&
            std::any_of(type.members.begin(), type.members.end(), holds));
}

void require_emplaceable(const Type& type) {
    if (!type.can_create() || !type.internals.lifecycle.can_emplace) {
        throw Error(why_not_creatable(type));
    }
}

} // namespace

bool is_class(const Type& type) {
    const std::string_view stem = type.internals.spelling.stem;
    return has_named_members(type) && stem != "std::pair" && stem != "std::monostate";
}

void require_elements(const Type& container, std::size_t alternative) {
    const ContainerOperations& operations = container.internals.container;
    if (container.kind == Kind::variant) {
        require_emplaceable(*container.alternatives[alternative]);
    } else if (is_keyed(container) && operations.has_order_with_state) {
        throw Error("a " + container.name() + " has a comparator or hash with state, which an image does not hold");
    } else if (is_keyed(container) && operations.insert == nullptr) {
        throw Error("its keys cannot be moved or compared, so none can be inserted");
    } else if (is_keyed(container) && !key_type(container).can_create()) {
        throw Error(why_not_creatable(key_type(container)));
    } else if (container.kind == Kind::map) {
        require_emplaceable(*container.element->members.back().type);
    } else if (container.kind != Kind::set && !operations.makes_its_elements) {
        require_emplaceable(*container.element);
    }
}

void copy_bits(const Position& position, const char* from_record, char* to_record) {
    for (unsigned bit = position.first_bit; bit < position.first_bit + position.width; ++bit) {
        const std::size_t at = position.offset + (bit / 8);
        const int mask = 1 << (bit % 8);
        to_record[at] = static_cast<char>((to_record[at] & ~mask) | (from_record[at] & mask));
    }
}

bool Part::is_selected_in(const char* record) const {
    Scalar value;
    if (tag.width == 0) {
        std::memcpy(value.bytes.data(), record + tag.offset, tag_type->size);
        return is_selected(*member, *tag_type, value);
    }
    Wide bits = 0;
    for (unsigned bit = 0; bit < sizeof bits * 8 && (bit < tag.width || tag_type->is_signed); ++bit) {
        const unsigned source = tag.first_bit + std::min(bit, tag.width - 1);
        bits |= static_cast<Wide>((record[tag.offset + (source / 8)] >> (source % 8)) & 1) << bit;
    }
    return is_selected(*member, *tag_type, from_wide(*tag_type, bits));
}

bool Forms::stores(const Member& member) const {
    return is_restored(&member) && (adapted_ == Adapted::stored || !mentions_adapted(*member.type));
}

const Form& Forms::of(const Type& type) {
    const auto [entry, is_new] = forms_.try_emplace(&unwrap(type));
    Form& form = entry->second;
    if (!is_new) {
        return form;
    }
    form.type = entry->first;
    form.is_raw = is_raw(*form.type);
    form.has_contents = !form.is_raw;
    form.levels = levels_of(*form.type);
    if (form.type->kind == Kind::opaque) {
        add_problem(form, why_opaque(*form.type));
    } else if (is_class(*form.type)) {
        fill_class(form);
    } else if (form.is_raw && form.type->kind == Kind::array) {
        fill_array(form);
    } else {
        form.has_fixups = form.is_raw && (form.type->kind == Kind::boolean || form.type->kind == Kind::pointer);
    }
    return form;
}

const Form& Forms::usable(const Type& type) {
    const Form& form = of(type);
    if (form.problem) {
        throw Error(form.problem->cause(), form.problem->path());
    }
    return form;
}

void Forms::fill_array(Form& form) {
    form.element = &of(*form.type->element);
    inherit(form, *form.element, "[0]");
}

void Forms::fill_class(Form& form) {
    const Type& type = *form.type;
    find_prototype(form);
    measure(form);
    if (form.prototype != nullptr) {
        find_hidden(form);
        form.has_fixups = true;
    }
    if (type.is_union) {
        if (!type.internals.is_saved_as_bytes) {
            add_problem(form, "a union that is not plain bytes needs a [Tag(...)] on the member that holds it");
        }
        return;
    }
    form.is_constructed = std::any_of(type.subobjects.begin(), type.subobjects.end(),
                                      [](const Subobject& it) { return it.type->internals.has_omitted_state; });
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Member& member = *type.fields[index].member;
        const std::string path = "." + type.fields[index].name;
        const Part whole{form.fields[index], nullptr, &member, index, member.placement.overlaps, false, nullptr, {}};
        if (!stores(member)) {
            form.is_constructed = true;
            continue;
        }
        bool is_tagged = false;
        for (const TaggedMember& tagged : type.internals.tagged_members) {
            if (tagged.field != index) {
                continue;
            }
            is_tagged = true;
            const Member& tag = *type.fields[tagged.tag_field].member;
            if (!is_restored(&tag) || !is_number(unwrap(*tag.type))) {
                add_problem(form, "its tag is not a saved integer or enum member", path);
                return;
            }
            Part part = whole;
            if (tagged.inner_field) {
                static_cast<Position&>(part) = of(*member.type).fields[*tagged.inner_field];
                part.offset += whole.offset;
                form.is_constructed = form.is_constructed || !stores(*tagged.member);
            }
            part.member = tagged.member;
            part.tag_type = &unwrap(*tag.type);
            part.tag = form.fields[tagged.tag_field];
            add_part(form, part, path);
        }
        if (!is_tagged) {
            add_part(form, whole, path);
        }
    }
    check_constructor(form);
    form.holds_constructed = form.holds_constructed || form.is_constructed;
}

void Forms::add_part(Form& form, Part part, const std::string& path) {
    const Member& member = *part.member;
    if (!stores(member)) {
        return;
    }
    part.form = &of(*member.type);
    if (part.width == 0 && !part.is_bytes) {
        const Type& held = *part.form->type;
        inherit(form, *part.form, path);
        part.is_counted = held.kind == Kind::pointer && !member.annotations.length.empty() &&
                          form.type->fields[part.field].member == &member &&
                          (part.form->is_raw || held.internals.smart_pointer.is_array);
        form.has_fixups = form.has_fixups || part.is_counted;
        form.is_constructed = form.is_constructed || (!part.form->is_raw && !held.can_create());
        if (part.tag_type != nullptr && !part.form->is_plain() && !held.can_create()) {
            add_problem(form, why_not_creatable(held), path);
        }
    }
    form.parts.push_back(part);
}

} // namespace cxxray::detail::image
