// Gives each declared object its memory: a live heap object that has the same place in the graph, or a new one.
#include "../memory/survey.hpp"
#include "plan.hpp"

namespace cxxray::detail {

class Matcher {
public:
    explicit Matcher(Plan& plan) : plan_(&plan), is_met_(plan.numbered_.size()) {}

    void run() {
        find_reached_roots();
        spare_what_old_locals_own();
        for (Root& root : plan_->roots_) {
            if (root.is_reached && root.allocation.storage != Storage::heap) {
                start_from(root);
            }
        }
        match_waiting();
        // A new object's constructor may have made objects that others can be matched with.
        for (Root* root : heap_roots_) {
            if (root->allocation.address == nullptr) {
                start_from(*root);
                match_waiting();
            }
        }
    }

private:
    static int strength(PointerKind kind) {
        switch (kind) {
        case PointerKind::unique:
        case PointerKind::shared: return 2;
        case PointerKind::weak: return 1;
        case PointerKind::raw:
        case PointerKind::reference: break;
        }
        return 0;
    }

    static bool is_sharing(PointerKind kind) { return kind == PointerKind::shared || kind == PointerKind::weak; }

    /// Whether a link leads to its target's root as a whole.
    static bool is_to_whole(const Link& link) {
        const Edit& edit = *link.target.edit;
        return edit.parent == nullptr && !link.offset && link.target.index == (is_c_array(*edit.type) ? 0 : itself);
    }

    void find_reached_roots() {
        for (Root& root : plan_->roots_) {
            if (root.allocation.storage != Storage::heap && !root.is_consumed) {
                root.is_reached = true;
                collect_links(root.edit);
            }
        }
        // The list grows as it is read.
        for (std::size_t index = 0; index < heap_roots_.size(); ++index) { // NOLINT(modernize-loop-convert)
            collect_links(heap_roots_[index]->edit);
        }
        for (const Root& root : plan_->roots_) {
            if (!root.is_reached && !root.is_consumed) {
                plan_->position_ = root.edit.position;
                plan_->warnings_.push_back(plan_->error("nothing points to it, so it was not created", root.name()));
            }
        }
    }

    void collect_links(Edit& edit) {
        const auto is_link = [](const Assignment& assignment) { return assignment.form == Assignment::Form::link; };
        if (std::any_of(edit.assignments.begin(), edit.assignments.end(), is_link)) {
            drop_replaced(edit.assignments);
            for (const Assignment& assignment : edit.assignments) {
                if (is_link(assignment) && plan_->link_of(assignment).target.edit != nullptr) {
                    note_link(plan_->link_of(assignment));
                }
            }
        }
        for (const auto& [index, child] : edit.children) {
            collect_links(*child);
        }
    }

    void note_link(Link& link) {
        // An object that is reached will be there, and such a pointer says nothing else of it.
        if (link.number != itself && !is_smart_pointer(*link.type) && allocator_of(link.member) == Allocator::unowned &&
            !is_c_array(*link.type->element)) {
            if (is_met_[link.number]) {
                return;
            }
            is_met_[link.number] = true;
        } else {
            plan_->live_links_.push_back(&link);
        }
        Root& root = *link.target.edit->root;
        const Type& pointer = *link.type;
        if (root.allocation.storage == Storage::heap && !std::exchange(root.is_reached, true)) {
            heap_roots_.push_back(&root);
        }
        const Allocator allocator = allocator_of(link.member);
        const bool is_settled = root.allocator != Allocator::unowned && root.allocator != Allocator::unknown;
        if (allocator != Allocator::unowned && pointer.pointer_kind == PointerKind::raw && is_to_whole(link) &&
            !is_settled) {
            root.allocator = allocator;
        }
        if (!is_smart_pointer(pointer) || root.allocation.storage != Storage::heap) {
            return;
        }
        const PointerKind kind = pointer.pointer_kind;
        if (root.ownership == PointerKind::unique ||
            (kind == PointerKind::unique && root.ownership != PointerKind::raw)) {
            fail(link, root.name() + " already has an owner");
        }
        const Type& type = unwrap(*root.allocation.type);
        const Type& pointee = unwrap(*pointer.element);
        const bool can_delete =
            is_c_array(type) ? pointer.internals.smart_pointer.is_array && *type.element == *pointer.element
                             : !pointer.internals.smart_pointer.is_array && (type == pointee || pointee.is_polymorphic);
        if (kind == PointerKind::unique && !(is_to_whole(link) && can_delete)) {
            fail(link, "a " + pointer.name() + " cannot own that part of a " + type.name());
        }
        root.ownership = strength(kind) > strength(root.ownership) ? kind : root.ownership;
    }

