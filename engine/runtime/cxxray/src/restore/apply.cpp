// Applies edits that have been checked: sizes and values first, and pointers once their targets are in place.
#include "../memory/hooks.hpp"
#include "../memory/survey.hpp"
#include "plan.hpp"

namespace cxxray::detail {
namespace {

/// A key, on its own until it is moved into its set or map.
class LooseKey {
public:
    explicit LooseKey(const Type& type) : type_(&type), address_(make_local(type)) {}
    ~LooseKey() { destroy_local(*type_, address_); }
    LooseKey(const LooseKey&) = delete;
    LooseKey& operator=(const LooseKey&) = delete;

    void* address() const { return address_; }

private:
    const Type* type_;
    void* address_;
};

std::shared_ptr<void> share_new_object(const Type& type, void* object) {
    if (const auto share = type.internals.class_operations.share) {
        return share(object);
    }
    return {object, [type = &type](void* last) { delete_from_heap(*type, last); }};
}

Ref child_at(const Children& children, const Ref& parent, std::uint32_t index) {
    if (index == itself) {
        return parent;
    }
    // Two names for one container can disagree on its size, which checking does not see.
    return index < children.size() ? children[index] : Ref();
}

} // namespace

class Applier {
public:
    explicit Applier(Plan& plan) : plan_(&plan), allocations_(plan.allocations_) {}

    void run() {
        plan_->undo_.clear();
        take_ownership();
        plan_->is_applied_ = true;
        for (Root& root : plan_->roots_) {
            if (root.is_reached) {
                write(root.edit, root.allocation.ref());
            }
        }
        finish_links();
        rewrite_statics();
        for (const void* text : plan_->replaced_strings_) {
            std::free(const_cast<void*>(text));
        }
        update_manager();
        HookRunner hooks(Moment::after_restore);
        for (std::size_t index = hooks.has_any() ? plan_->roots_.size() : 0; index > 0; --index) {
            const Root* root = &plan_->roots_[index - 1];
            if (root->is_reached && (root->is_declared || Plan::has_changes(root->edit))) {
                hooks.run(root->allocation.ref());
            }
        }
    }

private:
    friend void write_alone(Plan& plan, Edit& edit, const Ref& value);
    friend void assign_alone(Plan& plan, const Assignment& assignment, const Ref& value);
    friend void* insert_alone(Plan& plan, const Ref& map, Key key);

    struct PendingLink {
        const Link* link = nullptr;
        void* pointer = nullptr;
    };

    void take_ownership() {
        for (Root& root : plan_->roots_) {
            const Entry* known = root.is_created ? nullptr : allocations_->containing(root.allocation.address);
            root.is_from_file = root.is_created || (known != nullptr && known->is_from_file);
            const bool is_shared = root.ownership == PointerKind::shared || root.ownership == PointerKind::weak;
            if (std::exchange(root.is_created, false) && is_shared) {
                root.owner = share_new_object(*root.allocation.type, root.allocation.address);
            }
        }
    }

    void write(Edit& edit, const Ref& value) {
        if (value.type().kind == Kind::adapted) {
            if (Plan::has_changes(edit)) {
                change_plain(value, [&](const Ref& plain) { write(edit, plain); });
            }
            return;
        }
        if (edit.is_cleared()) {
            clear(value, edit.clearing);
        }
        if (is_keyed(*edit.type) && edit.shape) {
            edit.is_postponed = has_pointer_keys(*edit.type);
            if (edit.is_postponed) {
                // Its old keys may lead to objects that the restore destroys.
                edit.type->internals.container.resize(value.address(), 0);
                postponed_.emplace_back(&edit, value);
                has_postponed_ = true;
            } else {
                rebuild(edit, value);
            }
            return;
        }
        reshape(edit, value);
        if (edit.assignments.empty() && edit.children.empty()) {
            return;
        }
        const Children children(value);
        const std::size_t stride = is_number_run(*edit.type) ? edit.type->element->size : 0;
        char* const first = stride > 0 && children.size() > 0 ? static_cast<char*>(children[0].address()) : nullptr;
        for (const Assignment& assignment : edit.assignments) {
            if (first != nullptr && assignment.index < children.size() && assignment.form == Assignment::Form::number) {
                update_bytes(first + (assignment.index * stride), assignment.value.bytes.data(), stride);
            } else if (const Ref target = child_at(children, value, assignment.index)) {
                assign(assignment, assignment.part == 0 ? target : RefAccess::field(target, 1), &edit);
            }
        }
        for (const auto& [index, child] : edit.children) {
            if (const Ref target = child->will_exist ? child_at(children, value, index) : Ref()) {
                write(*child, target);
            }
        }
        restore_heap_order(value);
    }

