// Loading an image, and finding its objects.
#include "../memory/survey.hpp"
#include "block.hpp"

#include <cerrno>
#include <fstream>
#include <sstream>

namespace cxxray {
namespace detail::image {
namespace {

std::unique_ptr<Block> copy_block(std::string_view bytes) {
    auto block = std::make_unique<Block>(bytes, bytes.size());
    bytes.copy(block->bytes(), bytes.size());
    return block;
}

/// The header is read apart, so that a file that is refused costs no memory.
std::unique_ptr<Block> read_block(const std::string& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    const std::streamoff size = file.tellg();
    std::array<char, sizeof(Header)> start{};
    const std::streamsize start_size = static_cast<std::streamsize>(std::clamp<std::streamoff>(size, 0, sizeof start));
    if (!file.seekg(0).read(start.data(), start_size)) {
        throw Error("cannot read " + path + ": " + std::generic_category().message(errno));
    }
    auto block = std::make_unique<Block>(std::string_view(start.data(), static_cast<std::size_t>(start_size)), size);
    std::copy(start.begin(), start.end(), block->bytes());
    if (!file.read(block->bytes() + start_size, static_cast<std::streamsize>(size - start_size))) {
        throw Error(path + " could not be read to its end");
    }
    return block;
}

template <class Read>
Result load_into(std::unique_ptr<Block>& loaded, Checks checks, Read read) {
    try {
        std::unique_ptr<Block> block = read();
        block->load(checks);
        block->run_hooks();
        loaded = std::move(block);
    } catch (const Error& error) {
        return {error, {}};
    }
    return {};
}

std::vector<Allocation> objects_of(const Block& block) {
    std::vector<Allocation> objects;
    std::unordered_map<const void*, std::size_t> named;
    for (std::size_t index = 0; index < block.header.name_count; ++index) {
        const NameEntry entry = block.name_entry(index);
        const Ref object = block.object_at(entry.offset);
        if (object && entry.storage < storages.size() && named.emplace(object.address(), objects.size()).second) {
            objects.push_back(
                {std::string(block.text(entry.name)), nullptr, object.address(), storages[entry.storage]});
        }
    }
    for (const Run& run : block.runs) {
        for (std::size_t index = 0; index < run.count; ++index) {
            if (const auto found = named.find(run.object(index)); found != named.end()) {
                objects[found->second].type = run.type;
            } else {
                objects.push_back({{}, run.type, run.object(index), Storage::heap});
            }
        }
    }
    return objects;
}

/// By its address alone, such a pointer would be taken to lead to the next object in the block.
std::string past_end_statement(Survey& survey, const Ref& pointer) {
    const Type& element = unwrap(*pointer.type().element);
    const auto path = survey.path_of({pointer.address(), &pointer.type()});
    const auto last = survey.path_of({static_cast<char*>(pointer_value(pointer)) - element.size, &element});
    if (!path || !last || last->back() != ']') {
        throw Error("it leads past the end of an array that nothing else leads to", path.value_or(""));
    }
    const std::size_t bracket = last->rfind('[');
    std::string statement = *path + " = &" + last->substr(0, bracket);
    append_index(statement, std::stoul(last->substr(bracket + 1)) + 1);
    return statement + " ;\n";
}

/// An object whose entry is damaged would be taken for one on the heap, and might be dropped.
void check_names(const Block& block) {
    std::unordered_set<std::uint32_t> offsets;
    std::unordered_set<std::string_view> names;
    for (std::size_t index = 0; index < block.header.name_count; ++index) {
        const NameEntry entry = block.name_entry(index);
        const std::string_view name = block.text(entry.name);
        if (entry.name >= block.header.size - block.header.texts || entry.storage >= storages.size() ||
            !block.object_at(entry.offset) || !offsets.insert(entry.offset).second ||
            (!name.empty() && !names.insert(name).second)) {
            throw damaged("its name table does not match its objects");
        }
    }
}

/// The image's copies of statics stand in as externs of the same names, which a checkpoint spells alike.
std::string checkpoint_of(const Block& block) {
    Allocations allocations;
    std::vector<const Allocation*> roots;
    for (Allocation& object : objects_of(block)) {
        object.storage = object.storage == Storage::static_member ? Storage::external : object.storage;
        constexpr bool is_from_file = true;
        if (const Entry& entry = allocations.insert(std::move(object), false, is_from_file);
            entry.storage != Storage::heap) {
            roots.push_back(&entry);
        }
    }
    Survey survey(allocations);
    survey.search(roots, Survey::Reach::heap_only);
    std::ostringstream text;
    TextAgent().write(Snapshot(survey), text);
    for (const Ref& pointer : block.past_ends) {
        text << past_end_statement(survey, pointer);
    }
    return text.str();
}

} // namespace
} // namespace detail::image

Image::Image() = default;
Image::~Image() = default;
Image::Image(Image&& other) noexcept = default;
Image& Image::operator=(Image&& other) noexcept = default;

Result Image::load_file(const std::string& path, Checks checks) {
    return detail::image::load_into(block_, checks, [&] { return detail::image::read_block(path); });
}

Result Image::load(std::string_view bytes, Checks checks) {
    return detail::image::load_into(block_, checks, [&] { return detail::image::copy_block(bytes); });
}

Ref Image::root() const { return block_ ? block_->object_at(block_->header.root) : Ref(); }

Ref Image::find(std::string_view name) const {
    for (std::size_t index = 0; block_ && !name.empty() && index < block_->header.name_count; ++index) {
        if (const detail::image::NameEntry entry = block_->name_entry(index); block_->text(entry.name) == name) {
            return block_->object_at(entry.offset);
        }
    }
    return {};
}

std::vector<Allocation> Image::objects() const {
    return block_ ? detail::image::objects_of(*block_) : std::vector<Allocation>();
}

void ImageAgent::read(std::string_view image, Changes& changes) {
    const auto block = detail::image::copy_block(image);
    block->load(Checks::all);
    detail::image::check_names(*block);
    TextAgent().read(detail::image::checkpoint_of(*block), changes);
}

} // namespace cxxray
