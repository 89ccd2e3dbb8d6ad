// From an address to a path.
#include "address_map.hpp"

namespace cxxray::detail {
namespace {

bool holds_address(const Ref& value, const void* address) {
    return value && value.address() != nullptr &&
           lies_in(number_of(address), number_of(value.address()), value.type().size);
}

bool find_base(const Ref& record, const Query& query, std::string* path) {
    const Type& type = record.type();
    for (std::size_t index = 1; index < type.subobjects.size(); ++index) {
        const Subobject& base = type.subobjects[index];
        const bool is_wanted =
            query.match == Match::outermost || (query.match == Match::exact && base.type == query.type);
        if (is_wanted && type.subobject_address(record.address(), index) == query.address) {
            if (path != nullptr && (base.is_repeated || query.match == Match::outermost)) {
                path->append(".").append(base.name);
            }
            return true;
        }
    }
    return false;
}

std::optional<Found> find_in_child(const Children& children, std::size_t index, const Query& query, std::string* path) {
    const Ref child = children[index];
    if (!holds_address(child, query.address)) {
        return std::nullopt;
    }
    const std::size_t length = path == nullptr ? 0 : path->size();
    if (path != nullptr) {
        children.append_step(*path, index);
    }
    const auto found = find_inside(child, query, path);
    if (!found && path != nullptr) {
        path->resize(length);
    }
    return found;
}

/// Marks a find that is the last of `children` itself, and not something inside that.
std::optional<Found> note_if_last(std::optional<Found> found, const Children& children, std::size_t index) {
    if (found && index + 1 == children.size() && found->value.type() == children[index].type()) {
        found->is_last = true;
    }
    return found;
}

std::optional<Found> find_in_children(const Ref& value, const Query& query, std::string* path) {
    const Type& type = value.type();
    const bool may_hold_inline = type.kind != Kind::sequence || type.internals.container.makes_its_elements;
    if (!is_composite(type) || is_keyed(type) || !may_hold_inline) {
        return std::nullopt;
    }
    const Children children = RefAccess::stored(value);
    if (type.kind == Kind::array) {
        const std::size_t index =
            (number_of(query.address) - number_of(value.address())) / std::max<std::size_t>(type.element->size, 1);
        return index < type.length ? note_if_last(find_in_child(children, index, query, path), children, index)
                                   : std::nullopt;
    }
    for (std::size_t index = 0; index < children.size(); ++index) {
        if (const auto found = find_in_child(children, index, query, path)) {
            return found;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Found> find_inside(const Ref& value, const Query& query, std::string* path) {
    const Type& type = value.type();
    const bool starts_here = value.address() == query.address;
    const bool is_wanted = query.match == Match::outermost || (query.match == Match::exact && type == *query.type);
    if ((starts_here && is_wanted) || find_base(value, query, path)) {
        return Found{value};
    }
    if (starts_here && is_c_array(type) && type.length == 0 && type.element == query.type) {
        if (path != nullptr) {
            append_index(*path, 0);
        }
        return Found{value};
    }
    const auto found = find_in_children(value, query, path);
    return !found && starts_here && query.match == Match::innermost ? Found{value} : found;
}

bool is_null(const Ref& link) {
    if (link.type().kind == Kind::pointer) {
        return pointer_value(link) == nullptr;
    }
    return link.type().internals.iterator.bytes(link.address()).find_first_not_of('\0') == std::string::npos;
}

std::optional<Location> AddressMap::locate(const Query& query, std::string* path) {
    if (Object* object = fixed_object_at(query.address)) {
        if (const auto found = find_inside(object->allocation.ref(), query, path)) {
            return Location{object, *found};
        }
    }
    index_everything();
    const Regions::Item* region = region_at(query.address);
    if (region == nullptr) {
        return std::nullopt;
    }
    if (region->value.container != nullptr) {
        return locate_element(*region, query, path);
    }
    Object* object = region->value.object;
    const auto found = find_inside(object->allocation.ref(), query, path);
    return found ? std::optional(Location{object, *found}) : std::nullopt;
}

std::optional<Location> AddressMap::locate_element(const Regions::Item& region, const Query& query, std::string* path) {
    const Ref& container = *region.value.container;
    const Type& element_type = *container.type().element;
    const std::size_t within = (number_of(query.address) - region.start) / element_type.size;
    const std::size_t offset = (number_of(query.address) - region.start) % element_type.size;
    const Ref element(element_type, const_cast<char*>(static_cast<const char*>(query.address)) - offset);

    const std::size_t length = path == nullptr ? 0 : path->size();
    if (path != nullptr) {
        append_element_path(container, region.value.index + within, *path);
    }
    auto found = find_inside(element, query, path);
    if (!found) {
        if (path != nullptr) {
            path->resize(length);
        }
        return std::nullopt;
    }
    const bool ends_a_run =
        container.type().internals.container.data != nullptr && (within + 1) * element_type.size == region.value.size;
    found->is_last = found->is_last || (ends_a_run && found->value.type() == element.type());
    return Location{region.value.object, *found, region.value.passes_pointer_keys};
}

void AddressMap::append_element_path(const Ref& container, std::size_t stored_index, std::string& path) {
    locate({container.address(), &container.type()}, &path);
    if (!is_keyed(container.type()) || stored_index == container.size()) {
        append_index(path, stored_index);
        return;
    }
    if (positions_.count(container.address()) == 0) {
        const Children written = RefAccess::ordered(container, pointers_);
        const Children stored = RefAccess::stored(container);
        std::unordered_map<const void*, std::size_t> by_address;
        for (std::size_t index = 0; index < written.size(); ++index) {
            by_address[written[index].address()] = index;
        }
        std::vector<std::size_t>& positions = positions_[container.address()];
        for (std::size_t index = 0; index < stored.size(); ++index) {
            positions.push_back(by_address[stored[index].address()]);
        }
    }
    append_index(path, positions_[container.address()][stored_index]);
}

std::optional<Location> AddressMap::locate_past_end(const void* address, const Type& type, std::string* path) {
    if (type.size == 0 || number_of(address) < type.size) {
        return std::nullopt;
    }
    std::string steps = path == nullptr ? "" : *path;
    const auto last =
        locate({static_cast<const char*>(address) - type.size, &type}, path == nullptr ? nullptr : &steps);
    if (!last || !last->found.is_last || last->found.value.type() != type) {
        return std::nullopt;
    }
    if (path != nullptr) {
        const std::size_t bracket = steps.rfind('[');
        *path = steps.substr(0, bracket);
        append_index(*path, std::stoull(steps.substr(bracket + 1)) + 1);
    }
    return last;
}

std::optional<Location> AddressMap::locate_iterator(const Ref& iterator, std::string* path) {
    index_everything();
    const Type& type = iterator.type();
    const auto [entry, is_new] = iterators_.try_emplace(&type);
    auto& known = entry->second;
    for (std::size_t container = 0; is_new && container < containers_.size(); ++container) {
        const Ref& value = containers_[container];
        const ContainerOperations& operations = value.type().internals.container;
        if (operations.family == type.internals.container.family && value.type().element == type.element) {
            std::vector<std::string> iterators;
            operations.iterators(value.address(), iterators);
            for (std::size_t index = 0; index < iterators.size(); ++index) {
                known[std::move(iterators[index])] = {container, index};
            }
        }
    }
    const auto found = known.find(type.internals.iterator.bytes(iterator.address()));
    if (found == known.end()) {
        return std::nullopt;
    }
    const Ref& container = containers_[found->second.first];
    auto location = locate({container.address(), &container.type()}, nullptr);
    if (location && path != nullptr) {
        append_element_path(container, found->second.second, *path);
    }
    if (location) {
        location->passes_pointer_keys = location->passes_pointer_keys || has_pointer_keys(container.type());
    }
    return location;
}

void AddressMap::index_strings(const Ref& value) {
    if (value.type().kind == Kind::string) {
        auto& string = object_at<std::string>(value.address());
        strings_->emplace(number_of(string.data()), &string);
    } else if (value.type().internals.holds_strings && is_restored(value.member())) {
        const Children children = RefAccess::stored(value);
        for (std::size_t index = 0; index < children.size(); ++index) {
            if (const Ref child = children[index]; child && is_restored(child.member())) {
                index_strings(child);
            }
        }
    }
}

std::optional<Location> AddressMap::locate_in_string(const void* address, std::string* path) {
    if (!strings_) {
        strings_.emplace();
        for (const Object& object : fixed_) {
            index_strings(object.allocation.ref());
        }
        for (const Object* object : heap_objects()) {
            index_strings(object->allocation.ref());
        }
    }
    const auto after = strings_->upper_bound(number_of(address));
    if (after == strings_->begin()) {
        return std::nullopt;
    }
    const auto [start, string] = *std::prev(after);
    const std::size_t index = number_of(address) - start;
    const auto location = index <= string->size() ? locate({string, &descriptor<std::string>()}, path) : std::nullopt;
    if (location && path != nullptr) {
        append_index(*path, index);
    }
    return location;
}

std::optional<Location> AddressMap::locate_target(const Ref& link, std::string* path) {
    if (link.type().kind == Kind::iterator) {
        return locate_iterator(link, path);
    }
    const void* address = pointer_value(link);
    const Type& pointee = unwrap(*link.type().element);
    auto location = locate({address, &pointee}, path);
    if (!location && link.type().pointer_kind == PointerKind::raw) {
        location = locate_past_end(address, pointee, path);
    }
    if (!location && may_alias(pointee)) {
        location = locate({address, &pointee, Match::outermost}, path);
    }
    return location;
}

} // namespace cxxray::detail