    static void reshape(const Edit& edit, const Ref& value) {
        const Internals& internals = edit.type->internals;
        if (edit.shape && edit.type->kind == Kind::variant) {
            if (internals.variant.index(value.address()) != *edit.shape) {
                internals.variant.select(value.address(), *edit.shape);
            }
        } else if (edit.shape) {
            if (edit.kept < std::min<std::size_t>(*edit.shape, value.size())) {
                internals.container.resize(value.address(), edit.kept);
            }
            internals.container.resize(value.address(), *edit.shape);
        } else if (!internals.tagged_members.empty()) {
            const std::vector<bool> selected = selected_members(value);
            for (const Assignment& assignment : edit.assignments) {
                const auto is_its_tag = [&](const TaggedMember& tagged) {
                    return tagged.tag_field == assignment.index;
                };
                if (std::any_of(internals.tagged_members.begin(), internals.tagged_members.end(), is_its_tag)) {
                    RefAccess::store(RefAccess::field(value, assignment.index), assignment.value);
                }
            }
            switch_members(value, selected);
        }
    }

    void assign(const Assignment& assignment, const Ref& target, Edit* holder) {
        if (target.type().kind == Kind::adapted) {
            change_plain(target, [&](const Ref& plain) { assign(assignment, plain, holder); });
            return;
        }
        switch (assignment.form) {
        case Assignment::Form::number: RefAccess::store(target, assignment.value); break;
        case Assignment::Form::link: pending_.push_back({&plan_->link_of(assignment), target.address()}); break;
        case Assignment::Form::packed: unpack(assignment, target); break;
        case Assignment::Form::bytes:
            plan_->string_of(assignment).copy(static_cast<char*>(target.address()), target.type().size);
            break;
        case Assignment::Form::string: assign_string(assignment, target, holder); break;
        }
    }

    void unpack(const Assignment& assignment, const Ref& value) {
        const auto [run, count] = assignment.value.as<Packed>();
        const char* bytes = plan_->text_.data() + assignment.position;
        if (count == 0) {
            run->unpack(bytes, value.address());
            return;
        }
        const Children elements = RefAccess::stored(value);
        // A migration may have made it shorter.
        const std::size_t size = std::min<std::size_t>(count, elements.size());
        const Type& type = value.type();
        if (size > 0 && (type.kind == Kind::array || type.internals.container.data != nullptr)) {
            run->unpack(bytes, elements[0].address(), size, type.element->size);
            return;
        }
        for (std::size_t index = 0; index < size; ++index) {
            bytes = run->unpack(bytes, elements[index].address());
        }
    }

    void assign_string(const Assignment& assignment, const Ref& target, Edit* holder) {
        const std::string& text = plan_->string_of(assignment);
        if (target.type().kind == Kind::string) {
            object_at<std::string>(target.address()) = text;
        } else if (const auto unchanged = plan_->unchanged_strings_.find(assignment.value.as<std::size_t>());
                   unchanged == plan_->unchanged_strings_.end() || unchanged->second != pointer_value(target)) {
            set_raw_pointer(target, copy_for(target, text, {holder, assignment.index}));
        }
    }

