// Rebuilds strings, containers and the other library values of an image from its contents.
#include "fixups.hpp"

namespace cxxray::detail::image {
namespace {

bool has_own_bytes(const Part& part) { return part.width != 0 || part.is_bytes || part.form->is_raw; }

void copy_saved(const Form& form, const char* from, char* to);

void copy_parts(const Form& form, const char* from, char* to, bool are_tagged) {
    for (const Part& part : form.parts) {
        if (are_tagged != (part.tag_type != nullptr) || !has_own_bytes(part) || !part.is_alive_in(from)) {
            continue;
        }
        if (part.width != 0) {
            copy_bits(part, from, to);
        } else if (part.is_bytes || (are_tagged && part.form->is_plain())) {
            std::memcpy(to + part.offset, from + part.offset, part.form->type->size);
        } else {
            copy_saved(*part.form, from + part.offset, to + part.offset);
        }
    }
}

/// Copies the raw members of a stored value into one that a constructor has made.
void copy_saved(const Form& form, const char* from, char* to) {
    const Type& type = *form.type;
    if (type.kind == Kind::record && !type.is_union) {
        const Ref record(type, to);
        const std::vector<bool> selected = selected_members(record);
        copy_parts(form, from, to, false);
        if (!selected.empty()) {
            switch_members(record, selected);
            copy_parts(form, from, to, true);
        }
    } else if (form.is_plain()) {
        std::memcpy(to, from, type.size);
    } else {
        for (std::size_t offset = 0; offset < type.size; offset += form.element->stride()) {
            copy_saved(*form.element, from + offset, to + offset);
        }
    }
}

/// Constructs in place all that a value's bytes do not hold.
void make(const Form& form, char* value) {
    const Type& type = *form.type;
    if (form.is_plain()) {
        return;
    }
    if (!form.is_raw) {
        construct(type, std::memset(value, 0, type.size));
        return;
    }
    if (form.is_constructed) {
        const std::string stored(value, type.size);
        construct(type, std::memset(value, 0, type.size));
        copy_saved(form, stored.data(), value);
        return;
    }
    for (std::size_t offset = 0; form.element != nullptr && offset < type.size; offset += form.element->stride()) {
        make(*form.element, value + offset);
    }
    for (const Part& part : form.parts) {
        if (!part.is_bytes && part.is_alive_in(value)) {
            make(*part.form, value + part.offset);
        }
    }
}

class Rebuilder {
public:
    Rebuilder(Block& block, Fixups& fixups)
        : block_(&block), fixups_(&fixups), at_(block.header.contents), unclaimed_(block.header.texts - at_) {}

    void run() {
        for (Run& run : block_->runs) {
            for (; !run.form->is_plain() && run.made < run.count; ++run.made) {
                make(*run.form, run.object(run.made));
            }
        }
        for (Run& run : block_->runs) {
            for (std::size_t index = 0; run.form->has_contents && index < run.count; ++index) {
                object_ = run.object(index);
                if (!run.form->is_raw) {
                    run.offsets.push_back(at_);
                }
                contents(*run.form, object_, nullptr);
            }
        }
        if (at_ != block_->header.texts) {
            throw damaged("its contents are longer than its objects need");
        }
        fixups_->follow_some();
        are_pointers_ready_ = true;
        for (const Postponed& container : postponed_) {
            at_ = container.at;
            object_ = container.object;
            depth_ = container.depth;
            fill_keyed(*container.type, container.address, container.count);
        }
        fixups_->finish();
    }

private:
    /// A set or map whose keys hold pointers, which cannot be compared until they lead somewhere.
    struct Postponed {
        const Type* type;
        char* address;
        std::size_t count;
        std::uint32_t at;
        char* object;
        unsigned depth;
    };

    char* take(std::size_t count) {
        if (count > block_->header.texts - at_) {
            throw damaged("a value runs past the end of its contents");
        }
        return block_->bytes() + std::exchange(at_, at_ + static_cast<std::uint32_t>(count));
    }

    std::uint32_t word() { return read_at<std::uint32_t>(take(4)); }

