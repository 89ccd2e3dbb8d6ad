// Runs the constructors and adapters of a restore before any value changes, so that one that throws costs nothing.
//
// Sequences and maps grow in place, in a way that can be undone. Where something old must go before the new can be
// made, the new is tried out on a spare value.
#include "plan.hpp"

namespace cxxray::detail {
namespace {

/// A value of its own, if the runtime can make one.
std::shared_ptr<void> spare_of(const Type& type) {
    if (!type.can_create()) {
        return nullptr;
    }
    return {make_local(type), [type = &type](void* value) { destroy_local(*type, value); }};
}

/// Swaps the buffers of two vectors, but lets the first one's elements go along.
void move_house(const Type& type, void* vector, void* other, std::size_t count) {
    const Children from = RefAccess::stored(Ref(type, vector));
    const Children to = RefAccess::stored(Ref(type, other));
    for (std::size_t index = 0; index < count; ++index) {
        transfer(*type.element, from[index].address(), to[index].address());
    }
    type.internals.container.swap(vector, other);
}

} // namespace

class Preparer {
public:
    Preparer(Plan& plan, std::vector<std::function<void()>>& undo) : plan_(&plan), undo_(&undo) {}

    /// `live` is nothing for a value that cannot be made yet.
    void prepare(Edit& edit, const Ref& live, bool is_cleared) {
        const Type& type = Plan::stored_type_at({&edit});
        if (!type.internals.holds_risks || !edit.will_exist) {
            return;
        }
        if (type.kind == Kind::adapted) {
            if (Plan::has_changes(edit)) {
                rehearse({&edit}, edit.position, live, [&](const Ref& plain) { write_alone(*plan_, edit, plain); });
            }
        } else if (!live) {
            const std::shared_ptr<void> spare = spare_of(type);
            std::vector<std::function<void()>> unneeded;
            Preparer(*plan_, unneeded).prepare_parts(edit, spare ? Ref(type, spare.get()) : Ref(), false);
        } else {
            prepare_parts(edit, live, is_cleared || edit.is_cleared());
        }
    }

private:
    template <class Change>
    void rehearse(Spot spot, std::uint32_t position, const Ref& live, Change change) {
        const Type& type = Plan::stored_type_at(spot);
        try {
            if (const std::shared_ptr<void> spare = spare_of(type)) {
                const PlainValue plain = PlainValue::for_restore(live ? live : Ref(type, spare.get()));
                change(plain.ref());
                plain.store(Ref(type, spare.get()));
            }
        } catch (const Error& error) {
            plan_->fail(position, spot, error.cause());
        }
    }

    void prepare_parts(Edit& edit, const Ref& live, bool is_cleared) {
        const Type& type = *edit.type;
        const bool is_in_place = live && !(is_cleared && is_container(type));
        std::optional<Children> children;
        if (is_in_place && is_keyed(type) && edit.shape) {
            children = add_keys(edit, live);
        } else if (is_in_place && (!is_container(type) || grow(edit, live))) {
            children = Children(live);
        }
        if (!children && is_container(type) && edit.final_shape > 0) {
            spare_of(*type.element);
        }
        const auto child_at = [&](std::uint32_t index) {
            return children && index < children->size() ? (*children)[index] : Ref();
        };
        if (type.kind == Kind::variant && edit.shape && !child_at(*edit.shape)) {
            spare_of(*type.alternatives[*edit.shape]);
        }
        for (const Assignment& assignment : edit.assignments) {
            const Spot spot{&edit, assignment.index};
            if (assignment.form != Assignment::Form::packed && Plan::stored_type_at(spot).kind == Kind::adapted) {
                rehearse(spot, assignment.position, {},
                         [&](const Ref& plain) { assign_alone(*plan_, assignment, plain); });
            }
        }
        for (const auto& [index, child] : edit.children) {
            prepare(*child, child_at(index), is_cleared);
        }
    }

    /// Returns whether the elements are now those that the restore will set.
    bool grow(const Edit& edit, const Ref& live) {
        const Type& type = *edit.type;
        const ContainerOperations& operations = type.internals.container;
        void* const address = live.address();
        const std::size_t now = live.size();
        if (edit.shape && edit.kept < *edit.shape) {
            return false;
        }
        if (edit.final_shape <= now) {
            return true;
        }
        const bool may_move = type.kind == Kind::sequence && operations.data != nullptr && now > 0;
        if (may_move && operations.reserve_aside != nullptr) {
            undo_->push_back(operations.reserve_aside(address, edit.final_shape));
        } else if (may_move && type.internals.spelling.tail.empty() && type.can_create()) {
            const std::shared_ptr<void> other = spare_of(type);
            operations.resize(other.get(), edit.final_shape);
            move_house(type, address, other.get(), now);
            undo_->emplace_back([type = &type, address, other, now] { move_house(*type, address, other.get(), now); });
            return true;
        }
        undo_->emplace_back([&operations, address, now] { operations.resize(address, now); });
        operations.resize(address, edit.final_shape);
        return true;
    }

    /// The entries in the file's order, unless the old ones have to go first.
    std::optional<Children> add_keys(const Edit& edit, const Ref& live) {
        const ContainerOperations& operations = edit.type->internals.container;
        if (edit.type->kind != Kind::map || operations.allows_equal_keys || has_pointer_keys(*edit.type)) {
            return std::nullopt;
        }
        std::vector<void*> entries;
        operations.list(live.address(), entries);
        std::sort(entries.begin(), entries.end(), std::less<>());
        undo_->emplace_back(
            [retain = operations.retain, map = live.address(), old = std::exchange(entries, {})] { retain(map, old); });
        for (std::uint32_t index = 0; index < edit.final_shape; ++index) {
            entries.push_back(plan_->is_dropped(edit, index) ? nullptr
                                                             : insert_alone(*plan_, live, key_of(edit, index)));
        }
        return RefAccess::with_elements(live, std::move(entries));
    }

    Plan* plan_;
    std::vector<std::function<void()>>* undo_;
};

void Plan::prepare() {
    // Each object that is restored in place is held, so that it survives its present owner.
    for (const Ref& owner : present_owners_) {
        undo_.emplace_back([owner, object = pointer_value(owner)] {
            owner.type().internals.smart_pointer.reset(owner.address(), object, nullptr);
        });
        owner.type().internals.smart_pointer.release(owner.address());
    }
    Preparer preparer(*this, undo_);
    for (Root& root : roots_) {
        if (root.is_reached && root.allocation.type->internals.holds_risks) {
            preparer.prepare(root.edit, root.allocation.ref(), false);
        }
    }
}

} // namespace cxxray::detail