    [[noreturn]] void fail(const Link& link, std::string cause) {
        plan_->fail(link.position, link.pointer, std::move(cause));
    }

    /// A local that is replaced is destroyed in the end, and may then delete what it points to.
    void spare_what_old_locals_own() {
        if (heap_roots_.empty() || !plan_->declares_locals_) {
            return;
        }
        std::vector<const Allocation*> old_locals;
        for (const auto& [serial, entry] : plan_->allocations_->by_age()) {
            if (entry.storage == Storage::local &&
                (is_unnamed(entry.name) || plan_->declared_.count(entry.name) != 0)) {
                old_locals.push_back(&entry);
            }
        }
        Survey survey(*plan_->allocations_);
        survey.search(old_locals, Survey::Reach::heap_only);
        for (const Allocation* object : survey.objects()) {
            taken_.insert(object->address);
        }
    }

    void require_allocator(const Root& root) {
        if (root.allocator != Allocator::unknown || root.ownership != PointerKind::raw ||
            !is_c_array(*root.edit.type)) {
            return;
        }
        for (const Link* link : plan_->live_links_) {
            const Member* member = link->member;
            if (link->target.edit->root == &root && allocator_of(member) == Allocator::unknown &&
                !member->annotations.length.empty()) {
                fail(*link,
                     "its class may free this block in a way of its own, so a restore cannot make one; give it a "
                     "block of this length and call adopt_reachable, or add the side-file line `" +
                         static_name(*member) + " // [Allocator(new[])]`, or the same with malloc");
            }
        }
    }

    void start_from(Root& root) {
        Allocation& allocation = root.allocation;
        if (allocation.address == nullptr) {
            const bool is_local = allocation.storage == Storage::local;
            if (!(is_local ? allocation.type->can_create() : can_make_on_heap(*allocation.type))) {
                plan_->fail(root.edit.position, {&root.edit}, why_not_creatable(*allocation.type));
            }
            if (!is_local) {
                require_allocator(root);
            }
            allocation.address = is_local ? make_local(*allocation.type) : make_for(root);
            root.is_created = true;
        }
        waiting_.emplace_back(&root.edit, allocation.ref());
    }

    void match_waiting() {
        while (!waiting_.empty() || !postponed_.empty()) {
            const bool is_postponed = waiting_.empty();
            auto& queue = is_postponed ? postponed_ : waiting_;
            const auto [edit, live] = queue.front();
            queue.pop_front();
            match_in(*edit, live, is_postponed);
        }
    }

    /// Walks an edit beside the value that is there now.
    void match_in(Edit& edit, const Ref& live, bool is_postponed) {
        if (!edit.type->internals.holds_pointers) {
            return;
        }
        if (has_pointer_keys(*edit.type) && !is_postponed) {
            // Addresses order these, so any other path is a better witness.
            postponed_.emplace_back(&edit, live);
            return;
        }
        const Children children(live);
        const auto child_at = [&](std::uint32_t index) {
            if (index == itself) {
                return live;
            }
            return index < children.size() ? children[index] : Ref();
        };
        for (const Assignment& assignment : edit.assignments) {
            const bool may_point = assignment.form == Assignment::Form::link ||
                                   (assignment.form == Assignment::Form::string &&
                                    Plan::type_at({&edit, assignment.index}).kind == Kind::pointer);
            const Ref pointer = may_point ? child_at(assignment.index) : Ref();
            if (!pointer || pointer.type().kind != Kind::pointer || !is_restored(pointer.member())) {
                continue;
            }
            if (assignment.form == Assignment::Form::link) {
                match_link(plan_->link_of(assignment), pointer);
            } else {
                match_c_string(assignment, {&edit, assignment.index}, pointer);
            }
        }
        for (const auto& [index, child] : edit.children) {
            if (const Ref value = child_at(index)) {
                match_in(*child, value, false);
            }
        }
    }