    /// A copy that the pointer's class can free, or else one that the manager owns.
    const char* copy_for(const Ref& pointer, const std::string& text, Spot spot) {
        char* copy = nullptr;
        switch (allocator_of(pointer.member())) {
        case Allocator::c_library: copy = static_cast<char*>(std::malloc(text.size() + 1)); break;
        case Allocator::single_new:
        case Allocator::array_new: copy = new char[text.size() + 1]; break;
        case Allocator::unowned:
        case Allocator::unknown:
            return allocations_->keep(text, pointer.type().internals.points_to_const ? "" : Plan::path_of(spot));
        }
        if (copy == nullptr) {
            throw std::bad_alloc();
        }
        return static_cast<const char*>(std::memcpy(copy, text.c_str(), text.size() + 1));
    }

    /// Refills a set or map. An entry of a map keeps its place in memory if its key stays.
    void rebuild(Edit& edit, const Ref& value) {
        const Type& type = *edit.type;
        const ContainerOperations& operations = type.internals.container;
        const bool keeps_entries = type.kind == Kind::map && !operations.allows_equal_keys && value.size() > 0;
        if (!keeps_entries) {
            operations.resize(value.address(), 0);
        }
        const auto iteration = plan_->iterations_.find(&edit);
        const bool is_ordered = iteration != plan_->iterations_.end() && operations.reinsert != nullptr;
        const bool needs_elements = keeps_entries || is_ordered || edit.is_pointed_into || !edit.children.empty();
        std::vector<void*> elements;
        elements.reserve(needs_elements ? edit.final_shape : 0);
        auto row = edit.assignments.begin();
        for (std::uint32_t index = 0; index < edit.final_shape; ++index) {
            void* element = plan_->is_dropped(edit, index) ? nullptr : insert(type, value, key_of(edit, index));
            for (; row != edit.assignments.end() && row->index == index; ++row) {
                if (row->part == mapped_part && element != nullptr) {
                    assign(*row, RefAccess::field(Ref(*type.element, element), 1), &edit);
                }
            }
            if (needs_elements) {
                elements.push_back(element);
            }
        }
        if (keeps_entries) {
            std::vector<void*> sorted = elements;
            std::sort(sorted.begin(), sorted.end(), std::less<>());
            operations.retain(value.address(), sorted);
        }
        if (is_ordered) {
            // These are done with, and would otherwise add to the peak.
            edit.assignments = std::vector<Assignment>();
            restore_iteration(value, elements, iteration->second);
        }
        edit.is_postponed = false;
        Children entries = RefAccess::with_elements(value, std::move(elements));
        for (const auto& [index, entry] : edit.children) {
            if (type.kind == Kind::map && entry->will_exist) {
                write_mapped(*entry, RefAccess::field(entries[index], 1));
            }
        }
        if (edit.is_pointed_into) {
            children_.insert_or_assign(&edit, std::move(entries));
        }
    }

    void* insert(const Type& type, const Ref& container, Key given) {
        if (given.value != nullptr && given.value->form == Assignment::Form::number) {
            alignas(16) Scalar number = given.value->value;
            return type.internals.container.insert(container.address(), number.bytes.data());
        }
        const LooseKey key(key_type(type));
        if (given.value != nullptr) {
            assign(*given.value, Ref(key_type(type), key.address()), nullptr);
        } else if (given.edit != nullptr) {
            auto earlier_links = std::exchange(pending_, {});
            auto earlier_containers = std::exchange(postponed_, {});
            write(*given.edit, Ref(key_type(type), key.address()));
            finish_links();
            pending_ = std::move(earlier_links);
            postponed_ = std::move(earlier_containers);
        }
        return type.internals.container.insert(container.address(), key.address());
    }

    void write_mapped(Edit& entry, const Ref& mapped) {
        for (const Assignment& assignment : entry.assignments) {
            if (assignment.index == 1) {
                assign(assignment, mapped, &entry);
            }
        }
        if (Edit* edit = entry.children.find(1)) {
            write(*edit, mapped);
        }
    }

    /// A comparator may follow any pointer from a key, so all that can be set is set before each round.
    void finish_links() {
        for (set_ready_links(); !postponed_.empty(); set_ready_links()) {
            for (const auto& [edit, value] : std::exchange(postponed_, {})) {
                rebuild(*edit, value);
            }
        }
    }

    static bool is_ready(const Edit* edit) {
        return edit == nullptr || (!edit->is_postponed && is_ready(edit->parent));
    }

