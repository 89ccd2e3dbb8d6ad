#include "survey.hpp"

#include "../../agent.hpp"

namespace cxxray {
namespace detail {
namespace {

/// Stands in for the object's name while steps are appended, since a path's first step has no dot.
constexpr std::string_view name_to_come = "@";

const char* c_string_at(const Ref& pointer) { return static_cast<const char*>(pointer_value(pointer)); }

} // namespace

void Survey::search(const std::vector<const Allocation*>& roots, Reach reach) {
    reach_ = reach;
    for (const Allocation* root : roots) {
        map_.object_of(*root).is_reached = true;
    }
    run();
}

void Survey::search_all() {
    for (Object& object : map_.fixed_objects()) {
        object.is_reached = object.allocation.storage != Storage::static_member || map_.is_saved_variable(object);
    }
    if (allocations_->saves_variables) {
        examine_variables(faults_);
    }
    run();
}

void Survey::run() {
    const auto visit = [&](Object& object) {
        object.first_link = whole_links_.size();
        for (const Member* member : statics_.add(*object.allocation.type)) {
            reach(map_.object_of(*member));
        }
        if (is_restored(object.allocation.member)) {
            scan(object.allocation.ref(), false);
        }
    };
    for (Object& object : map_.fixed_objects()) {
        if (object.is_reached) {
            queue_.push_back(&object);
        }
    }
    while (!queue_.empty() || !postponed_.empty()) {
        if (queue_.empty()) {
            scan_children(postponed_.front().first, postponed_.front().second);
            postponed_.pop_front();
        } else {
            if (queue_.size() > lookahead) {
                map_.expect(*queue_[lookahead]);
            }
            visit(*queue_.front());
            queue_.pop_front();
        }
    }
    name_unnamed();
}

void Survey::reach(Object& object) {
    const bool is_heap = object.allocation.storage == Storage::heap;
    if (object.is_reached || (reach_ == Reach::heap_only && !is_heap)) {
        return;
    }
    object.is_reached = true;
    queue_.push_back(&object);
    if (is_heap) {
        object.rank = map_.fixed_objects().size() + heap_.size();
        heap_.push_back(&object);
    }
}

void Survey::scan(const Ref& value, bool is_in_key) {
    const Type& type = value.type();
    const bool has_doubts = type.internals.holds_doubts && !is_bytes(value);
    if (has_doubts) {
        examine(value, faults_);
    }
    if (is_link(type)) {
        follow(value, is_in_key);
    } else if (has_pointer_keys(type)) {
        postponed_.emplace_back(value, is_in_key);
    } else if (type.internals.holds_pointers || (has_doubts && is_composite(type))) {
        scan_children(value, is_in_key);
    }
}

void Survey::scan_children(const Ref& value, bool is_in_key) {
    const Children children = RefAccess::ordered(value, this);
    const Kind kind = value.type().kind;
    const auto matters = [](const Type& type) { return type.internals.holds_pointers || type.internals.holds_doubts; };
    const bool has_pointers =
        kind != Kind::record && kind != Kind::variant && value.type().element->kind == Kind::pointer;
    std::size_t ahead = lookahead;
    for_each_child(value, children, matters, [&](const Ref& child) {
        if (has_pointers && ahead < children.size()) {
            map_.expect(children[ahead++]);
        }
        if (kind == Kind::map) {
            scan(RefAccess::field(child, 0), true);
            scan(RefAccess::field(child, 1), is_in_key);
        } else {
            scan(child, is_in_key || kind == Kind::set);
        }
    });
}

void Survey::follow(const Ref& link, bool is_in_key) {
    if (is_null(link)) {
        return;
    }
    // Nothing can be wrong with such a pointer, and nothing more needs to be looked up.
    const bool is_plain = !assumed_ && link.type().element->kind == Kind::record &&
                          (link.member() == nullptr || link.member()->placement.array_sign.empty());
    if (StartTable::Slot* whole = is_plain ? map_.whole_target(link) : nullptr) {
        if (!whole->rank) {
            reach(*whole->object);
            whole->rank = static_cast<std::uint32_t>(whole->object->rank);
        }
        whole_links_.emplace_back(link.address(), *whole->rank);
        return;
    }
    const auto location = locate_link(link, nullptr);
    if (!location && may_be_c_string(link.type(), link.member())) {
        follow_text(link);
        return;
    }
    if (!location) {
        faults_.push_back({Flaw::stray, link});
        return;
    }
    if (is_in_key && location->passes_pointer_keys) {
        faults_.push_back({Flaw::key_into_keys, link});
    } else if (const auto flaw = flaw_of_link(link, *location)) {
        faults_.push_back({*flaw, link});
        return;
    }
    Object& target = *location->object;
    reach(target);
    const bool is_single =
        target.allocation.storage == Storage::heap && !target.is_owned && !is_c_array(*target.allocation.type);
    if (assumed_ && is_single && link.type().kind == Kind::pointer && link.type().pointer_kind == PointerKind::raw &&
        location->found.value.type() == *target.allocation.type) {
        assumed_->push_back(link);
    }
}

void Survey::follow_text(const Ref& pointer) {
    const char* text = c_string_at(pointer);
    auto flaw = flaw_of_text(pointer, map_.area_of(text), allocations_->is_kept(text));
    if (!flaw && pointer.member() != nullptr && !pointer.member()->placement.array_sign.empty()) {
        // A cursor and the start of its text would come back as two texts.
        const std::pair key(RefAccess::owner(pointer).address(), text + std::strlen(text));
        flaw = texts_.try_emplace(key, text).first->second == text ? flaw : Flaw::unknown_length;
    }
    if (flaw) {
        faults_.push_back({*flaw, pointer});
    }
}

std::optional<Location> Survey::locate_link(const Ref& link, std::string* path) {
    if (auto location = map_.locate_target(link, path)) {
        return location;
    }
    const bool may_lead_there =
        may_be_c_string(link.type(), link.member()) && map_.area_of(pointer_value(link)) != Area::read_only;
    return may_lead_there ? map_.locate_in_string(pointer_value(link), path) : std::nullopt;
}

void Survey::name_unnamed() {
    std::size_t locals = 0;
    std::size_t externs = 0;
    for (Object& object : map_.fixed_objects()) {
        Allocation& allocation = object.allocation;
        if (!is_unnamed(allocation.name)) {
            continue;
        }
        // A reader finds an extern by its number among all the manager's, even if few of them are written.
        if (allocation.storage == Storage::external) {
            allocation.name = std::string(extern_prefix) + std::to_string(externs++);
        } else if (object.is_reached) {
            allocation.name = std::string(local_prefix) + std::to_string(locals++);
        }
    }
}

std::vector<const Object*> Survey::reached() {
    std::vector<const Object*> objects;
    for (const Object& object : map_.fixed_objects()) {
        if (object.is_reached) {
            objects.push_back(&object);
        }
    }
    objects.insert(objects.end(), heap_.begin(), heap_.end());
    return objects;
}

std::vector<const Allocation*> Survey::objects() {
    for (Object* object : heap_) {
        object->allocation.name.clear();
        append_name(object->allocation.name, object->rank);
    }
    std::vector<const Allocation*> allocations;
    for (const Object* object : reached()) {
        allocations.push_back(&object->allocation);
    }
    return allocations;
}

void Survey::append_name(std::string& text, std::size_t rank) {
    if (const std::deque<Object>& fixed = map_.fixed_objects(); rank < fixed.size()) {
        text += fixed[rank].allocation.name;
    } else if (rank != unranked) {
        append_count(text += heap_prefix, rank - fixed.size());
    }
}

std::optional<std::string> Survey::path_of(const Query& query) {
    std::string steps(name_to_come);
    std::string name;
    if (const auto location = map_.locate(query, &steps)) {
        append_name(name, location->object->rank);
    }
    return name.empty() ? std::nullopt : std::optional(steps.replace(0, name_to_come.size(), name));
}

std::string Survey::path_of(const Ref& value) { return path_of({value.address(), &value.type()}).value_or("?"); }

std::optional<std::size_t> Survey::target_of(const Ref& link, std::string& steps) {
    if (next_link_ < whole_links_.size() && whole_links_[next_link_].first == link.address()) {
        return whole_links_[next_link_++].second;
    }
    std::string path(name_to_come);
    if (const auto location = locate_link(link, &path)) {
        steps.append(path, name_to_come.size());
        return location->object->rank;
    }
    if (!may_be_c_string(link.type(), link.member()) || map_.area_of(c_string_at(link)) == Area::unreadable) {
        throw Error(cause_of({Flaw::stray, link}));
    }
    return std::nullopt;
}

std::string Survey::pointer_text(const Ref& link) {
    if (is_null(link)) {
        return "NULL";
    }
    std::string steps;
    std::string text;
    if (const auto rank = target_of(link, steps)) {
        append_name(text += '&', *rank);
    } else {
        append_quoted(text, c_string_at(link));
    }
    return text += steps;
}

std::string Survey::path_of(const Fault& fault) {
    if (fault.unsaved == nullptr) {
        return path_of(fault.value);
    }
    const std::string_view name = fault.unsaved->name;
    return fault.value ? path_of(fault.value) + '.' + std::string(name.substr(name.rfind(':') + 1)) : std::string(name);
}

std::string Survey::cause_of(const Fault& fault) {
    std::string cause = explain(fault, map_);
    const auto holder = fault.value ? map_.locate({fault.value.address(), &fault.value.type()}, nullptr) : std::nullopt;
    if (holder && holder->object->found_at != nullptr) {
        const Object& object = *holder->object;
        append_name(cause += " (", object.rank);
        cause += " is the " + object.allocation.type->name() + " that " +
                 path_of({object.found_at, object.found_by}).value_or("?") + " leads to)";
    }
    return cause;
}

std::vector<Error> Survey::problems() {
    std::vector<Error> errors;
    errors.reserve(faults_.size());
    for (const Fault& fault : faults_) {
        errors.emplace_back(cause_of(fault), path_of(fault));
    }
    return errors;
}

std::optional<Error> Survey::refusal() {
    constexpr std::size_t most_paths = 4;
    std::vector<std::vector<const Fault*>> groups;
    std::unordered_map<const void*, std::size_t> by_member;
    for (const Fault& fault : faults_) {
        const void* member = fault.unsaved != nullptr ? static_cast<const void*>(fault.unsaved) : fault.value.member();
        const auto [group, is_new] =
            by_member.try_emplace(member != nullptr ? member : &fault.value.type(), groups.size());
        (is_new ? groups.emplace_back() : groups[group->second]).push_back(&fault);
    }
    std::string lines;
    for (const auto& group : groups) {
        lines += (lines.empty() ? "" : '\n' + path_of(*group.front()) + ": ") + cause_of(*group.front());
        for (std::size_t index = 1; index < std::min(group.size(), most_paths); ++index) {
            lines += (index == 1 ? "; also at " : ", ") + path_of(*group[index]);
        }
        if (group.size() > most_paths) {
            lines += " and " + std::to_string(group.size() - most_paths) + " more, which audit() lists";
        }
    }
    return groups.empty() ? std::nullopt : std::optional(Error(lines, path_of(faults_.front())));
}

bool Survey::has_stray_pointer() const {
    return std::any_of(faults_.begin(), faults_.end(), [](const Fault& fault) { return fault.flaw == Flaw::stray; });
}

std::vector<std::string> Survey::search_for_assumptions() {
    assumed_.emplace();
    search_all();
    std::vector<std::string> paths;
    paths.reserve(assumed_->size());
    for (const Ref& pointer : *assumed_) {
        paths.push_back(path_of(pointer));
    }
    return paths;
}

const std::string& Survey::cached_steps(const Ref& pointer) {
    const auto [entry, is_new] = steps_.try_emplace(pointer.address(), name_to_come);
    std::string& steps = entry->second;
    if (is_new) {
        map_.locate_target(pointer, &steps);
    }
    return steps;
}

int Survey::compare(const Ref& left, const Ref& right) {
    if (is_null(left) || is_null(right)) {
        return static_cast<int>(is_null(right)) - static_cast<int>(is_null(left));
    }
    const auto first = map_.locate_target(left, nullptr);
    const auto second = map_.locate_target(right, nullptr);
    if (!first || !second) {
        const bool are_strings = !first && !second && may_be_c_string(left.type(), left.member());
        return are_strings ? std::strcmp(c_string_at(left), c_string_at(right))
                           : static_cast<int>(first.has_value()) - static_cast<int>(second.has_value());
    }
    const Object& one = *first->object;
    const Object& other = *second->object;
    if (&one == &other) {
        const bool can_name = !first->passes_pointer_keys && !second->passes_pointer_keys;
        return can_name ? cached_steps(left).compare(cached_steps(right)) : 0;
    }
    if (one.rank != other.rank) {
        return one.rank < other.rank ? -1 : 1;
    }
    // Neither has a number yet, and this order will give them theirs.
    if (one.allocation.type != other.allocation.type) {
        return one.allocation.type->name().compare(other.allocation.type->name());
    }
    return compare_values(one.allocation.ref(), other.allocation.ref(), nullptr);
}

} // namespace detail

std::vector<const Allocation*> Snapshot::objects() const { return survey_->objects(); }

Children Snapshot::children(const Ref& value) const { return detail::RefAccess::ordered(value, survey_); }

std::string Snapshot::pointer_text(const Ref& pointer) const { return survey_->pointer_text(pointer); }

bool Snapshot::is_bytes(const Ref& value) { return detail::is_bytes(value); }

} // namespace cxxray
