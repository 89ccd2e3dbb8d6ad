// The program's list of exports, and the calls that their tables make.
#include "../../registration.hpp"

#include "descriptors.hpp"

#include <cstdlib>
#include <mutex>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace cxxray {
namespace detail {
namespace {

struct Exports {
    std::mutex mutex;
    std::atomic<bool> is_loaded{true};
    std::set<std::string_view> ids;
    std::vector<void (*)()> waiting;
    std::vector<std::pair<std::string_view, const Type*>> names;
    std::vector<const Member*> statics;
    std::deque<Member> variables;
    std::vector<Unsaved> unsaved_variables;
    /// The polymorphic classes by their readable names, which is filled on first use, and by `std::type_info`.
    std::map<std::string, const Type*> classes;
    std::unordered_map<const void*, const Type*> dynamic_types;
    std::deque<std::max_align_t> constants;
};

Exports& exports() {
    static auto* const list = new Exports;
    return *list;
}

std::string readable_name(const char* name) {
#if __has_include(<cxxabi.h>)
    const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                           std::free);
    return squeeze(demangled != nullptr ? demangled.get() : name);
#else
    return squeeze(name);
#endif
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

std::uint64_t get_placed_bits(const void* record, std::size_t bit_offset, unsigned width) {
    const auto* bytes = static_cast<const unsigned char*>(record);
    std::uint64_t value = 0;
    for (unsigned bit = 0; bit < width; ++bit) {
        const std::size_t position = bit_offset + bit;
        value |= std::uint64_t{(bytes[position / 8] >> (position % 8)) & 1U} << bit;
    }
    return value;
}

void set_placed_bits(void* record, std::size_t bit_offset, unsigned width, std::uint64_t value) {
    auto* bytes = static_cast<unsigned char*>(record);
    for (unsigned bit = 0; bit < width; ++bit) {
        const std::size_t position = bit_offset + bit;
        const unsigned others = bytes[position / 8] & ~(1U << (position % 8));
        bytes[position / 8] = static_cast<unsigned char>(others | (((value >> bit) & 1U) << (position % 8)));
    }
}

#if !defined(_WIN32) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
/// Flags such as -mms-bitfields and -fpack-struct change its size or alignment.
struct UsualBitFields {
    unsigned char narrow : 3;
    unsigned wide : 9;
};
constexpr bool can_place_bit_fields =
    sizeof(UsualBitFields) == sizeof(unsigned) && alignof(UsualBitFields) == alignof(unsigned);
#else
constexpr bool can_place_bit_fields = false;
#endif

} // namespace

const Type& shared_descriptor(const char* name, const Type& (*make)()) {
    struct Shared {
        std::mutex mutex;
        std::unordered_map<std::string, const Type*> types;
    };
    static auto* const shared = new Shared;
    // Types with no linkage may share a name.
    const std::string readable = readable_name(name);
    for (const char* mark : {"anonymous", ")::", "$_", "._", "lambda", "_GLOBAL__N"}) {
        if (readable.find(mark) != std::string::npos) {
            return make();
        }
    }
    std::unique_lock lock(shared->mutex);
    if (const auto known = shared->types.find(name); known != shared->types.end()) {
        return *known->second;
    }
    lock.unlock();
    const Type& type = make();
    lock.lock();
    return *shared->types.try_emplace(name, &type).first->second;
}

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
    return exports().names;
}

std::vector<const Member*> exported_statics() {
    load_exports();
    return exports().statics;
}

const Member* exported_variable(std::string_view name) {
    load_exports();
    const std::string wanted = "::" + squeeze(name);
    for (const Member& variable : exports().variables) {
        if (variable.static_address != nullptr && variable.name == wanted) {
            return &variable;
        }
    }
    return nullptr;
}

const std::vector<Unsaved>& unsaved_variables() {
    load_exports();
    return exports().unsaved_variables;
}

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

Export::Export(std::string_view id, void (*tables)()) {
    detail::Exports& list = detail::exports();
    if (const std::lock_guard lock(list.mutex); list.ids.insert(id).second) {
        list.waiting.push_back(tables);
        list.is_loaded = false;
    }
    detail::update_exported_dictionary();
}

void alias(std::string_view name, const Type& type) { detail::exports().names.emplace_back(name, &type); }

void enumeration(Type& type, const Type& underlying, std::string_view name, std::string_view description,
                 std::initializer_list<Enumerator> enumerators) {
    if (type.kind != Kind::opaque) {
        return;
    }
    type.kind = Kind::enumeration;
    type.size = underlying.size;
    type.alignment = underlying.alignment;
    type.is_signed = underlying.is_signed;
    type.description = description;
    type.enumerators = enumerators;
    type.internals = underlying.internals;
    type.internals.spelling.stem = name;
    alias(name, type);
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
    alias(name, type);
    return true;
}

void add_function(Type& pointer, std::string_view name, void (*function)()) {
    if (auto& functions = pointer.internals.adaptation.functions; functions && function != nullptr) {
        functions->emplace_back(name, function);
    }
}

MemberTable variable(std::string_view name, detail::TemplateArgument declared, void* address, bool is_state) {
    Member& member = detail::exports().variables.emplace_back();
    member.name = name;
    member.type = declared.type;
    member.is_const = declared.is_const;
    member.static_address = address;
    member.placement.is_state = is_state;
    return MemberTable(member);
}

