// The program's list of exports, with the names and variables that they bring.
#include "../../registration.hpp"

#include "descriptors.hpp"

#include <mutex>

namespace cxxray {
namespace detail {
namespace {

struct Exports {
    std::mutex mutex;
    std::atomic<bool> is_loaded{true};
    std::set<std::tuple<std::string_view, int, int>> ids;
    std::vector<void (*)()> waiting;
    std::vector<std::pair<std::string_view, const Type*>> names;
    std::vector<const Member*> statics;
    std::deque<Member> variables;
    std::vector<Unsaved> unsaved_variables;
    /// The polymorphic classes by their readable names, which is filled on first use, and by `std::type_info`.
    std::map<std::string, const Type*> classes;
    std::unordered_map<const void*, const Type*> dynamic_types;
};

Exports& exports() {
    static auto* const list = new Exports;
    return *list;
}

void index_polymorphic_classes(Exports& list) {
    for (const auto& [name, type] : list.names) {
        if (const char* wrapped_name = type->internals.class_operations.wrapped_name) {
            const std::string wrapped = readable_name(wrapped_name);
            const std::size_t start = wrapped.find('<') + 1;
            list.classes.emplace(wrapped.substr(start, wrapped.size() - 1 - start), type);
        }
    }
}

void list_statics(Exports& list) {
    list.statics.clear();
    std::unordered_set<const Type*> seen;
    for (const auto& [name, type] : list.names) {
        if (!seen.insert(type).second) {
            continue;
        }
        for (const Member& member : type->members) {
            // A constant number may be only a copy.
            if (member.static_address != nullptr && !(member.is_const && is_number(*member.type))) {
                list.statics.push_back(&member);
            }
        }
    }
    std::unordered_set<std::string_view> names;
    for (const Member& variable : list.variables) {
        if (variable.static_address != nullptr && names.insert(variable.name).second) {
            list.statics.push_back(&variable);
        }
    }
}

} // namespace

void load_exports() {
    Exports& list = exports();
    if (list.is_loaded) {
        return;
    }
    const std::lock_guard lock(list.mutex);
    if (list.is_loaded) {
        return;
    }
    for (const auto tables : std::exchange(list.waiting, {})) {
        tables();
    }
    refresh_types();
    list_statics(list);
    list.classes.clear();
    list.dynamic_types.clear();
    list.is_loaded = true;
}

std::vector<std::pair<std::string_view, const Type*>> exported_names() {
    load_exports();
    auto names = exports().names;
    for (const auto& [name, type] : exports().names) {
        for (std::string_view rest = type->former_names; !rest.empty(); rest.remove_prefix(rest.find(';') + 1)) {
            names.emplace_back(rest.substr(0, rest.find(';')), type);
        }
    }
    return names;
}

std::vector<const Member*> exported_statics() {
    load_exports();
    return exports().statics;
}

const Member* exported_variable(std::string_view name) {
    load_exports();
    const std::string wanted = "::" + squeeze(name);
    const Member* renamed = nullptr;
    for (const Member& variable : exports().variables) {
        if (variable.static_address != nullptr && variable.name == wanted) {
            return &variable;
        }
        renamed = variable.static_address != nullptr && was_named(variable.annotations.former_names, wanted) ? &variable
                                                                                                             : renamed;
    }
    return renamed;
}

const std::vector<Unsaved>& unsaved_variables() {
    load_exports();
    return exports().unsaved_variables;
}

void add_name(std::string_view name, const Type& type) { exports().names.emplace_back(name, &type); }

Member& add_variable() { return exports().variables.emplace_back(); }

const Type* exported_class(const void* type_info) {
    Exports& list = exports();
    const std::lock_guard lock(list.mutex);
    const auto [entry, is_new] = list.dynamic_types.try_emplace(type_info);
    // A library that was compiled without RTTI has none.
    if (is_new && type_info != nullptr) {
        if (list.classes.empty()) {
            index_polymorphic_classes(list);
        }
        const auto found = list.classes.find(readable_name(static_cast<const std::type_info*>(type_info)->name()));
        entry->second = found == list.classes.end() ? nullptr : found->second;
    }
    return entry->second;
}

} // namespace detail

namespace registration {

Export::Export(std::string_view id, void (*tables)(), int part, int parts) {
    detail::Exports& list = detail::exports();
    if (const std::lock_guard lock(list.mutex); list.ids.emplace(id, part, parts).second) {
        list.waiting.push_back(tables);
        list.is_loaded = false;
    }
    detail::update_exported_dictionary();
}

bool start_adapting(Type& type, std::string_view name) {
    if (type.kind == Kind::adapted) {
        return false;
    }
    // The runtime, or an export that did not have the adapter, may have described it.
    type.element = nullptr;
    type.alternatives.clear();
    type.bases.clear();
    type.members.clear();
    type.subobjects.clear();
    type.fields.clear();
    type.internals = {};
    type.internals.spelling.stem = name;
    Member& whole = type.internals.whole.emplace_back();
    whole.type = whole.owner = &type;
    detail::add_name(name, type);
    return true;
}

void add_function(Type& pointer, std::string_view name, void (*function)()) {
    if (auto& functions = pointer.internals.adaptation.functions; functions && function != nullptr) {
        functions->emplace_back(name, function);
    }
}

void unsaved_variable(detail::Unsaved unsaved, bool (*is_vacant)(const void*), const volatile void* address) {
    unsaved.is_vacant = is_vacant;
    unsaved.offset = reinterpret_cast<std::uintptr_t>(address);
    if (is_vacant == nullptr || address != nullptr) {
        detail::exports().unsaved_variables.push_back(unsaved);
    }
}

} // namespace registration
} // namespace cxxray