    /// Refuses more elements than the file can hold, before they get any memory.
    void claim(const Type& container, std::size_t count, const Form& element) {
        const std::size_t capacity = container.kind == Kind::optional ? 1 : container.internals.container.capacity;
        if (count > unclaimed_ / element.stride() || count > capacity) {
            throw damaged("a " + container.name() + " has more elements than it can");
        }
        unclaimed_ -= count * element.stride();
        require_elements(container, 0);
    }

    /// `end` is that of the array or vector that the value is an element of.
    void item(const Form& form, char* value, char* end) {
        if (form.is_raw) {
            raw_items(form, value, 1, end);
        }
        contents(form, value, end);
    }

    void raw_items(const Form& form, char* first, std::size_t count, char* end) {
        fixups_->add_item({at_, count, &form, first, end, object_});
        char* const stored = take(count * form.stride());
        fixups_->fix(form, stored, count, first);
        if (count > 1 && form.is_plain()) {
            std::memcpy(first, stored, count * form.stride());
            return;
        }
        for (std::size_t index = 0; index < count; ++index) {
            copy_saved(form, stored + (index * form.stride()), first + (index * form.stride()));
        }
    }

    void contents(const Form& form, char* value, char* end) {
        if (depth_ + form.levels > max_nesting) {
            throw damaged("its values are nested " + std::to_string(max_nesting) + " deep");
        }
        if (!form.has_contents) {
            return;
        }
        ++depth_;
        if (!form.is_raw) {
            fixups_->add_item({at_, 1, &form, value, end, object_});
            rebuilt_item(*form.type, value, word());
        }
        for (std::size_t index = 0; form.element != nullptr && index < form.type->length; ++index) {
            contents(*form.element, value + (index * form.element->type->size), nullptr);
        }
        for (const Part& part : form.parts) {
            if (!part.is_bytes && part.is_alive_in(value)) {
                contents(*part.form, value + part.offset, nullptr);
            }
        }
        --depth_;
    }

    void rebuilt_item(const Type& type, char* value, std::uint32_t head) {
        switch (type.kind) {
        case Kind::string: object_at<std::string>(value).assign(take(head), head); break;
        case Kind::pointer:
        case Kind::iterator:
            clear(Ref(type, value));
            fixups_->add_link(
                {&type, value, head, type.kind == Kind::iterator ? word() : 0, type.internals.smart_pointer.is_array});
            break;
        case Kind::variant: fill_variant(type, value, head); break;
        case Kind::set:
        case Kind::map: start_keyed(type, value, head); break;
        case Kind::sequence:
        case Kind::optional: fill_sequence(type, value, head); break;
        case Kind::array:
        case Kind::record: fill_parts(type, value, head); break;
        case Kind::adapted: fill_adapted(Ref(type, value), head); break;
        case Kind::opaque:
        case Kind::boolean:
        case Kind::integer:
        case Kind::floating:
        case Kind::enumeration:
        case Kind::atomic: break;
        }
    }

    void fill_adapted(const Ref& value, std::uint32_t count) {
        const Type& type = *value.type().internals.adaptation.plain;
        if (count != 1 || type.internals.holds_pointers) {
            throw damaged("a " + value.type().name() + " has the wrong number of parts");
        }
        const Fixups::Mark mark = fixups_->mark();
        change_plain(value, [&](const Ref& plain) {
            item(block_->forms.usable(type), static_cast<char*>(plain.address()), nullptr);
        });
        fixups_->forget_items(mark);
    }

    void fill_variant(const Type& type, char* value, std::uint32_t index) {
        if (index >= type.alternatives.size()) {
            throw damaged("a " + type.name() + " has no alternative " + std::to_string(index));
        }
        require_elements(type, index);
        type.internals.variant.select(value, index);
        item(block_->forms.usable(*type.alternatives[index]), static_cast<char*>(type.internals.variant.value(value)),
             nullptr);
    }

    /// Fills a pair, a tuple, an array, or a container that has its elements.
    void fill_parts(const Type& type, char* value, std::size_t count) {
        const Children parts = RefAccess::stored(Ref(type, value));
        if (parts.size() != count) {
            throw damaged("a " + type.name() + " has the wrong number of parts");
        }
        const bool is_contiguous = type.kind == Kind::array || type.internals.container.data != nullptr;
        char* const end =
            is_contiguous && count > 0 ? static_cast<char*>(parts[count - 1].address()) + type.element->size : nullptr;
        for (std::size_t index = 0; index < count; ++index) {
            const Ref part = parts[index];
            item(block_->forms.usable(part.type()), static_cast<char*>(part.address()), end);
        }
    }

