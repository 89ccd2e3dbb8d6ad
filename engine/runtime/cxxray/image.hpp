// Load-in-place images: one read, then fixups.
#ifndef CXXRAY_IMAGE_HPP
#define CXXRAY_IMAGE_HPP

#include "agent.hpp"

namespace cxxray {

namespace detail::image {
class Block;
Result save(const Ref& root, const std::string& path);
} // namespace detail::image

enum class Checks : std::uint8_t {
    all,      ///< A damaged image is refused.
    trusting, ///< Pointers, `bool`s and lengths are taken as they are. Only for files that cannot be damaged.
};

/// Objects that were loaded as one block, and that live as long as this does. Their destructors never run.
class Image {
public:
    Image();
    ~Image();
    Image(Image&& other) noexcept;
    Image& operator=(Image&& other) noexcept;

    /// Replaces the objects with those of a file. If it is refused, the old ones stay.
    [[nodiscard]] Result load_file(const std::string& path, Checks checks = Checks::all);
    /// The same from a copy of some bytes.
    [[nodiscard]] Result load(std::string_view bytes, Checks checks = Checks::all);

    /// The first named object that no other points into, or else the first. Without one it refers to nothing.
    Ref root() const;
    /// The object with this name, or nothing.
    Ref find(std::string_view name) const;
    /// All the objects, those of the heap last.
    std::vector<Allocation> objects() const;

    /// The root or its base of that type. Otherwise null.
    template <class T>
    T* root() const {
        const Ref object = root();
        return object ? object.as<T>() : nullptr;
    }

    template <class T>
    T* find(std::string_view name) const {
        const Ref object = find(name);
        return object ? object.as<T>() : nullptr;
    }

private:
    std::unique_ptr<detail::image::Block> block_;
};

/// Writes `root` and all that it reaches, by dynamic type. The file is replaced only once the new one is complete.
template <class T>
[[nodiscard]] Result save_image(const T& root, const std::string& path) {
    return detail::image::save(ref(root), path);
}

/// Has every later load call `hook(T&)` on each T, members, bases and elements too, once all objects are there.
/// An Error that it throws refuses the image.
template <class T, class Hook>
void set_post_load(Hook hook) {
    detail::set_hook<T>(detail::Moment::post_load, hook);
}

/// Lets a manager write its objects as an image. It reads one as it would a checkpoint, into ordinary objects.
class ImageAgent : public Agent {
public:
    void write(const Snapshot& snapshot, std::ostream& stream) override;
    void read(std::string_view image, Changes& changes) override;
};

} // namespace cxxray

#endif
