// The pass over stored bytes. It takes one member of many objects at a time, so that each loop is a tight one.
#include "fixups.hpp"

namespace cxxray::detail::image {
namespace {

/// So many bytes of objects stay in the first-level cache while all their members are fixed.
constexpr std::size_t tile_bytes = 8192;

/// Asks for the same place in the next tile, so that waiting for memory overlaps the work on this one.
inline void prefetch_next_tile([[maybe_unused]] const char* address) {
#if defined(__GNUC__)
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the block, where no pointer can be formed.
    __builtin_prefetch(reinterpret_cast<const void*>(number_of(address) + tile_bytes), 1);
#endif
}

/// All bits or none, in a way that keeps compilers from branching on `holds`.
inline std::uintptr_t mask_if(bool holds) {
    std::uintptr_t mask = 0 - static_cast<std::uintptr_t>(holds);
#if defined(__GNUC__)
    __asm__("" : "+r"(mask));
#endif
    return mask;
}

} // namespace

/// The reciprocal is the first whole number above 2^64 / stride. Modulo 2^64, it turns n strides into n times a number
/// that is no larger than the stride. Any other distance within an image, which is under 2 GiB, becomes larger than
/// those.
Fixups::Landing::Landing(std::size_t first_offset, std::size_t offset_count, std::size_t stride)
    : first(first_offset), reciprocal(((0 - std::uint64_t{stride}) / stride) + 2), scaled_first(first * reciprocal),
      limit(offset_count * (stride * reciprocal)) {}

void Fixups::fix(const Form& form, char* stored, std::size_t count, char* live) {
    const std::size_t stride = form.stride();
    const std::size_t tile = std::max<std::size_t>(tile_bytes / stride, 1);
    for (std::size_t done = 0; form.has_fixups && done < count; done += tile) {
        fix_column(form, {stored + (done * stride), std::min(tile, count - done), stride, live + (done * stride)});
    }
}

void Fixups::fix_column(const Form& form, Column column) {
    const Type& type = *form.type;
    switch (type.kind) {
    case Kind::pointer: fix_pointers(type, column); break;
    case Kind::record: fix_class(form, column); break;
    case Kind::array: fix_arrays(form, column); break;
    case Kind::boolean:
        if (!is_trusting_) {
            check_bools(column);
        }
        break;
    case Kind::opaque:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration:
    case Kind::string:
    case Kind::iterator:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::adapted:
    case Kind::atomic: break;
    }
}

void Fixups::fix_arrays(const Form& form, Column column) {
    const Type& type = *form.type;
    if (type.length < column.count) {
        for (std::size_t index = 0; index < type.length; ++index) {
            fix_column(*form.element, column.at(index * form.element->type->size));
        }
        return;
    }
    for (std::size_t index = 0; index < column.count && type.size > 0; ++index) {
        fix(*form.element, column.row(index).first, type.length, column.row(index).live);
    }
}

void Fixups::check_bools(Column column) {
    unsigned seen = 0;
    for (std::size_t index = 0; index < column.count; ++index) {
        seen |= static_cast<unsigned char>(column.first[index * column.stride]);
    }
    if (seen > 1) {
        throw damaged("a bool is neither 0 nor 1");
    }
}

void Fixups::fix_class(const Form& form, Column column) {
    for (const Stretch& hidden : form.hidden) {
        char* const first = column.first + hidden.offset;
        if (hidden.size == sizeof(void*)) {
            const auto word = read_at<std::uintptr_t>(form.prototype + hidden.offset);
            for (std::size_t index = 0; index < column.count; ++index) {
                write_at(first + (index * column.stride), word);
            }
            continue;
        }
        for (std::size_t index = 0; index < column.count; ++index) {
            std::memcpy(first + (index * column.stride), form.prototype + hidden.offset, hidden.size);
        }
    }
    for (const Part& part : form.parts) {
        if (part.width != 0 || part.is_bytes || !(part.form->has_fixups || part.is_counted)) {
            continue;
        }
        if (part.tag_type == nullptr && !part.is_counted) {
            fix_column(*part.form, column.at(part.offset));
            continue;
        }
        for (std::size_t index = 0; index < column.count; ++index) {
            fix_part(form, part, column.row(index));
        }
    }
}

void Fixups::fix_part(const Form& form, const Part& part, Column column) {
    if (!part.is_alive_in(column.first)) {
        return;
    }
    if (part.is_counted && !is_trusting_) {
        counted_.push_back({Ref(*form.type, column.live), part.field});
        if (part.form->is_raw) {
            postpone(*part.form->type, column.at(part.offset), true);
        }
    } else if (part.form->is_raw) {
        fix_column(*part.form, column.at(part.offset));
    }
}

/// Until it is followed, the pointer is null.
void Fixups::postpone(const Type& type, Column pointer, bool is_counted) {
    links_.push_back({&type, pointer.live, read_at<std::uintptr_t>(pointer.first), 0, is_counted});
    write_at<std::uintptr_t>(pointer.first, 0);
}

/// `lands` gives all bits for an offset that needs no search, and otherwise none.
template <class Lands>
void Fixups::fix_pointers(const Type& type, Column column, Lands lands) {
    const std::uintptr_t start = number_of(block_->bytes());
    const std::uintptr_t null_waits = type.pointer_kind == PointerKind::raw ? 0 : 1;
    // Whether a pointer is null, and which objects it leads to, is hard to predict. The one branch is on neither.
    for (std::size_t index = 0; index < column.count; ++index) {
        char* const pointer = column.row(index).first;
        prefetch_next_tile(pointer);
        const auto offset = read_at<std::uintptr_t>(pointer);
        const std::uintptr_t landed = lands(offset);
        if ((offset | null_waits) <= static_cast<std::uint32_t>(landed)) {
            write_at(pointer, offset + (start & landed));
        } else {
            postpone(type, column.row(index), false);
        }
    }
}

void Fixups::fix_pointers(const Type& type, Column column) {
    if (is_trusting_) {
        const std::uintptr_t contents = block_->header.contents;
        fix_pointers(type, column, [contents](std::uintptr_t offset) { return mask_if(offset - 1 < contents - 1); });
        return;
    }
    const std::vector<Landing>& landings = landings_for(unwrap(*type.element));
    if (landings.size() == 1) {
        fix_pointers(type, column,
                     [only = landings.front()](std::uintptr_t offset) { return mask_if(only.has(offset)); });
        return;
    }
    if (landings.size() == 2) {
        fix_pointers(type, column, [first = landings.front(), last = landings.back()](std::uintptr_t offset) {
            return mask_if(first.has(offset)) | mask_if(last.has(offset));
        });
        return;
    }
    fix_pointers(type, column, [first = landings.data(), size = landings.size()](std::uintptr_t offset) {
        const Landing* landing = first;
        for (std::size_t left = size; left > 1; left -= left / 2) {
            landing += (left / 2) & mask_if(landing[left / 2].first <= offset);
        }
        return mask_if(landing->has(offset));
    });
}

/// The objects, their bases, the elements of those that are arrays, and C strings. Other targets take a search.
const std::vector<Fixups::Landing>& Fixups::landings_for(const Type& pointee) {
    std::vector<Landing>& landings = landings_[&pointee];
    if (!landings.empty()) {
        return landings;
    }
    for (const Run& run : block_->runs) {
        const std::size_t bytes = run.count * run.type->size;
        if (!run.form->is_raw || bytes == 0) {
            continue;
        }
        if (may_alias(pointee)) {
            landings.emplace_back(run.offset, bytes, 1);
            continue;
        }
        const Form* form = run.form;
        while (*form->type != pointee && form->element != nullptr) {
            form = form->element;
        }
        const std::vector<Subobject>& bases = form->type->subobjects;
        const auto base =
            std::find_if(bases.begin(), bases.end(), [&](const Subobject& it) { return it.type == &pointee; });
        if (*form->type == pointee || base != bases.end()) {
            const std::size_t within =
                base == bases.end() ? 0 : form->subobjects[static_cast<std::size_t>(base - bases.begin())];
            landings.emplace_back(run.offset + within, bytes / form->stride(), form->stride());
        }
    }
    if (is_char(pointee) || landings.empty()) {
        const Header& header = block_->header;
        landings.emplace_back(header.texts, is_char(pointee) ? header.size - header.texts : 0, 1);
    }
    return landings;
}

} // namespace cxxray::detail::image