    void set_ready_links() {
        std::vector<PendingLink> waiting;
        for (const PendingLink& pending : pending_) {
            if (const std::size_t ahead = static_cast<std::size_t>(&pending - pending_.data()) + lookahead;
                ahead < pending_.size()) {
                prefetch(pending_[ahead].link->target.edit);
            }
            if (!has_postponed_ || is_ready(pending.link->target.edit)) {
                set_link(*pending.link, Ref(*pending.link->type, pending.pointer));
            } else {
                waiting.push_back(pending);
            }
        }
        pending_ = std::move(waiting);
    }

    /// Where a value is, now that everything around it has its final size.
    Ref value_at(Spot spot) {
        spot = Plan::as_child(spot);
        if (spot.index == itself) {
            return spot.edit->root->allocation.ref();
        }
        if (spot.edit->type->kind == Kind::record) {
            const Ref record = value_at({spot.edit});
            return record ? RefAccess::field(record, spot.index) : Ref();
        }
        const Children* children = children_of(*spot.edit);
        return children == nullptr ? Ref() : child_at(*children, {}, spot.index);
    }

    const Children* children_of(Edit& edit) {
        if (const auto known = children_.find(&edit); known != children_.end()) {
            return &known->second;
        }
        const Ref value = value_at({&edit});
        return value ? &children_.emplace(&edit, Children(value)).first->second : nullptr;
    }

    void* target_address(const Link& link) {
        Edit* edit = link.target.edit;
        if (edit == nullptr || link.offset) {
            return edit == nullptr ? nullptr : plan_->addresses_[&link];
        }
        if (link.number != itself) {
            return edit->root->allocation.address;
        }
        if (link.character) {
            const Ref string = value_at(link.target);
            auto* const text = string ? &object_at<std::string>(string.address()) : nullptr;
            return text == nullptr ? nullptr : text->data() + std::min<std::size_t>(*link.character, text->size());
        }
        const Type& type = *edit->type;
        if (type.kind != Kind::variant && link.target.index != itself && link.target.index == edit->final_shape) {
            const Ref container = value_at({edit});
            const auto data = type.internals.container.data;
            auto* first =
                static_cast<char*>(container && data != nullptr ? data(container.address()) : container.address());
            return first == nullptr ? nullptr : first + (container.size() * type.element->size);
        }
        const Ref target = value_at(link.target);
        return target ? target.type().subobject_address(target.address(), link.subobject) : nullptr;
    }

    void set_link(const Link& link, const Ref& pointer) {
        const Type& type = pointer.type();
        if (type.kind == Kind::iterator) {
            const Ref container = link.target.edit == nullptr ? Ref() : value_at({link.target.edit});
            type.internals.iterator.assign(pointer.address(), container ? iterator_at(link.target) : "",
                                           container.address());
        } else if (is_smart_pointer(type)) {
            const bool is_null = link.target.edit == nullptr;
            type.internals.smart_pointer.reset(pointer.address(), target_address(link),
                                               is_null ? nullptr : link.target.edit->root->owner);
        } else {
            set_raw_pointer(pointer, target_address(link));
        }
    }

    std::string iterator_at(Spot spot) {
        const auto [entry, is_new] = iterators_.try_emplace(spot.edit);
        std::unordered_map<const void*, std::string>& by_element = entry->second;
        const Ref container = value_at({spot.edit});
        if (is_new && container) {
            std::vector<std::string> iterators;
            container.type().internals.container.iterators(container.address(), iterators);
            const Children stored = RefAccess::stored(container);
            for (std::size_t index = 0; index < iterators.size(); ++index) {
                by_element[index < stored.size() ? stored[index].address() : nullptr] = std::move(iterators[index]);
            }
        }
        return by_element[value_at(spot).address()];
    }

    /// Constructors and destructors that ran since may have counted in a static.
    void rewrite_statics() {
        for (const auto& [key, known] : plan_->existing_) {
            if (const Root& root = *known; root.allocation.storage == Storage::static_member &&
                                           is_number(unwrap(*root.allocation.type)) && !root.edit.assignments.empty()) {
                RefAccess::store(root.allocation.ref(), root.edit.assignments.back().value);
            }
        }
    }

