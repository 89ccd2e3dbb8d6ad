// Takes the values of a binary file apart, by its catalog alone.
#ifndef CXXRAY_SRC_BINARY_DECODER_HPP
#define CXXRAY_SRC_BINARY_DECODER_HPP

#include "../restore/plan.hpp"
#include "bytes.hpp"

namespace cxxray::detail::binary {

/// What is wrong with the bytes throws Malformed.
class Decoder {
public:
    explicit Decoder(std::string_view bytes) : cursor(bytes) {}

    /// Passes over a value. If `old` is given, it gets that value.
    void pass(const Shape& shape, std::size_t depth, OldValue* old = nullptr);
    /// A number or an enumerator as a text file would have it. Throws Error if this compiler has no type for it.
    std::string number_text(const Shape& shape);
    /// The number of elements that follow.
    std::size_t length(const Shape& list);
    /// Whether a member follows, which a tag may deny.
    bool is_present(const Shape& record, const Part& member) {
        return (record.form != Shape::Form::overlay && member.shape->form != Shape::Form::maybe) ||
               cursor.below(2) == 1;
    }
    /// What follows the elements of a set or map. It has no buckets if their order is not kept.
    Iteration iteration(std::size_t count);
    /// Whether a value of this shape takes no bytes.
    bool is_empty(const Shape& shape, std::size_t depth = 0);

    Cursor cursor;
    /// The name of the object with an index in the file.
    std::function<std::string(std::size_t)> name_of;
    std::size_t object_count = 0;

private:
    void pass_link(OldValue* old);
    void pass_elements(const Shape& list, std::size_t depth, OldValue* old);
    void pass_parts(const Shape& record, std::size_t depth, OldValue* old);

    std::unordered_map<const Shape*, bool> is_empty_;
};

} // namespace cxxray::detail::binary

#endif
