// One implementation of `std::vector` for every type of element, on the three pointers that libstdc++ keeps.
#include "descriptors.hpp"

#include <stdexcept>

namespace cxxray::detail {
namespace {

struct Buffer {
    char* first = nullptr;
    char* end = nullptr;
    char* limit = nullptr;

    /// The pointers have other types in the vector, so they are copied as bytes.
    static Buffer of(const void* vector) {
        Buffer buffer;
        std::memcpy(static_cast<void*>(&buffer), vector, sizeof buffer);
        return buffer;
    }

    void put(void* vector) const { std::memcpy(vector, this, sizeof *this); }

    [[nodiscard]] std::size_t used() const { return static_cast<std::size_t>(end - first); }
};

std::size_t bytes_of(const VectorElement& element, std::size_t count) {
    if (count > PTRDIFF_MAX / element.size) {
        throw std::length_error("a vector cannot be so long");
    }
    return count * element.size;
}

void destroy_range(const VectorElement& element, char* first, const char* end) {
    for (; element.destroy != nullptr && first != end; first += element.size) {
        element.destroy(first);
    }
}

void construct_range(const VectorElement& element, char* first, const char* end) {
    if (element.construct == nullptr) {
        std::memset(first, 0, static_cast<std::size_t>(end - first));
        return;
    }
    char* next = first;
    try {
        for (; next != end; next += element.size) {
            element.construct(next);
        }
    } catch (...) {
        destroy_range(element, first, next);
        throw;
    }
}

void move_range(const VectorElement& element, char* from, char* to, std::size_t bytes) {
    if (element.move == nullptr) {
        std::copy_n(from, bytes, to);
        return;
    }
    for (std::size_t offset = 0; offset < bytes; offset += element.size) {
        element.move(from + offset, to + offset);
    }
}

/// A new buffer into which the elements of `old` have moved. Their shells stay behind.
Buffer moved(const VectorElement& element, const Buffer& old, std::size_t capacity) {
    auto* const first = static_cast<char*>(::operator new(capacity));
    move_range(element, old.first, first, old.used());
    return {first, first + old.used(), first + capacity};
}

void resize(const VectorElement& element, void* vector, std::size_t size) {
    Buffer buffer = Buffer::of(vector);
    const std::size_t bytes = bytes_of(element, size);
    if (bytes > static_cast<std::size_t>(buffer.limit - buffer.first)) {
        buffer = moved(element, buffer, std::max(bytes, 2 * buffer.used()));
        destroy_vector(element, vector);
        buffer.put(vector);
    }
    if (bytes > buffer.used()) {
        construct_range(element, buffer.end, buffer.first + bytes);
    } else {
        destroy_range(element, buffer.first + bytes, buffer.end);
    }
    buffer.end = buffer.first + bytes;
    buffer.put(vector);
}

std::function<void()> reserve_aside(const VectorElement& element, void* vector, std::size_t size) {
    const std::shared_ptr<Buffer> other(new Buffer, [&element](Buffer* buffer) {
        destroy_vector(element, buffer);
        delete buffer;
    });
    const Buffer old = Buffer::of(vector);
    moved(element, old, std::max(bytes_of(element, size), old.used())).put(vector);
    *other = old;
    return [&element, vector, other] {
        const Buffer grown = Buffer::of(vector);
        destroy_range(element, other->first, other->end);
        move_range(element, grown.first, other->first, other->used());
        std::exchange(*other, grown).put(vector);
    };
}

} // namespace

void destroy_vector(const VectorElement& element, void* vector) {
    const Buffer buffer = Buffer::of(vector);
    destroy_range(element, buffer.first, buffer.end);
    ::operator delete(buffer.first);
}

void describe_vector(Type& type, const VectorElement& element) {
    type.kind = Kind::sequence;
    type.size = sizeof(Buffer);
    type.alignment = alignof(Buffer);
    type.internals.spelling = {"std::vector", {{type.element, false}}, {}};

    Lifecycle& lifecycle = type.internals.lifecycle;
    lifecycle.construct = fill_with_zeros<sizeof(Buffer)>;
    lifecycle.can_emplace = lifecycle.has_usual_heap = true;
    lifecycle.counted_arrays = &StandIn<sizeof(Buffer), alignof(Buffer)>::arrays;

    ContainerOperations& operations = type.internals.container;
    operations.vector_element = &element;
    operations.family = IteratorFamily::vector;
    operations.size = [size = element.size](const void* vector) { return Buffer::of(vector).used() / size; };
    operations.data = [](void* vector) -> void* { return Buffer::of(vector).first; };
    operations.resize = [&element](void* vector, std::size_t size) { resize(element, vector, size); };
    operations.swap = [](void* left, void* right) {
        const Buffer buffer = Buffer::of(left);
        Buffer::of(right).put(left);
        buffer.put(right);
    };
    operations.iterators = [&element](void* vector, std::vector<std::string>& iterators) {
        const Buffer buffer = Buffer::of(vector);
        for (std::size_t offset = 0; offset <= buffer.used(); offset += element.size) {
            const char* const place = buffer.first + offset;
            iterators.push_back(iterator_bytes<const char*>(static_cast<const void*>(&place)));
        }
    };
    if (element.is_class) {
        operations.reserve_aside = [&element](void* vector, std::size_t size) {
            return reserve_aside(element, vector, size);
        };
    }
    if (element.destroy != nullptr) {
        operations.abandon = [](void* vector) { ::operator delete(Buffer::of(vector).first); };
    }
}

} // namespace cxxray::detail