    void fill_sequence(const Type& type, char* container, std::size_t count) {
        const ContainerOperations& operations = type.internals.container;
        operations.resize(container, 0);
        if (count == 0) {
            return;
        }
        const Form& element = block_->forms.usable(*type.element);
        claim(type, count, element);
        operations.resize(container, count);
        if (operations.bits.set != nullptr) {
            char* const flags = take(count);
            fixups_->fix(element, flags, count, flags);
            for (std::size_t index = 0; index < count; ++index) {
                operations.bits.set(container, index, 1, static_cast<unsigned char>(flags[index]));
            }
        } else if (operations.data != nullptr && !element.has_contents && element.type->size > 0) {
            auto* const first = static_cast<char*>(operations.data(container));
            raw_items(element, first, count, first + (count * element.stride()));
        } else {
            fill_parts(type, container, count);
        }
    }

    void start_keyed(const Type& type, char* container, std::size_t count) {
        type.internals.container.resize(container, 0);
        if (has_pointer_keys(type) && !are_pointers_ready_) {
            postponed_.push_back({&type, container, count, at_, object_, depth_});
            take(word());
        } else {
            fill_keyed(type, container, count);
        }
    }

    void fill_keyed(const Type& type, char* container, std::size_t count) {
        const std::uint32_t byte_count = word();
        const std::uint32_t start = at_;
        if (count > 0) {
            claim(type, count, block_->forms.usable(*type.element));
        }
        std::vector<void*> elements;
        while (elements.size() < count) {
            elements.push_back(type.kind == Kind::map ? add_entry(type, container) : add_key(type, container));
        }
        if (at_ - start != byte_count) {
            throw damaged("the elements of a " + type.name() + " have the wrong size");
        }
        if (count > 0 && type.internals.container.iterators != nullptr) {
            fixups_->elements_of(container) = std::move(elements);
        }
    }

    char* add_entry(const Type& map, char* container) {
        const std::size_t pair = fixups_->mark().items;
        fixups_->add_item({at_, 1, &block_->forms.of(*map.element), nullptr, nullptr, object_});
        if (word() != 2) {
            throw damaged("an entry of a " + map.name() + " is not a pair");
        }
        ++depth_;
        char* const entry = add_key(map, container);
        fixups_->move_item(pair, entry);
        const Ref mapped = RefAccess::field(Ref(*map.element, entry), 1);
        item(block_->forms.usable(mapped.type()), static_cast<char*>(mapped.address()), nullptr);
        --depth_;
        return entry;
    }

    /// Returns the new element.
    char* add_key(const Type& type, char* container) {
        const Form& form = block_->forms.usable(key_type(type));
        const auto discard = [&](char* key) {
            block_->release(Ref(*form.type, key), true);
            destroy_local(*form.type, key);
        };
        const std::unique_ptr<char, decltype(discard)> key(static_cast<char*>(make_local(*form.type)), discard);
        const Fixups::Mark mark = fixups_->mark();
        item(form, key.get(), nullptr);
        fixups_->finish_key(mark);
        const ContainerOperations& operations = type.internals.container;
        const std::size_t size = operations.size(container);
        auto* const element = static_cast<char*>(operations.insert(container, key.get()));
        if (operations.size(container) == size) {
            throw Error("a " + type.name() + " in the image has the same key twice");
        }
        void* const moved =
            type.kind == Kind::map ? RefAccess::field(Ref(*type.element, element), 0).address() : element;
        fixups_->move_key(mark, Ref(*form.type, key.get()), static_cast<char*>(moved));
        return element;
    }

    Block* block_;
    Fixups* fixups_;
    /// The offset of the next item.
    std::uint32_t at_;
    std::size_t unclaimed_;
    /// The object that is being filled.
    char* object_ = nullptr;
    unsigned depth_ = 0;
    bool are_pointers_ready_ = false;
    std::vector<Postponed> postponed_;
};

} // namespace

void rebuild(Block& block, Fixups& fixups) { Rebuilder(block, fixups).run(); }

} // namespace cxxray::detail::image