void unsaved_variable(detail::Unsaved unsaved, bool (*is_vacant)(const void*), const volatile void* address) {
    unsaved.is_vacant = is_vacant;
    unsaved.offset = reinterpret_cast<std::uintptr_t>(address);
    if (is_vacant == nullptr || address != nullptr) {
        detail::exports().unsaved_variables.push_back(unsaved);
    }
}

std::size_t BitCursor::place(std::size_t unit_bits, std::size_t alignment_bits, unsigned width, bool is_packed) {
    const bool would_straddle = (next_bit_ % alignment_bits) + width > unit_bits;
    if (width == 0 || (would_straddle && !is_packed)) {
        next_bit_ = (next_bit_ + alignment_bits - 1) / alignment_bits * alignment_bits;
    }
    return std::exchange(next_bit_, next_bit_ + width);
}

RecordTable::RecordTable(Type& type, std::string_view name) : type_(&type) { type.internals.spelling.stem = name; }

void RecordTable::description(std::string_view description) { type_->description = description; }

void RecordTable::saved_as_bytes() { type_->internals.is_saved_as_bytes = true; }

void RecordTable::omits_state() { type_->internals.has_omitted_state = true; }

void RecordTable::unsaved(detail::Unsaved unsaved, bool (*is_vacant)(const void*), std::size_t offset) {
    unsaved.is_vacant = is_vacant;
    unsaved.offset = offset;
    type_->internals.unsaved.push_back(unsaved);
}

void RecordTable::has_no_other_members(bool takes_more_initializers) {
    type_->internals.lists_every_member = true;
    type_->internals.outdated_part = takes_more_initializers ? type_ : nullptr;
}

void RecordTable::methods(std::initializer_list<Method> methods) { type_->methods = methods; }

void RecordTable::add_base(const Base& base) { type_->bases.push_back(base); }

Member& RecordTable::add(std::string_view name, detail::TemplateArgument declared) {
    Member& member = type_->members.emplace_back();
    member.name = name;
    member.type = declared.type;
    member.owner = type_;
    member.is_const = declared.is_const;
    return member;
}

MemberTable RecordTable::field(std::string_view name, detail::TemplateArgument declared, std::size_t offset) {
    Member& member = add(name, declared);
    member.offset = offset;
    return MemberTable(member);
}

MemberTable RecordTable::bit_field(std::string_view name, detail::TemplateArgument declared, unsigned width,
                                   detail::BitAccess access) {
    Member& member = add(name, declared);
    member.bit_width = width;
    member.placement.bits = access;
    return MemberTable(member);
}

MemberTable RecordTable::bit_field(std::string_view name, detail::TemplateArgument declared, unsigned width,
                                   std::size_t bit_offset) {
    if constexpr (!detail::can_place_bit_fields) {
        // An opaque member fails the checkpoint with its path, where a guess could corrupt its neighbours.
        return field(name, detail::argument<void>(), 0);
    }
    const MemberTable table = bit_field(name, declared, width, {detail::get_placed_bits, detail::set_placed_bits});
    type_->members.back().placement.bit_offset = bit_offset;
    return table;
}

MemberTable RecordTable::static_member(std::string_view name, detail::TemplateArgument declared, void* address) {
    Member& member = add(name, declared);
    member.static_address = address;
    return MemberTable(member);
}

MemberTable RecordTable::constant(std::string_view name, detail::TemplateArgument declared, const void* value,
                                  std::size_t size) {
    void* copy = &detail::exports().constants.emplace_back();
    std::memcpy(copy, value, size);
    return static_member(name, declared, copy);
}

MemberTable& MemberTable::access(Access access) {
    member_->access = access;
    return *this;
}

MemberTable& MemberTable::units(std::string_view units) {
    member_->annotations.units = units;
    return *this;
}

MemberTable& MemberTable::description(std::string_view description) {
    member_->annotations.description = description;
    return *this;
}

MemberTable& MemberTable::length(std::string_view expression) {
    member_->annotations.length = expression;
    return *this;
}

MemberTable& MemberTable::tag(std::string_view sibling) {
    member_->annotations.tag = sibling;
    return *this;
}

MemberTable& MemberTable::io(unsigned bits) {
    member_->annotations.io = {(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0, (bits & 8U) != 0};
    return *this;
}

MemberTable& MemberTable::hidden() {
    member_->annotations.is_hidden = true;
    return *this;
}

MemberTable& MemberTable::read_only() {
    member_->annotations.is_read_only = true;
    return *this;
}

MemberTable& MemberTable::allocator(detail::Allocator allocator) {
    member_->placement.allocator = allocator;
    return *this;
}

MemberTable& MemberTable::seems_array(std::string_view sign, std::string_view count) {
    member_->placement.array_sign = sign;
    member_->placement.count = count;
    return *this;
}

MemberTable& MemberTable::overlapping() {
    member_->placement.overlaps = true;
    return *this;
}

MemberTable& MemberTable::alternative(std::size_t position, std::string_view selector) {
    member_->placement.alternative = position;
    member_->placement.selector = selector;
    return *this;
}

} // namespace registration
} // namespace cxxray
