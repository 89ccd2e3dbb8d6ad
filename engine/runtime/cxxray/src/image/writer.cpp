// Writes an image.
#include "../../image.hpp"
#include "../memory/survey.hpp"
#include "form.hpp"

#include <ostream>

namespace cxxray {
namespace detail::image {
namespace {

/// The bytes of a number that hold its value. The x87's `long double` has padding after those.
std::size_t value_bytes(const Type& type) {
    return is_long_double(type) && std::numeric_limits<long double>::digits == 64 ? 10 : type.size;
}

/// Runs `write`, and puts what `step` gives before the path of any error.
template <class Write, class Step>
void at_step(Write write, Step step) {
    try {
        write();
    } catch (const Error& error) {
        throw Error(error.cause(), step() + error.path());
    }
}

class Writer {
public:
    explicit Writer(Survey& survey) : survey_(&survey) {}

    std::string write() {
        list_objects();
        image_.resize(static_cast<std::size_t>(tables_end(header_)));
        for (const Run& run : runs_) {
            if (run.form->is_raw) {
                const std::size_t alignment = std::max(run.form->type->alignment, min_alignment);
                header_.alignment = std::max(header_.alignment, static_cast<std::uint32_t>(alignment));
                extend((alignment - (image_.size() % alignment)) % alignment);
                each_object(run, &Writer::raw_item);
            }
        }
        header_.contents = end();
        for (const Run& run : runs_) {
            each_object(run, &Writer::contents);
        }
        header_.texts = end();
        append(texts_);
        write_links();
        write_tables();
        return std::move(image_);
    }

private:
    struct Run {
        const Form* form;
        std::uint32_t type_name;
        std::vector<const Allocation*> objects;
    };

    struct Name {
        const Allocation* object;
        std::uint32_t type_name;
        std::uint32_t text;
    };

    /// An object or a part of the contents, or several that lie side by side.
    struct Item {
        std::uintptr_t address;
        const Form* form;
        const Allocation* object;
        std::uint32_t offset;
        std::size_t count;
    };

    struct Link {
        Ref value;
        const Allocation* object;
        std::size_t offset;
    };

    std::uint32_t add_text(std::string_view text) {
        const auto start = static_cast<std::uint32_t>(texts_.size());
        texts_.append(text).push_back('\0');
        return start;
    }

    void list_objects() {
        std::unordered_map<const Type*, std::size_t> indices;
        for (const Allocation* object : survey_->objects()) {
            if (!is_restored(object->member)) {
                continue;
            }
            const auto [index, is_new] = indices.try_emplace(object->type, runs_.size());
            if (is_new) {
                at_step([&] { add_run(*object->type); }, [&] { return object->name; });
            }
            Run& run = runs_[index->second];
            run.objects.push_back(object);
            if (object->storage != Storage::heap) {
                names_.push_back({object, run.type_name, is_unnamed(object->name) ? 0 : add_text(object->name)});
            }
        }
        for (auto& [name, entry] : layouts_.entries) {
            entry.name = add_text(name);
        }
        header_.run_count = static_cast<std::uint32_t>(runs_.size());
        header_.name_count = static_cast<std::uint32_t>(names_.size());
        header_.layout_count = static_cast<std::uint32_t>(layouts_.entries.size());
        header_.alignment = min_alignment;
    }

    void add_run(const Type& type) {
        const Form& form = forms_.usable(type);
        if (!form.is_raw && !type.can_create()) {
            throw Error(why_not_creatable(type));
        }
        layouts_.add(forms_, type);
        runs_.push_back({&form, add_text(type.name()), {}});
    }

    void each_object(const Run& run, void (Writer::*write_value)(const Form&, char*)) {
        for (const Allocation* object : run.objects) {
            object_ = object;
            offsets_.try_emplace(object, end());
            at_step([&] { (this->*write_value)(*run.form, static_cast<char*>(object->address)); },
                    [&] { return object->name; });
        }
    }

    std::uint32_t end() const { return static_cast<std::uint32_t>(image_.size()); }

    /// Appends zeros, and returns where they start.
    std::size_t extend(std::size_t count) {
        if (count >= past_end - image_.size()) {
            throw Error("an image holds less than 2 GiB");
        }
        image_.append(count, '\0');
        return image_.size() - count;
    }

    void append(std::string_view bytes) {
        const std::size_t at = extend(bytes.size());
        bytes.copy(&image_[at], bytes.size());
    }

    void patch(std::size_t at, std::size_t number) { write_at(&image_[at], static_cast<std::uint32_t>(number)); }
    void word(std::size_t number) { patch(extend(sizeof(std::uint32_t)), number); }

    void raw_item(const Form& form, char* value) {
        const std::uintptr_t address = number_of(value);
        Item* last = items_.empty() ? nullptr : &items_.back();
        if (last != nullptr && last->form == &form && last->object == object_ &&
            last->address + (last->count * form.stride()) == address &&
            last->offset + (last->count * form.stride()) == end()) {
            ++last->count;
        } else {
            items_.push_back({address, &form, object_, end(), 1});
        }
        raw(form, value, extend(form.stride()));
    }