    /// A `char *` is replaced only if its text changes.
    void match_c_string(const Assignment& assignment, Spot spot, const Ref& pointer) {
        const auto* text = static_cast<const char*>(pointer_value(pointer));
        const Member* member = pointer.member();
        const Allocator allocator = allocator_of(member);
        // A plain struct frees nothing, and its pointer may not even be initialized.
        const bool may_own = member != nullptr && member->owner != nullptr &&
                             !member->owner->internals.is_trivially_copyable && allocator != Allocator::unowned;
        if (text == nullptr || !may_own || areas_.of(text) == Area::unreadable) {
            return;
        }
        const bool is_its_own = may_be_heap(areas_.of(text)) && !plan_->allocations_->is_kept(text) &&
                                plan_->allocations_->containing(text) == nullptr;
        if (plan_->string_of(assignment) == text) {
            plan_->unchanged_strings_[assignment.value.as<std::size_t>()] = text;
        } else if (is_its_own && allocator == Allocator::c_library) {
            plan_->replaced_strings_.insert(text);
        } else if (is_its_own && allocator == Allocator::unknown && !pointer.type().internals.points_to_const) {
            plan_->fail(
                assignment.position, spot,
                "its class may free this text in a way of its own; if that is by free, add the side-file line `" +
                    static_name(*member) + " // [Allocator(malloc)]`");
        }
    }

    void match_link(Link& link, const Ref& pointer) {
        if (link.target.edit == nullptr || is_null(pointer)) {
            return;
        }
        Root& root = *link.target.edit->root;
        const PointerKind kind = pointer.type().pointer_kind;
        const auto share = [&] { return pointer.type().internals.smart_pointer.share(pointer.address()); };
        if (root.allocation.storage != Storage::heap) {
            const bool leads_there = lies_in(number_of(pointer_value(pointer)), number_of(root.allocation.address),
                                             root.allocation.type->size);
            if (leads_there && kind == PointerKind::unique && is_to_whole(link)) {
                link.owns_already = true;
                plan_->present_owners_.push_back(pointer);
            } else if (leads_there && is_sharing(kind)) {
                root.owner = share();
            }
            return;
        }
        const bool is_its_owner = root.ownership == PointerKind::raw || root.ownership == kind ||
                                  (is_sharing(root.ownership) && is_sharing(kind));
        if (root.allocation.address != nullptr || !is_its_owner || !is_to_whole(link)) {
            return;
        }
        const Ref object = live_object(pointer);
        if (object && object.type() == unwrap(*root.allocation.type) && taken_.insert(object.address()).second) {
            root.allocation.address = object.address();
            plan_->present_owners_.insert(plan_->present_owners_.end(), kind == PointerKind::unique ? 1 : 0, pointer);
            root.owner = is_sharing(kind) ? share() : nullptr;
            start_from(root);
        }
    }

    /// The heap object that a pointer leads to now, if a restore may write to it.
    Ref live_object(const Ref& pointer) const {
        void* address = pointer_value(pointer);
        const Type& type = pointer.type();
        const Entry* known = plan_->allocations_->containing(address);
        const bool is_adopted = known != nullptr && known->storage == Storage::heap && !known->is_owned;
        if (is_smart_pointer(type) ? known != nullptr && known->storage != Storage::heap : !is_adopted) {
            return {};
        }
        // Others may count on it never to change.
        if (type.internals.points_to_const && type.pointer_kind != PointerKind::unique &&
            !(is_adopted && known->is_from_file)) {
            return {};
        }
        const Ref object = heap_object_at(pointer, *plan_->allocations_);
        return is_smart_pointer(type) ||
                       (object && object.address() == known->address && object.type() == unwrap(*known->type))
                   ? object
                   : Ref();
    }

    Plan* plan_;
    /// By the numbers of the heap objects.
    std::vector<bool> is_met_;
    Areas areas_;
    std::vector<Root*> heap_roots_;
    std::unordered_set<const void*> taken_;
    std::deque<std::pair<Edit*, Ref>> waiting_;
    std::deque<std::pair<Edit*, Ref>> postponed_;
};

void Plan::match() { Matcher(*this).run(); }

} // namespace cxxray::detail
