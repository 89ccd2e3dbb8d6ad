#include "hooks.hpp"

#include <mutex>
#include <numeric>

namespace cxxray::detail {
namespace {

struct HookStore {
    std::mutex mutex;
    std::map<Moment, Hooks> hooks;
};

HookStore& hook_store() {
    static auto* const store = new HookStore;
    return *store;
}

} // namespace

void set_hook(Moment moment, const Type& type, std::function<void(void*)> hook) {
    const std::lock_guard lock(hook_store().mutex);
    hook_store().hooks[moment][&type] = std::move(hook);
}

HookRunner::HookRunner(Moment moment) {
    const std::lock_guard lock(hook_store().mutex);
    hooks_ = hook_store().hooks[moment];
}

bool HookRunner::matters(const Type& type) {
    const auto [known, is_new] = matters_.try_emplace(&type, false);
    std::unordered_set<const Type*> seen;
    for (std::vector<const Type*> pending(is_new ? 1 : 0, &type); !pending.empty() && !known->second;) {
        const Type& held = *pending.back();
        pending.pop_back();
        known->second = hooks_.count(&held) != 0;
        if (is_link(held) || !seen.insert(&held).second) {
            continue;
        }
        pending.insert(pending.end(), held.alternatives.begin(), held.alternatives.end());
        pending.insert(pending.end(), held.element == nullptr ? 0 : 1, held.element);
        for (const Base& base : held.bases) {
            pending.push_back(base.type);
        }
        for (const Member& member : held.members) {
            pending.push_back(member.type);
        }
    }
    return known->second;
}

void HookRunner::run(const Ref& value) {
    const Type& type = value.type();
    if (!matters(type) || !is_restored(value.member())) {
        return;
    }
    if (is_composite(type) && !is_bytes(value)) {
        const Children children = RefAccess::stored(value);
        for (std::size_t index = 0; index < children.size(); ++index) {
            const Ref child = children[index];
            if (child && child.address() != nullptr) {
                run(child);
            }
        }
    }
    if (type.subobjects.size() > 1) {
        run_on_bases(value);
    }
    call(type, value.address());
}

/// A class has more subobjects than any of its bases, so this order puts those first.
void HookRunner::run_on_bases(const Ref& value) {
    const std::vector<Subobject>& subobjects = value.type().subobjects;
    std::vector<std::size_t> order(subobjects.size() - 1);
    std::iota(order.begin(), order.end(), std::size_t{1});
    sort_stably(order, [&](std::size_t left, std::size_t right) {
        return subobjects[left].type->subobjects.size() < subobjects[right].type->subobjects.size();
    });
    for (const std::size_t index : order) {
        call(*subobjects[index].type, value.type().subobject_address(value.address(), index));
    }
}

void HookRunner::call(const Type& type, void* object) {
    if (const auto hook = hooks_.find(&type); hook != hooks_.end()) {
        hook->second(object);
    }
}

} // namespace cxxray::detail