    /// Fills in the bytes of a raw value.
    void raw(const Form& form, char* value, std::size_t at) {
        const Type& type = *form.type;
        if (type.kind == Kind::pointer) {
            links_.push_back({Ref(type, value), object_, at});
        } else if (is_number(type) || type.is_union) {
            std::memcpy(&image_[at], value, value_bytes(type));
        }
        for (std::size_t offset = 0; form.element != nullptr && offset < type.size; offset += form.element->stride()) {
            raw(*form.element, value + offset, at + offset);
        }
        for (const Part& part : form.parts) {
            if (!part.is_alive_in(value)) {
                continue;
            }
            if (part.width != 0) {
                copy_bits(part, value, &image_[at]);
            } else if (part.is_bytes) {
                std::memcpy(&image_[at + part.offset], value + part.offset, part.form->type->size);
            } else if (part.form->is_raw) {
                raw(*part.form, value + part.offset, at + part.offset);
            }
        }
    }

    /// Appends the items that are needed to rebuild a value or its members.
    void contents(const Form& form, char* value) {
        check_nesting(depth_, form.levels);
        if (!form.has_contents) {
            return;
        }
        ++depth_;
        if (!form.is_raw) {
            rebuilt_item(form, value);
        }
        for (std::size_t index = 0; form.element != nullptr && index < form.type->length; ++index) {
            at_step([&] { contents(*form.element, value + (index * form.element->type->size)); },
                    [&] { return "[" + std::to_string(index) + "]"; });
        }
        for (const Part& part : form.parts) {
            if (!part.is_bytes && part.is_alive_in(value)) {
                at_step([&] { contents(*part.form, value + part.offset); },
                        [&] { return "." + form.type->fields[part.field].name; });
            }
        }
        --depth_;
    }

    void rebuilt_item(const Form& form, char* value) {
        const Type& type = *form.type;
        items_.push_back({number_of(value), &form, object_, end(), 1});
        switch (type.kind) {
        case Kind::string:
            word(object_at<std::string>(value).size());
            append(object_at<std::string>(value));
            break;
        case Kind::pointer: links_.push_back({Ref(type, value), object_, extend(4)}); break;
        case Kind::iterator: links_.push_back({Ref(type, value), object_, extend(8)}); break;
        case Kind::array:
        case Kind::sequence:
        case Kind::set:
        case Kind::map:
        case Kind::optional:
        case Kind::variant:
        case Kind::record: composite_item(type, value); break;
        case Kind::adapted: adapted_item(Ref(type, value)); break;
        case Kind::opaque:
        case Kind::boolean:
        case Kind::integer:
        case Kind::floating:
        case Kind::enumeration:
        case Kind::atomic: break;
        }
    }

    void adapted_item(const Ref& value) {
        const std::size_t lasting = items_.size();
        word(1);
        item(PlainValue(value).ref());
        items_.erase(items_.begin() + static_cast<std::ptrdiff_t>(lasting), items_.end());
    }

    void composite_item(const Type& type, char* value) {
        const Children children = RefAccess::ordered(Ref(type, value), survey_);
        const bool is_variant = type.kind == Kind::variant;
        const std::size_t head = is_variant ? type.internals.variant.index(value) : children.size();
        if (is_variant && head >= children.size()) {
            throw Error("the variant is valueless");
        }
        if (is_variant || (is_container(type) && head > 0)) {
            require_elements(type, head);
        }
        word(head);
        const std::size_t byte_count = extend(is_keyed(type) ? 4 : 0);
        for (std::size_t index = 0; index < children.size(); ++index) {
            const auto step = [&] {
                std::string path = "@";
                children.append_step(path, index);
                return path.substr(1);
            };
            if (const Ref child = children[index]) {
                at_step([&] { item(child); }, step);
            }
        }
        if (is_keyed(type)) {
            patch(byte_count, image_.size() - byte_count - 4);
        }
    }

    void item(const Ref& value) {
        auto* const address = static_cast<char*>(value.address());
        if (address == nullptr) {
            image_[extend(1)] = value.get<bool>() ? 1 : 0;
            return;
        }
        const Form& form = forms_.usable(value.type());
        if (form.is_raw) {
            raw_item(form, address);
        }
        contents(form, address);
    }

    /// The offset of a value that the survey found. Of the items around it, the innermost that holds its type counts.
    std::size_t offset_of(const Location& location) {
        const Ref& value = location.found.value;
        const std::uintptr_t address = number_of(value.address());
        const auto starts_by = [&](const Item& item) { return item.address <= address; };
        for (auto item = std::partition_point(items_.begin(), items_.end(), starts_by); item != items_.begin();) {
            const Type& type = *(--item)->form->type;
            const std::size_t within = address - item->address;
            if (item->object != &location.object->allocation ||
                !lies_in(address, item->address, type.size * item->count)) {
                continue;
            }
            const Ref element(type,
                              static_cast<char*>(value.address()) - (within % std::max<std::size_t>(type.size, 1)));
            if (item->form->is_raw ? is_raw_part(element, value) : within == 0 && type == value.type()) {
                return item->offset + within;
            }
        }
        throw Error("it leads to something that is not saved; make it null");
    }

