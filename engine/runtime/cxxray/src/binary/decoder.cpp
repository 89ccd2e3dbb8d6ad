#include "decoder.hpp"

#include "../text/floats.hpp"

namespace cxxray::detail::binary {
namespace {

void require_shallow(std::size_t depth) {
    // A wrapper is a level too.
    if (depth > 3 * max_nesting) {
        throw Malformed{"its values are nested too deeply"};
    }
}

void note(OldValue* old, OldValues::Form form, std::string_view text) {
    if (old != nullptr) {
        OldValues::set(*old, form, std::string(text));
    }
}

} // namespace

bool Decoder::is_empty(const Shape& shape, std::size_t depth) {
    require_shallow(depth);
    if (const auto known = is_empty_.find(&shape); known != is_empty_.end()) {
        return known->second;
    }
    const bool is_fixed = shape.form == Shape::Form::record || shape.form == Shape::Form::pair ||
                          shape.form == Shape::Form::tuple || shape.form == Shape::Form::array ||
                          shape.form == Shape::Form::ticks;
    const bool has_none =
        ((shape.form == Shape::Form::array || shape.form == Shape::Form::bytes) && shape.counts[0] == 0) ||
        (shape.form == Shape::Form::overlay && shape.parts.empty());
    const auto has_empty_shape = [&](const Part& part) { return is_empty(*part.shape, depth + 1); };
    const bool answer = has_none || (is_fixed && std::all_of(shape.parts.begin(), shape.parts.end(), has_empty_shape));
    return is_empty_[&shape] = answer;
}

std::size_t Decoder::length(const Shape& list) {
    const std::uint64_t count = list.form == Shape::Form::array ? list.counts[0] : cursor.varying();
    if (count > (list.form == Shape::Form::optional ? 1 : max_elements) ||
        (count > cursor.rest().size() && !is_empty(list.inner()))) {
        throw Malformed{"a list is longer than the file"};
    }
    return static_cast<std::size_t>(count);
}

Iteration Decoder::iteration(std::size_t count) {
    Iteration iteration;
    iteration.buckets.count = cursor.below(max_elements);
    if (iteration.buckets.count == 0) {
        return iteration;
    }
    const auto bits = load<std::uint32_t>(cursor.take(sizeof(float)));
    // It is checked by its bits, which no flag of the compiler's can talk round.
    constexpr std::uint32_t a_thousandth = 0x3a800000;
    constexpr std::uint32_t a_million = 0x49800000;
    iteration.buckets.max_load = Scalar::of(std::clamp(bits, a_thousandth, a_million)).as<float>();
    std::vector<bool> is_listed(std::min(count, cursor.rest().size()));
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t position = cursor.below(is_listed.size());
        if (is_listed[position]) {
            throw Malformed{"the order of a container has an element twice"};
        }
        is_listed[position] = true;
        iteration.order.push_back(static_cast<std::uint32_t>(position));
    }
    return iteration;
}

std::string Decoder::number_text(const Shape& shape) {
    const std::string_view bytes = cursor.take(shape.counts[0]);
    if (shape.number == nullptr) {
        throw MissingMember("this compiler has no integers of 128 bits");
    }
    const Type& type = *shape.number;
    Scalar number;
    if (!is_long_double(type)) {
        reorder(std::memcpy(number.bytes.data(), bytes.data(), bytes.size()), bytes.size());
    } else if (const auto exact = from_quadruple(bytes)) {
        number = *exact;
    } else {
        throw MissingMember("this target's long double cannot hold the value exactly");
    }
    for (const Part& enumerator : shape.parts) {
        if (static_cast<std::int64_t>(to_wide(type, number)) == enumerator.value) {
            return std::string(enumerator.name);
        }
    }
    // The text has one spelling for the usual NaN.
    std::string text;
    append_number(text, type, number);
    return text == "nan" && has_sign(type, number) ? "-nan" : text;
}

void Decoder::pass_link(OldValue* old) {
    const std::size_t link = cursor.below(first_link + (std::uint64_t{object_count} * 2));
    const std::string_view text = link % 2 == 1 ? cursor.text() : "";
    if (link < first_link) {
        note(old, link == null_link ? OldValues::Form::null : OldValues::Form::string, text);
    } else if (old != nullptr) {
        note(old, OldValues::Form::pointer, name_of((link - first_link) / 2).append(text));
    }
}

void Decoder::pass(const Shape& shape, std::size_t depth, OldValue* old) {
    using Form = Shape::Form;
    require_shallow(depth);
    switch (shape.form) {
    case Form::opaque: throw Malformed{"a value has a type that its catalog does not describe"};
    case Form::number:
    case Form::enumeration:
        old == nullptr ? note(old, {}, cursor.take(shape.counts[0]))
                       : note(old, OldValues::Form::word, number_text(shape));
        break;
    case Form::string: note(old, OldValues::Form::string, cursor.text()); break;
    case Form::bytes: note(old, OldValues::Form::bytes, cursor.take(shape.counts[0])); break;
    case Form::pointer:
    case Form::iterator: pass_link(old); break;
    case Form::maybe:
    case Form::ticks: pass(shape.inner(), depth + 1, old); break;
    case Form::variant: {
        const std::size_t index = cursor.below(shape.parts.size());
        pass(*shape.parts[index].shape, depth + 1, old == nullptr ? old : &OldValues::select(*old, index));
        break;
    }
    case Form::array:
    case Form::list:
    case Form::set:
    case Form::map:
    case Form::optional: pass_elements(shape, depth, old); break;
    case Form::tuple:
    case Form::pair:
    case Form::record:
    case Form::overlay: pass_parts(shape, depth, old); break;
    }
}

void Decoder::pass_elements(const Shape& list, std::size_t depth, OldValue* old) {
    const std::size_t count = length(list);
    if (old != nullptr) {
        OldValues::resize(*old, count);
    }
    for (std::size_t index = is_empty(list.inner()) ? count : 0; index < count; ++index) {
        pass(list.inner(), depth + 1, old == nullptr ? old : &OldValues::element(*old, index));
    }
    if (list.form == Shape::Form::set || list.form == Shape::Form::map) {
        iteration(count);
    }
}

void Decoder::pass_parts(const Shape& record, std::size_t depth, OldValue* old) {
    for (std::size_t index = is_empty(record) ? record.parts.size() : 0; index < record.parts.size(); ++index) {
        const Part& part = record.parts[index];
        if (!is_present(record, part)) {
            continue;
        }
        OldValue* inner = old;
        if (old != nullptr) {
            inner = record.has_labels() ? &OldValues::member(*old, part.name) : &OldValues::element(*old, index);
        }
        pass(*part.shape, depth + 1, inner);
    }
}

} // namespace cxxray::detail::binary
