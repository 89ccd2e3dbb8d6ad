// The checks of an image's header and tables, and the end of its objects.
#include "../memory/hooks.hpp"
#include "../text/scanner.hpp"
#include "fixups.hpp"

namespace cxxray::detail::image {
namespace {

std::string printable(std::string_view text) {
    std::string quoted;
    append_quoted(quoted, text.substr(0, 200));
    return quoted.substr(1, quoted.size() - 2);
}

void check_header(const Header& header, std::uint64_t size) {
    if (header.version != version) {
        throw Error("the image has version " + std::to_string(header.version) + ", and this runtime reads version " +
                    std::to_string(version));
    }
    std::string_view target(header.target.data(), header.target.size());
    target = target.substr(0, target.find('\0'));
    if (target != target_name && target != name_in_first_release) {
        throw Error("the image is for " + printable(target) + ", and this program is for " + std::string(target_name) +
                    "; write it from a dump for that target");
    }
    if (header.size != size) {
        throw Error("the image should have " + std::to_string(header.size) + " bytes, but has " + std::to_string(size) +
                    "; copy it again");
    }
    const bool is_power_of_two = (header.alignment & (header.alignment - 1)) == 0;
    if (size >= past_end || tables_end(header) > header.contents || header.contents > header.texts ||
        header.texts >= size || !is_power_of_two || header.alignment < min_alignment ||
        header.alignment > max_alignment) {
        throw damaged("its header is out of range");
    }
}

} // namespace

Block::Block(std::string_view start, std::uint64_t size) {
    if (start.empty() || !starts_with(magic, start.substr(0, magic.size()))) {
        throw Error("this is not an image, or it was copied as text");
    }
    if (start.size() < sizeof header) {
        throw Error("the image ends within its header; copy it again");
    }
    start.copy(reinterpret_cast<char*>(&header), sizeof header);
    check_header(header, size);
    memory_ = allocate(header.size, header.alignment);
}

Block::~Block() {
    try {
        for (const Run& run : runs) {
            for (std::size_t index = 0; index < run.made; ++index) {
                release(Ref(*run.type, run.object(index)), false);
            }
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): what the program has nested too deeply to walk is left.
    }
}

void Block::load(Checks checks) {
    if (bytes()[header.size - 1] != '\0') {
        throw damaged("its last text has no end");
    }
    read_runs();
    check_layouts();
    place_runs();
    Fixups fixups(*this, checks);
    for (const Run& run : runs) {
        if (run.form->is_raw) {
            fixups.add_item({run.offset, run.count, run.form, run.first, nullptr, nullptr});
            fixups.fix(*run.form, run.first, run.count, run.first);
        }
    }
    rebuild(*this, fixups);
    const Ref root = object_at(header.root);
    if (header.root != 0 &&
        (!root || root.type() != unwrap(*Dictionary::exported().parse(text(header.root_type)).type))) {
        throw damaged("its root is not of its root type");
    }
}

void Block::run_hooks() const {
    for (const Moment moment : {Moment::after_restore, Moment::post_load}) {
        HookRunner hooks(moment);
        // What an object points to mostly comes after it, so going backwards has that ready first.
        for (auto run = runs.rbegin(); run != runs.rend() && hooks.has_any(); ++run) {
            for (std::size_t left = hooks.matters(*run->type) ? run->count : 0; left > 0; --left) {
                hooks.run(Ref(*run->type, run->object(left - 1)));
            }
        }
    }
}

void Block::read_runs() {
    for (std::size_t index = 0; index < header.run_count; ++index) {
        const auto entry = read_at<RunEntry>(bytes() + sizeof header + (index * sizeof(RunEntry)));
        Run& run = runs.emplace_back();
        run.type = Dictionary::exported().find(text(entry.type));
        if (run.type == nullptr) {
            throw Error("the image holds a " + printable(text(entry.type)) +
                        ", which this program does not know; export that type, and include its io_ header");
        }
        run.offset = entry.offset;
        run.count = entry.count;
        run.form = &forms.of(*run.type);
        if (const auto& problem = run.form->problem) {
            throw Error(problem->cause(), run.type->name() + problem->path());
        }
    }
}

/// The first release saved no member whose type mentions an adapted one.
bool Block::matches_without_adapted() {
    Forms earlier(Forms::Adapted::skipped);
    LayoutTable table;
    for (const Run& run : runs) {
        table.add(earlier, *run.type);
    }
    if (table.hash() != header.hash) {
        return false;
    }
    forms = std::move(earlier);
    for (Run& run : runs) {
        run.form = &forms.usable(*run.type);
    }
    return true;
}

void Block::check_layouts() {
    LayoutTable ours;
    for (const Run& run : runs) {
        ours.add(forms, *run.type);
    }
    if (ours.hash() == header.hash || matches_without_adapted()) {
        return;
    }
    // Of the types that differ, the smallest is the likeliest cause of the rest.
    std::optional<std::pair<LayoutEntry, std::uint32_t>> cause;
    for (std::uint64_t at = layouts_start(header); at < tables_end(header); at += sizeof(LayoutEntry)) {
        const auto theirs = read_at<LayoutEntry>(bytes() + at);
        const auto found = ours.entries.find(std::string(text(theirs.name)));
        if (found != ours.entries.end() && found->second.hash != theirs.hash &&
            (!cause || theirs.size < cause->first.size)) {
            cause = {theirs, found->second.size};
        }
    }
    if (!cause) {
        throw damaged("the layout hash does not match the layout table");
    }
    const auto& [theirs, size] = *cause;
    const std::string sizes =
        "it has " + std::to_string(theirs.size) + " bytes there and " + std::to_string(size) + " here";
    throw Error("the layout of " + std::string(text(theirs.name)) + " in the image is not this program's: " +
                (theirs.size == size ? "its members differ in name, type, place or value" : sizes) +
                "; write the image again from these headers and flags");
}

void Block::place_runs() {
    std::uint64_t end = tables_end(header);
    std::size_t room = header.texts - header.contents;
    for (Run& run : runs) {
        const Type& type = *run.type;
        if (run.form->is_raw) {
            const bool is_aligned = run.offset % type.alignment == 0 && type.alignment <= header.alignment;
            if (!is_aligned || run.offset < end || run.offset > header.contents || run.count == 0 ||
                run.count > (header.contents - run.offset) / run.form->stride()) {
                throw damaged("its objects of type " + type.name() + " are misaligned or out of range");
            }
            run.first = bytes() + run.offset;
            end = run.offset + (run.count * run.form->stride());
            continue;
        }
        // Each object takes a word of the contents at least, and so does each element of an array.
        std::size_t words = 1;
        for (const Type* array = &type; array->kind == Kind::array; array = array->element) {
            words *= std::max<std::size_t>(array->length, 1);
        }
        if (run.count > room / 4 / words || run.count > PTRDIFF_MAX / std::max<std::size_t>(type.size, 1)) {
            throw damaged("its objects of type " + type.name() + " are out of range");
        }
        if (!type.can_create()) {
            throw Error(why_not_creatable(type));
        }
        room -= run.count * words * 4;
        run.outside = allocate(run.count * std::max<std::size_t>(type.size, 1), type.alignment);
        run.first = run.outside.get();
    }
}

Ref Block::object_at(std::uint32_t offset) const {
    for (const Run& run : runs) {
        const std::size_t within = offset - run.offset;
        if (run.form->is_raw && within % run.form->stride() == 0 && within / run.form->stride() < run.count) {
            return {*run.type, bytes() + offset};
        }
        const auto found = std::lower_bound(run.offsets.begin(), run.offsets.end(), offset);
        if (found != run.offsets.end() && *found == offset) {
            return {*run.type, run.object(static_cast<std::size_t>(found - run.offsets.begin()))};
        }
    }
    return {};
}

NameEntry Block::name_entry(std::size_t index) const {
    return read_at<NameEntry>(bytes() + names_start(header) + (index * sizeof(NameEntry)));
}

std::string_view Block::text(std::uint32_t name) const {
    return name < header.size - header.texts ? bytes() + header.texts + name : "";
}

bool Block::holds(const void* address) const {
    const auto is_in = [&](const Run& run) {
        return run.outside && lies_in(number_of(address), number_of(run.first), run.count * run.type->size);
    };
    return lies_in(number_of(address), number_of(bytes()), header.size) || std::any_of(runs.begin(), runs.end(), is_in);
}

void Block::release_children(const Ref& value, bool are_doomed) const {
    if (const Type* element = value.type().element; element != nullptr && is_number(unwrap(*element))) {
        return;
    }
    const Children children = RefAccess::stored(value);
    for (std::size_t index = 0; index < children.size(); ++index) {
        const Ref child = children[index];
        if (!child || child.address() == nullptr || is_bytes(child)) {
            continue;
        }
        if (is_restored(child.member())) {
            release(child, are_doomed);
        } else if (!are_doomed) {
            destroy(child.type(), child.address());
        }
    }
}

void Block::release(const Ref& value, bool is_doomed) const {
    const Type& type = value.type();
    void* const address = value.address();
    if (const auto& abandon = type.internals.container.abandon) {
        release_children(value, false);
        abandon(address);
        if (is_doomed) {
            construct(type, address);
        }
        return;
    }
    if (const auto forget_owner = type.internals.class_operations.forget_owner) {
        forget_owner(address);
    }
    const bool has_own_memory = is_container(type) && type.kind != Kind::optional;
    if (type.kind == Kind::pointer && type.pointer_kind == PointerKind::unique && holds(pointer_value(value))) {
        type.internals.smart_pointer.release(address);
    } else if (type.kind == Kind::pointer && type.pointer_kind == PointerKind::raw && is_doomed) {
        set_raw_pointer(value, nullptr);
    } else if (is_composite(type)) {
        release_children(value, is_doomed || has_own_memory);
    }
    if (is_doomed && is_class(type) && !type.internals.is_trivially_copyable) {
        clear(value);
    } else if (!is_doomed && (has_own_memory || !is_composite(type))) {
        destroy(type, address);
    }
}

} // namespace cxxray::detail::image
