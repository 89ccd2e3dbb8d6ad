#include "runs.hpp"

#include "../memory/allocations.hpp"
#include "../memory/values.hpp"
#include "bytes.hpp"

namespace cxxray::detail {
namespace {

/// An array that would take more has a run for its elements.
constexpr std::size_t max_array_pieces = 64;

/// Where a field lies in any object of its class, unless that depends on the object.
std::optional<std::size_t> fixed_offset(const Type& record, std::size_t index) {
    const Field& field = record.fields[index];
    for (std::size_t part = field.subobject; part != 0; part = record.subobjects[part].parent) {
        if (record.subobjects[part].base->is_virtual) {
            return std::nullopt;
        }
    }
    // Both conversions only add to the address, which must not be null.
    void* const object = reinterpret_cast<void*>(record.alignment); // NOLINT(performance-no-int-to-ptr)
    void* const owner = record.subobject_address(object, field.subobject);
    const auto locate = field.member->placement.locate;
    return (locate != nullptr ? number_of(locate(owner)) : number_of(owner) + field.member->offset) - number_of(object);
}

} // namespace

void Run::add_piece(Piece piece) {
    Piece* last = pieces.empty() ? nullptr : &pieces.back();
    const bool may_join = piece.form == Piece::Form::bytes || piece.form == Piece::Form::flags;
    if (may_join && last != nullptr && last->form == piece.form && last->offset + last->size == piece.offset) {
        last->size += piece.size;
    } else {
        pieces.push_back(piece);
    }
}

bool Run::add(const Type& type, std::size_t offset, Pairings* pairings, Pairing* pairing) {
    Run added;
    if (!added.add_parts(unwrap(type), offset, pairings, pairing)) {
        return false;
    }
    std::for_each(added.pieces.begin(), added.pieces.end(), [&](Piece piece) { add_piece(piece); });
    not_given.insert(not_given.end(), added.not_given.begin(), added.not_given.end());
    return true;
}

bool Run::add_field(const Type& record, std::size_t index, std::size_t offset, Pairings* pairings, Pairing* pairing) {
    const Member& member = *record.fields[index].member;
    const bool is_usual = member.bit_width == 0 && !member.placement.overlaps && member.annotations.io.restore &&
                          !record.is_union && record.internals.tagged_members.empty() &&
                          member.placement.selector.empty();
    const auto within = is_usual ? fixed_offset(record, index) : std::nullopt;
    if (!within || !add(*member.type, offset + *within, pairings, pairing)) {
        return false;
    }
    fields.push_back(static_cast<std::uint32_t>(index));
    return true;
}

bool Run::add_parts(const Type& type, std::size_t offset, Pairings* pairings, Pairing* pairing) {
    if (pairing != nullptr && (!pairing->is_suitable || pairing->whole != pairing->shape)) {
        return false;
    }
    if (is_number(type) || type.kind == Kind::string) {
        const bool is_turned = type.size > 1 && binary::is_big_endian();
        Piece::Form form = is_turned ? Piece::Form::number : Piece::Form::bytes;
        form = type.kind == Kind::boolean ? Piece::Form::flags : form;
        add_piece({type.kind == Kind::string ? Piece::Form::string : form, offset, type.size});
        return !is_long_double(type) && (pairing == nullptr || pairing->is_verbatim);
    }
    if (type.kind == Kind::array) {
        return add_elements(type, offset, pairings, pairing);
    }
    return type.kind == Kind::record && !type.is_union && add_fields(type, offset, pairings, pairing);
}

bool Run::add_elements(const Type& type, std::size_t offset, Pairings* pairings, Pairing* pairing) {
    if (pairing != nullptr && (pairing->shape->form != Shape::Form::array || pairing->shape->counts[0] > type.length)) {
        return false;
    }
    const auto length = pairing == nullptr ? type.length : static_cast<std::size_t>(pairing->shape->counts[0]);
    Run element;
    if (!element.add(*type.element, 0, pairings,
                     pairing == nullptr ? nullptr : pairings->fates(*pairing).front().pairing)) {
        return false;
    }
    not_given = element.not_given;
    if (element.is_block(type.element->size)) {
        add_piece({Piece::Form::bytes, offset, length * type.element->size});
        return true;
    }
    for (std::size_t index = 0; index < length && pieces.size() <= max_array_pieces && !element.pieces.empty();
         ++index) {
        for (const Piece& piece : element.pieces) {
            add_piece({piece.form, offset + (index * type.element->size) + piece.offset, piece.size});
        }
    }
    return pieces.size() <= max_array_pieces;
}

bool Run::add_fields(const Type& record, std::size_t offset, Pairings* pairings, Pairing* pairing) {
    if (pairing == nullptr) {
        for (std::size_t index = 0; index < record.fields.size(); ++index) {
            if (is_restored(record.fields[index].member) && !add_field(record, index, offset)) {
                return false;
            }
        }
        return true;
    }
    for (const Fate& fate : pairings->fates(*pairing)) {
        if (fate.index == unmatched || !pairing->migrations.empty() ||
            !add_field(record, fate.index, offset, pairings, fate.pairing)) {
            return false;
        }
    }
    for (std::uint32_t index = 0; index < record.fields.size() && has_named_members(record); ++index) {
        if (const Member& member = *record.fields[index].member;
            is_always_written(member) && std::find(fields.begin(), fields.end(), index) == fields.end()) {
            not_given.push_back(&member);
        }
    }
    return true;
}

void Run::pack(std::string& bytes, const void* value) const {
    for (const Piece& piece : pieces) {
        const char* const first = static_cast<const char*>(value) + piece.offset;
        if (piece.form == Piece::Form::string) {
            binary::append_text(bytes, object_at<std::string>(first));
            continue;
        }
        bytes.append(first, piece.size);
        char* const copy = &bytes[bytes.size() - piece.size];
        if (piece.form == Piece::Form::number) {
            binary::reorder(copy, piece.size);
        } else if (piece.form == Piece::Form::flags) {
            std::transform(copy, copy + piece.size, copy, [](char flag) { return static_cast<char>(flag != 0); });
        }
    }
}

std::size_t Run::measure(std::string_view bytes, std::size_t count) const {
    binary::Cursor cursor(bytes);
    std::uint64_t fixed = 0;
    bool has_string = false;
    for (const Piece& piece : pieces) {
        has_string = has_string || piece.form == Piece::Form::string;
        fixed += piece.size;
    }
    if (!has_string) {
        return cursor.take(std::min<std::uint64_t>(fixed, UINT32_MAX) * count).size();
    }
    for (; count > 0; --count) {
        for (const Piece& piece : pieces) {
            piece.form == Piece::Form::string ? cursor.text() : cursor.take(piece.size);
        }
    }
    return bytes.size() - cursor.rest().size();
}

const char* Run::unpack(const char* bytes, void* first, std::size_t count, std::size_t stride) const {
    if (is_block(stride)) {
        update_bytes(first, bytes, count * stride);
        return bytes + (count * stride);
    }
    for (std::size_t index = 0; index < count && !pieces.empty(); ++index) {
        for (const Piece& piece : pieces) {
            char* const place = static_cast<char*>(first) + (index * stride) + piece.offset;
            switch (piece.form) {
            case Piece::Form::bytes: update_bytes(place, bytes, piece.size); break;
            case Piece::Form::number: {
                Scalar number;
                binary::reorder(std::memcpy(number.bytes.data(), bytes, piece.size), piece.size);
                update_bytes(place, number.bytes.data(), piece.size);
                break;
            }
            case Piece::Form::flags:
                for (std::size_t flag = 0; flag < piece.size; ++flag) {
                    const bool value = bytes[flag] != 0;
                    update_bytes(place + flag, &value, 1);
                }
                break;
            case Piece::Form::string: {
                // NOLINTNEXTLINE(bugprone-string-constructor): the check before the restore found the string's end.
                const std::string_view text = binary::Cursor({bytes, PTRDIFF_MAX}).text();
                object_at<std::string>(place) = text;
                bytes = text.data() + text.size();
                continue;
            }
            }
            bytes += piece.size;
        }
    }
    return bytes;
}

} // namespace cxxray::detail