    bool is_raw_part(const Ref& outer, const Ref& value) {
        return forms_.of(value.type()).is_raw && find_inside(outer, {value.address(), &value.type()}, nullptr);
    }

    void write_link(const Link& link) {
        const Ref& value = link.value;
        if (is_null(value)) {
            if (value.type().pointer_kind == PointerKind::reference) {
                throw Error("a reference must lead to something");
            }
            return;
        }
        auto location = survey_->locate_target(value);
        if (!location && survey_->locate_link(value, nullptr)) {
            throw Error("an image cannot hold a pointer into a std::string; keep an index in its place");
        }
        if (!location) {
            // The survey has refused any other pointer that leads outside the objects.
            const auto* text = static_cast<const char*>(pointer_value(value));
            patch(link.offset, end());
            append({text, std::strlen(text) + 1});
            return;
        }
        if (&location->object->allocation != link.object) {
            targets_.insert(&location->object->allocation);
        }
        Ref& found = location->found.value;
        if (value.type().kind == Kind::iterator) {
            const std::string path = survey_->pointer_text(value);
            patch(link.offset, offset_of(*location));
            patch(link.offset + 4, std::stoul(path.substr(path.rfind('[') + 1)));
            return;
        }
        // A container that is a base is an item of its own.
        if (const Type& pointee = *value.type().element; is_container(pointee) && is_class(found.type())) {
            found = Ref(pointee, pointer_value(value));
        }
        const std::size_t within = number_of(pointer_value(value)) - number_of(found.address());
        patch(link.offset, offset_of(*location) + (within > 0 && within == found.type().size ? past_end : within));
    }

    void write_links() {
        sort_stably(items_, [](const Item& left, const Item& right) { return left.address < right.address; });
        for (const Link& link : links_) {
            const Query pointer{link.value.address(), &link.value.type()};
            at_step([&] { write_link(link); }, [&] { return survey_->path_of(pointer).value_or(link.object->name); });
        }
    }

    const Name* root() const {
        const Name* first = nullptr;
        for (const Name& name : names_) {
            if (name.object->storage != Storage::static_member) {
                if (targets_.count(name.object) == 0) {
                    return &name;
                }
                first = first == nullptr ? &name : first;
            }
        }
        return first;
    }

    void write_tables() {
        magic.copy(header_.magic.data(), header_.magic.size());
        target_name.copy(header_.target.data(), header_.target.size());
        header_.version = version;
        header_.size = end();
        header_.hash = layouts_.hash();
        if (const Name* name = root()) {
            header_.root_type = name->type_name;
            header_.root = offsets_[name->object];
        }
        char* next = image_.data();
        const auto put = [&](const auto& entry) { write_at(std::exchange(next, next + sizeof entry), entry); };
        put(header_);
        for (const Run& run : runs_) {
            put(RunEntry{run.type_name, offsets_[run.objects.front()], static_cast<std::uint32_t>(run.objects.size())});
        }
        for (const Name& name : names_) {
            const auto storage = std::find(storages.begin(), storages.end(), name.object->storage) - storages.begin();
            put(NameEntry{name.text, offsets_[name.object], static_cast<std::uint32_t>(storage)});
        }
        for (const auto& [name, entry] : layouts_.entries) {
            put(entry);
        }
    }

    Survey* survey_;
    Forms forms_;
    LayoutTable layouts_;
    Header header_{};
    std::string image_;
    std::string texts_ = std::string(1, '\0');
    std::vector<Run> runs_;
    std::vector<Name> names_;
    std::vector<Item> items_;
    std::vector<Link> links_;
    std::unordered_map<const Allocation*, std::uint32_t> offsets_;
    /// The objects that others point into.
    std::unordered_set<const Allocation*> targets_;
    /// The object that is being written.
    const Allocation* object_ = nullptr;
    unsigned depth_ = 0;
};

} // namespace

Result save(const Ref& root, const std::string& path) {
    Manager manager;
    ImageAgent agent;
    manager.set_agent(&agent);
    manager.set_saves_variables(false);
    manager.set_adopts_from_stack(true);
    try {
        const Ref object = complete_object(root);
        if (!object) {
            throw Error("the class of this " + root.type().name() + " is unknown; export it, and compile with RTTI",
                        "root");
        }
        manager.adopt_reachable(manager.declare(object.type(), "root", object.address()));
    } catch (const Error& error) {
        return {error, {}};
    }
    return manager.write_file(path);
}

} // namespace detail::image

void ImageAgent::write(const Snapshot& snapshot, std::ostream& stream) {
    const std::string image = detail::image::Writer(*snapshot.survey_).write();
    stream.write(image.data(), static_cast<std::streamsize>(image.size()));
}

} // namespace cxxray
