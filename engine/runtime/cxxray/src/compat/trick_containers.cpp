// Trick saves a container in a local array whose name is the container's path, with underscores for punctuation.
#include "../restore/plan.hpp"
#include "../text/scanner.hpp"

namespace cxxray::detail {
namespace {

bool is_pair(const Type& type) { return type.internals.spelling.stem == "std::pair"; }

bool is_trick_container(const Type& type) {
    return is_container(type) || is_pair(type) || (type.kind == Kind::array && !is_c_array(type));
}

/// What follows the container's own name in the name of its first array.
std::string_view first_suffix(const Type& type) {
    if (is_pair(type)) {
        return "_first";
    }
    return type.kind == Kind::map ? "_keys" : "";
}

/// The steps from a `type` to the container whose first array's name ends in `rest`.
std::optional<std::string> steps_to_container(const Type& type, std::string_view rest) {
    if (is_trick_container(type)) {
        return rest == first_suffix(type) ? std::optional<std::string>("") : std::nullopt;
    }
    if (!starts_with(rest, "_")) {
        return std::nullopt;
    }
    rest.remove_prefix(1);
    if (type.kind == Kind::array) {
        const std::size_t digits = rest.find_first_not_of("0123456789");
        const bool is_index = digits != 0 && digits != std::string_view::npos && rest[digits] == '_';
        const auto steps = is_index ? steps_to_container(*type.element, rest.substr(digits + 1)) : std::nullopt;
        return steps ? std::optional("[" + std::string(rest.substr(0, digits)) + "]" + *steps) : std::nullopt;
    }
    for (const Field& field : type.fields) {
        const auto steps = starts_with(rest, field.name)
                               ? steps_to_container(*field.member->type, rest.substr(field.name.size()))
                               : std::nullopt;
        if (steps) {
            return "." + field.name + *steps;
        }
    }
    return std::nullopt;
}

void move_under(Edit& edit, Root* root) {
    for (const auto& [index, child] : edit.children) {
        child->parent = &edit;
        child->root = root;
        move_under(*child, root);
    }
}

} // namespace

class TrickContainers {
public:
    explicit TrickContainers(Plan& plan) : plan_(&plan), changes_(plan) {}

    void run() {
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
        for (std::size_t index = 0, count = plan_->roots_.size(); index < count; ++index) {
            const Root& array = plan_->roots_[index];
            if (array.is_declared && !array.is_consumed && is_c_array(*array.edit.type)) {
                changes_.seek(array.edit.position);
                fill_container_of(array.allocation.name);
            }
        }
    }

private:
    void fill_container_of(std::string_view name) {
        for (std::size_t end = name.find('_', 1); end != std::string_view::npos; end = name.find('_', end + 1)) {
            const Root* owner = plan_->find_root(name.substr(0, end));
            const auto steps =
                owner == nullptr ? std::nullopt : steps_to_container(*owner->edit.type, name.substr(end));
            if (steps) {
                const Place container = changes_.path(std::string(name.substr(0, end)) + *steps);
                fill(container, std::string(name.substr(0, name.size() - first_suffix(container.type()).size())));
                return;
            }
        }
    }

    Root* take_array(const std::string& name) {
        const auto found = plan_->declared_.find(name);
        if (found == plan_->declared_.end() || found->second->is_consumed || !is_c_array(*found->second->edit.type)) {
            return nullptr;
        }
        found->second->is_consumed = true;
        return found->second;
    }

    void fill(const Place& container, const std::string& name) {
        const Type& type = container.type();
        Root* first = take_array(name + std::string(first_suffix(type)));
        if (first == nullptr) {
            return;
        }
        const std::size_t count = first->edit.type->length;
        plan_->spend(count, sizeof(Edit), first->edit.assignments.size() + first->edit.children.size());
        changes_.clear(container);
        if (is_container(type)) {
            changes_.resize(container, count);
        }
        // Trick writes a stack from the top down.
        const bool is_reversed = type.internals.spelling.stem == "std::stack";
        const auto element = [&](std::size_t index) {
            return is_pair(type) ? container : changes_.element(container, is_reversed ? count - 1 - index : index);
        };
        if (!is_pair(type) && type.kind != Kind::map) {
            move_elements(*first, element);
            return;
        }
        move_elements(*first, [&](std::size_t index) { return plan_->child_of(element(index), 0); });
        if (Root* second = take_array(name + (is_pair(type) ? "_second" : "_data"))) {
            move_elements(*second, [&](std::size_t index) { return plan_->child_of(element(index), 1); });
        }
    }

    template <class Destination>
    void move_elements(Root& array, Destination destination) {
        const Type& given = *array.edit.type->element;
        const Type& wanted = destination(0).type();
        const bool is_nested = is_trick_container(wanted) && given.kind == Kind::string;
        const bool is_as_integer =
            given.kind == Kind::integer && wanted.kind == Kind::enumeration && given.size == wanted.size;
        if (given != wanted && !is_nested && !is_as_integer) {
            throw Error("it holds " + given.name() + ", but its container holds " + wanted.name(),
                        array.allocation.name);
        }
        for (const Assignment& assignment : array.edit.assignments) {
            changes_.seek(assignment.position);
            if (assignment.index >= array.edit.type->length) {
                throw Error("the index is out of range", Plan::path_of({&array.edit, assignment.index}));
            }
            const Place place = destination(assignment.index);
            if (is_nested) {
                // In a pair, Trick gives only the end of the name.
                const std::string& name = plan_->string_of(assignment);
                fill(place, name == "inner" ? array.allocation.name + "_inner" : name);
                continue;
            }
            plan_->assign(place, assignment.form, assignment.value);
            if (assignment.form == Assignment::Form::link) {
                Link& link = plan_->link_of(assignment);
                link.pointer = Plan::spot_of(place);
                link.type = &place.type();
                link.member = place.member();
            }
        }
        for (std::size_t index = 0; index < array.edit.type->length && is_composite(given); ++index) {
            Edit& edit = plan_->edit_of(destination(index));
            edit.clearing = array.edit.clearing;
            if (Edit* child = array.edit.children.find(index)) {
                edit.assignments = child->assignments;
                edit.children = std::exchange(child->children, {});
                move_under(edit, edit.root);
            }
        }
    }

    Plan* plan_;
    Changes changes_;
};

void Plan::take_trick_containers() {
    if (!has_resized_ && declares_locals_ &&
        (clearing_ != Clearing::none || text_.find("// STL:") != std::string_view::npos)) {
        TrickContainers(*this).run();
    }
}

} // namespace cxxray::detail
