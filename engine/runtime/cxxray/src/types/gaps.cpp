// Finds the members that a class has gained since it was exported, by the room that they take.
#include "descriptors.hpp"

namespace cxxray::detail {

bool has_unexplained_gap(const Type& type) {
    const auto aligned = [](std::size_t size, std::size_t alignment) {
        return (size + alignment - 1) / alignment * alignment;
    };
    std::vector<const Member*> members;
    std::size_t alignment = type.is_polymorphic ? alignof(void*) : 1;
    for (const Member& member : type.members) {
        if (member.type->size == 0) {
            return false;
        }
        if (member.static_address == nullptr) {
            members.push_back(&member);
            alignment = std::max(alignment, member.type->alignment);
        }
    }
    sort_stably(members, [](const Member* left, const Member* right) { return left->offset < right->offset; });

    // The most that can come before the first member. Each ABI orders the bases in its own way.
    const auto is_polymorphic = [](const Base& base) { return base.type->is_polymorphic; };
    const bool adds_vtable = type.is_polymorphic && std::none_of(type.bases.begin(), type.bases.end(), is_polymorphic);
    std::size_t end = adds_vtable ? aligned(sizeof(void*), type.alignment) : 0;
    for (const Base& base : type.bases) {
        end += type.bases.size() == 1 && !adds_vtable ? base.type->size : aligned(base.type->size, type.alignment);
        alignment = std::max(alignment, base.type->alignment);
    }
    for (const Member* member : members) {
        // An empty class is moved on if it would share its address with a base of the same type.
        const bool may_move = member == members.front() && !type.bases.empty() && is_composite(*member->type);
        if (member->offset > aligned(end + (may_move ? 1 : 0), member->type->alignment)) {
            return true;
        }
        end = member->offset + member->type->size;
    }
    return type.size > aligned(std::max<std::size_t>(end, 1), alignment);
}

} // namespace cxxray::detail