    void update_manager() {
        const std::size_t stale_count = plan_->declares_locals_ ? allocations_->stale_count() : 0;
        const std::vector<const Entry*> old_unnamed =
            plan_->declares_locals_ ? allocations_->unnamed(Storage::local) : std::vector<const Entry*>();
        const std::vector<const Entry*> old_heap = allocations_->heap_objects();
        for (const Entry* entry : old_heap) {
            if (entry->type != nullptr && entry->is_owned) {
                allocations_->remove(*entry);
            }
        }
        for (Root& root : plan_->roots_) {
            if (root.is_declared && root.is_reached) {
                add_to_manager(root, !old_heap.empty());
            }
        }
        if (!old_unnamed.empty()) {
            retire_unreached(old_unnamed);
        }
        if (stale_count > 0) {
            destroy_stale(stale_count);
        }
    }

    /// The locals that an earlier restore replaced go now, unless a pointer might still lead to one.
    void destroy_stale(std::size_t count) {
        Survey survey(*allocations_);
        survey.search_all();
        if (survey.has_stray_pointer()) {
            return;
        }
        std::unordered_set<const void*> reached;
        for (const Allocation* object : survey.objects()) {
            reached.insert(object->address);
        }
        // Their destructors may delete these.
        for (const Entry* entry : allocations_->heap_objects()) {
            if (entry->type != nullptr && reached.count(entry->address) == 0) {
                allocations_->remove(*entry);
            }
        }
        allocations_->destroy_stale(count);
    }

    void add_to_manager(Root& root, bool has_adopted) {
        Allocation allocation = root.allocation;
        if (allocation.storage == Storage::heap) {
            allocation.name.clear();
            if (root.ownership == PointerKind::raw || has_adopted) {
                allocations_->insert(std::move(allocation), root.ownership != PointerKind::raw, root.is_from_file);
            }
            if (root.ownership == PointerKind::weak && root.owner.use_count() == 1) {
                allocations_->keep(root.owner);
            }
            return;
        }
        if (const Entry* old = allocations_->find(allocation.name)) {
            if (is_unnamed(old->name)) {
                allocations_->drop_name(*old);
            } else {
                allocations_->retire(*old);
            }
        }
        allocations_->insert(std::move(allocation), false, true);
    }

    /// No name says which of the old unnamed locals the checkpoint replaced: those that nothing leads to now.
    void retire_unreached(const std::vector<const Entry*>& old_unnamed) {
        std::map<std::uint64_t, const Entry*> unreached;
        for (const Entry* entry : old_unnamed) {
            unreached[entry->serial] = entry;
        }
        std::vector<const Allocation*> roots;
        for (const auto& [serial, entry] : allocations_->by_age()) {
            if (unreached.count(serial) == 0) {
                roots.push_back(&entry);
            }
        }
        Survey survey(*allocations_);
        survey.search(roots);
        for (const Allocation* object : survey.objects()) {
            if (object->storage == Storage::local) {
                unreached.erase(object->serial);
            }
        }
        for (const auto& [serial, entry] : unreached) {
            allocations_->retire(*entry);
        }
    }

    Plan* plan_;
    Allocations* allocations_;
    bool has_postponed_ = false;
    std::vector<PendingLink> pending_;
    std::vector<std::pair<Edit*, Ref>> postponed_;
    std::unordered_map<const Edit*, Children> children_;
    std::unordered_map<const Edit*, std::unordered_map<const void*, std::string>> iterators_;
};

void Plan::apply() { Applier(*this).run(); }

void write_alone(Plan& plan, Edit& edit, const Ref& value) { Applier(plan).write(edit, value); }

void assign_alone(Plan& plan, const Assignment& assignment, const Ref& value) {
    Applier(plan).assign(assignment, value, nullptr);
}

void* insert_alone(Plan& plan, const Ref& map, Key key) { return Applier(plan).insert(map.type(), map, key); }

} // namespace cxxray::detail
