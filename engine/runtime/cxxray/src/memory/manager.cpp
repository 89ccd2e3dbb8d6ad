// The manager's allocations and lookups.
#include "../compat/trick_calls.hpp"
#include "../text/scanner.hpp"
#include "survey.hpp"

namespace cxxray {
namespace detail {

const Member* find_static(const Dictionary& dictionary, std::string_view name) {
    const std::size_t separator = name.rfind("::");
    const Type* owner =
        separator == std::string_view::npos ? nullptr : dictionary.find_named(name.substr(0, separator));
    return owner == nullptr ? exported_variable(name) : owner->find_static(name.substr(separator + 2));
}

namespace {

void require_managed(const Allocations& allocations, const Allocation& allocation) {
    if (!allocations.holds(allocation)) {
        throw Error("the allocation does not belong to this manager", allocation.name);
    }
}

Ref find_path_root(const Manager& manager, std::string_view name) {
    if (const Allocation* allocation = manager.find(name)) {
        return allocation->ref();
    }
    if (const Member* member = find_static(manager.dictionary(), name)) {
        return RefAccess::static_member(*member);
    }
    throw Error("nothing is named " + excerpt(name));
}

} // namespace
} // namespace detail

Ref Allocation::ref() const {
    return member == nullptr ? Ref(*type, address) : detail::RefAccess::static_member(*member, address);
}

Manager::Manager(const Dictionary& dictionary)
    : dictionary_(&dictionary), allocations_(std::make_unique<detail::Allocations>()) {
    serve_trick_calls();
}

Manager::~Manager() {
    allocations_->destroy_locals();
    detail::withdraw_from_trick_calls(*this);
}

const Allocation& Manager::declare(std::string_view declaration, void* existing) {
    const Declaration parsed = dictionary_->parse(declaration);
    return declare(*parsed.type, parsed.name, existing);
}

const Allocation& Manager::declare(const Type& type, std::string_view name, void* existing) {
    detail::check_name(name);
    if (find(name) != nullptr) {
        throw Error("the name " + detail::excerpt(name) + " is taken");
    }
    if (type.size == 0) {
        throw Error("a value of type " + type.name() +
                        " cannot be managed; export the type, and include its io_ header",
                    std::string(name));
    }
    void* address = existing != nullptr ? existing : detail::make_local(type);
    return allocations_->insert(
        {std::string(name), &type, address, existing != nullptr ? Storage::external : Storage::local});
}

const Allocation& Manager::add(std::string_view name, const Type& type, void* address) {
    const Ref complete = type.is_polymorphic ? Ref(type, address).most_derived() : Ref();
    return complete ? declare(complete.type(), name, complete.address()) : declare(type, name, address);
}

std::size_t Manager::adopt_reachable(const Allocation& root) {
    detail::require_managed(*allocations_, root);
    if (root.storage == Storage::heap) {
        throw Error("the root of an adoption must be a local or an extern");
    }
    detail::AddressMap map(*allocations_, nullptr);
    map.adopt_from(map.object_of(root));
    const std::vector<const detail::Object*> objects = map.heap_objects();
    std::set<std::pair<const void*, const Type*>> from_files;
    for (const detail::Entry* old : allocations_->heap_objects()) {
        if (old->type == nullptr) {
            continue;
        }
        if (old->is_from_file) {
            from_files.emplace(old->address, old->type);
        }
        allocations_->remove(*old);
    }
    for (const detail::Object* object : objects) {
        const Allocation& allocation = object->allocation;
        allocations_->insert(allocation, object->is_owned,
                             from_files.count({allocation.address, allocation.type}) != 0);
    }
    return objects.size();
}

void Manager::resize(const Allocation& allocation, std::size_t length) {
    detail::require_managed(*allocations_, allocation);
    const Type& old_type = *allocation.type;
    if (allocation.storage != Storage::local || !detail::is_c_array(old_type) || length == 0) {
        throw Error("only a local array can be resized, and not to nothing", allocation.name);
    }
    const Type& element = *old_type.element;
    const Type& type = array_of(element, length);
    auto* const from = static_cast<char*>(allocation.address);
    auto* const to = static_cast<char*>(detail::make_local(type));
    for (std::size_t index = 0; index < std::min(length, old_type.length); ++index) {
        detail::transfer(element, from + (index * element.size), to + (index * element.size));
    }
    allocations_->move(allocation, type, to);
    detail::destroy_local(old_type, from);
}

void Manager::clear(const Allocation& allocation) {
    detail::require_managed(*allocations_, allocation);
    detail::clear(allocation.ref());
}

void Manager::clear_all() {
    for (const auto& [serial, entry] : allocations_->by_age()) {
        detail::clear(entry.ref());
    }
}

void Manager::erase(const Allocation& allocation) {
    detail::require_managed(*allocations_, allocation);
    const Allocation removed = allocations_->remove(allocation);
    if (removed.storage == Storage::local) {
        detail::destroy_local(*removed.type, removed.address);
    }
}

const Allocation* Manager::find(std::string_view name) const { return allocations_->find(name); }

const Allocation* Manager::containing(const volatile void* address) const { return allocations_->containing(address); }

std::vector<const Allocation*> Manager::allocations() const {
    const std::vector<const detail::Entry*> heap = allocations_->heap_objects();
    std::vector<const Allocation*> all(heap.begin(), heap.end());
    for (const auto& [serial, entry] : allocations_->by_age()) {
        all.push_back(&entry);
    }
    std::sort(all.begin(), all.end(),
              [](const Allocation* left, const Allocation* right) { return left->serial < right->serial; });
    return all;
}

Ref Manager::ref(std::string_view path) const {
    detail::Scanner scanner(path);
    try {
        scanner.take('&');
        const Ref value = detail::follow_steps(detail::find_path_root(*this, scanner.name()), scanner, this);
        if (!scanner.at_end()) {
            scanner.fail_expecting("'.', '->' or '['");
        }
        return value;
    } catch (const Error& error) {
        throw Error(error.cause(), std::string(path));
    }
}

std::optional<std::string> Manager::path_of(const volatile void* address, const Type& type) const {
    const detail::Match match = type.kind == Kind::opaque ? detail::Match::innermost : detail::Match::exact;
    const detail::Query query{detail::unqualified(address), &detail::unwrap(type), match};
    if (const Allocation* allocation = containing(address);
        allocation != nullptr && !detail::is_unnamed(allocation->name)) {
        std::string path = allocation->name;
        return detail::find_inside(allocation->ref(), query, &path) ? std::optional(path) : std::nullopt;
    }
    // Elements of containers, and objects with no name, take a walk over everything.
    detail::Survey survey(*allocations_);
    survey.search_all();
    return survey.path_of(query);
}

Ref Manager::most_derived(const Ref& object) const {
    if (const Ref complete = object.type().is_polymorphic ? detail::complete_object(object) : Ref()) {
        return complete;
    }
    const detail::Query query{object.address(), &object.type()};
    if (const Allocation* allocation = containing(object.address())) {
        const auto found = detail::find_inside(allocation->ref(), query, nullptr);
        return found ? found->value : object;
    }
    const auto location = detail::AddressMap(*allocations_, nullptr).locate(query, nullptr);
    return location ? location->found.value : object;
}

void Manager::set_adopts_from_stack(bool adopts) { allocations_->adopts_from_stack = adopts; }

void Manager::set_saves_variables(bool saves) { allocations_->saves_variables = saves; }

Audit Manager::audit() const {
    detail::Survey survey(*allocations_);
    std::vector<std::string> assumed = survey.search_for_assumptions();
    return {survey.problems(), std::move(assumed)};
}

} // namespace cxxray
