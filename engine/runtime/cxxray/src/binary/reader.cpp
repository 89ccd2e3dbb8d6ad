// Reads the binary format. What has not changed since the file was written stays in it, as runs, until it is applied.
#include "../text/scanner.hpp"
#include "decoder.hpp"

namespace cxxray {
namespace detail::binary {
namespace {

/// The one size that all the numbers in a plain union have, or 0 if they differ.
std::size_t word_size(const Type& type) {
    if (type.kind == Kind::array) {
        return word_size(*type.element);
    }
    std::size_t size = is_number(type) && !is_long_double(type) ? type.size : 0;
    for (const Field& field : type.fields) {
        const std::size_t own = field.member->bit_width == 0 ? word_size(*field.member->type) : 0;
        size = &field == type.fields.data() || own == size ? own : 0;
    }
    return size;
}

/// The same for the union that a place is, or is a member of.
std::size_t word_size(const Place& place) {
    std::size_t size = word_size(place.type());
    const Member* member = place.member();
    for (std::size_t index = 0;
         member != nullptr && member->placement.overlaps && index < member->owner->members.size(); ++index) {
        const Member& sibling = member->owner->members[index];
        size = !sibling.placement.overlaps || (sibling.bit_width == 0 && word_size(*sibling.type) == size) ? size : 0;
    }
    return size;
}

class BinaryReader {
public:
    BinaryReader(std::string_view file, Changes& changes)
        : file_(file), decoder_(file.substr(0, file.size() - sizeof(std::uint64_t))), changes_(&changes),
          plan_(&Plan::of(changes)) {
        decoder_.name_of = [this](std::size_t index) { return name_of(index); };
    }

    void read() {
        try {
            cursor().take(magic.size() + sizeof version);
            has_turned_unions_ =
                (load<std::uint32_t>(cursor().take(sizeof version)) == big_endian_unions) != is_big_endian();
            plan_->add_catalog(std::string(cursor().text()));
            read_headings();
            for (std::size_t index = 0; index < objects_.size(); ++index) {
                read_object(index);
            }
            if (!cursor().rest().empty()) {
                throw Malformed{"more follows its last object"};
            }
        } catch (const Malformed& malformed) {
            throw Error("the checkpoint is damaged at byte " + std::to_string(position()) + ": " + malformed.cause +
                        "; use another copy");
        } catch (const MissingMember& missing) {
            throw Error(missing.cause() + "; a lenient restore would skip it", path_of(missing));
        } catch (const Error& error) {
            throw Error(error.cause(), path_of(error));
        }
    }

private:
    struct Listed {
        /// Null if a lenient restore passes over it.
        Root* root = nullptr;
        const Shape* shape = nullptr;
        std::string_view name;
    };

    struct Spelled {
        std::string_view spelling;
        const Type* type = nullptr;
        const Shape* shape = nullptr;
    };

    /// A run of members, or else one that takes a look.
    struct Step {
        const Run* run = nullptr;
        std::size_t part = 0;
    };

    Cursor& cursor() { return decoder_.cursor; }
    std::size_t position() { return static_cast<std::size_t>(cursor().rest().data() - file_.data()); }
    std::string name_of(std::size_t index) const {
        return objects_[index].name.empty() ? objects_[index].root->name() : std::string(objects_[index].name);
    }
    std::string path_of(const Error& error) const {
        return !error.path().empty() || !current_ ? error.path() : Plan::path_of(*current_);
    }

    void read_headings() {
        decoder_.object_count = cursor().below(cursor().rest().size());
        objects_.reserve(decoder_.object_count);
        std::vector<Spelled> types;
        while (objects_.size() < decoder_.object_count) {
            const std::size_t heading = cursor().below((std::uint64_t{types.size()} + 1) * 4);
            if (heading / 4 == types.size()) {
                const std::string_view spelling = cursor().text();
                types.push_back({spelling, nullptr, nullptr});
            }
            const auto storage = static_cast<Storage>(heading % 4);
            if (storage != Storage::heap && named_count_++ != objects_.size()) {
                throw Malformed{"its heap objects do not come last"};
            }
            objects_.push_back(open(types[heading / 4], storage));
            if (objects_.back().shape == nullptr) {
                throw Malformed{"an object has a type that its catalog does not describe"};
            }
        }
    }

    Listed open(Spelled& type, Storage storage) {
        const std::string_view name = storage == Storage::heap ? "" : cursor().text();
        if (storage != Storage::heap && (name.empty() || generated_number(name, heap_prefix))) {
            throw Malformed{"an object has no name of its own"};
        }
        if (storage == Storage::external || storage == Storage::static_member) {
            const Part* part = plan_->catalog()->object(name);
            Root* root = plan_->open_listed(name, storage, type.spelling);
            if (root != nullptr && root->is_declared) {
                throw Malformed{"two objects have the same name"};
            }
            return {root, part == nullptr ? nullptr : part->shape, name};
        }
        if (type.shape == nullptr) {
            type = {type.spelling, find_spelled(changes_->dictionary(), type.spelling),
                    plan_->catalog()->declared(type.spelling)};
        }
        return {storage == Storage::heap ? &plan_->declare_next(type.type, type.spelling)
                                         : &plan_->declare(type.type, type.spelling, name),
                type.shape, name};
    }

    void read_object(std::size_t index) {
        const Listed& object = objects_[index];
        current_.reset();
        if (object.root != nullptr && !(object.root->has_unknown_type && changes_->is_lenient())) {
            const Place place = plan_->place_of(*object.root);
            if (Plan::pairing_of(place) == nullptr || Plan::pairing_of(place)->whole != object.shape) {
                throw Malformed{"it has an object twice"};
            }
            // A static member that may only be written is in the file, but it is not restored.
            if (place.is_restorable()) {
                read_or_skip(*object.shape, [&] { read_value(place); });
                return;
            }
        }
        decoder_.pass(*object.shape, 0);
    }

    /// If `read` fails in a lenient restore, the value of this shape is passed over.
    template <class Read>
    void read_or_skip(const Shape& shape, Read read) {
        const Cursor start = cursor();
        try {
            read();
        } catch (const Error& error) {
            if (!changes_->is_lenient()) {
                throw;
            }
            plan_->skip(error, path_of(error), current_ ? *current_ : Spot());
            cursor() = start;
            decoder_.pass(shape, 0);
        }
    }

    void read_value(const Place& place) {
        Pairing& pairing = *Plan::pairing_of(place);
        const Shape& shape = *pairing.shape;
        current_ = Plan::spot_of(place);
        require_restorable(place);
        const Shape& outer = pairing.whole->form == Shape::Form::maybe ? pairing.whole->inner() : *pairing.whole;
        if (outer.form == Shape::Form::bytes) {
            read_bytes(place, cursor().take(outer.counts[0]));
        } else if (shape.has_elements()) {
            read_elements(place, pairing);
        } else if (shape.has_labels() || shape.form == Shape::Form::tuple) {
            read_parts(place, pairing);
        } else if (shape.form == Shape::Form::variant) {
            const std::size_t index = cursor().below(shape.parts.size());
            changes_->select(place, index);
            read_or_skip(*shape.parts[index].shape, [&] { read_value(changes_->element(place, index)); });
        } else if (shape.form == Shape::Form::string) {
            changes_->set_string(place, std::string(cursor().text()));
        } else if (!shape.is_number()) {
            read_link(place);
        } else if (pairing.is_verbatim && slot_of(place).bit_width == 0 && !is_long_double(place.type())) {
            Scalar number;
            reorder(std::memcpy(number.bytes.data(), cursor().take(place.type().size).data(), place.type().size),
                    place.type().size);
            plan_->assign(place, Assignment::Form::number,
                          place.type().kind == Kind::boolean ? Scalar::of(number.bytes[0] != 0) : number);
        } else {
            changes_->set_number(place, decoder_.number_text(shape));
        }
    }

    void read_bytes(const Place& place, std::string_view given) {
        std::string bytes(given);
        const std::size_t word = has_turned_unions_ ? word_size(place) : 1;
        if (word == 0 || bytes.size() % word != 0) {
            throw MissingMember("it was saved as its bytes, by a machine with the other byte order; give the union a "
                                "[Tag] and save it again");
        }
        for (std::size_t start = 0; word > 1 && start < bytes.size(); start += word) {
            std::reverse(&bytes[start], &bytes[start] + word);
        }
        changes_->set_bytes(place, std::move(bytes));
    }

    void read_link(const Place& pointer) {
        const std::size_t link = cursor().below(first_link + (std::uint64_t{objects_.size()} * 2));
        const std::string_view text = link % 2 == 1 ? cursor().text() : "";
        if (link < first_link) {
            link == null_link ? changes_->set_null(pointer) : changes_->set_string(pointer, std::string(text));
            return;
        }
        const std::size_t index = (link - first_link) / 2;
        if (text.empty() && index >= named_count_ && plan_->point_to_numbered(pointer, index - named_count_)) {
            return;
        }
        const Listed& target = objects_[index];
        if (target.root == nullptr) {
            throw MissingMember("it leads to " + excerpt(target.name) + ", which is skipped");
        }
        try {
            Place place = plan_->target_of(pointer, *target.root);
            if (Scanner steps(text); !text.empty()) {
                place = read_steps(steps, *changes_, place, nullptr);
                if (!steps.at_end()) {
                    throw Malformed{"a pointer has no path"};
                }
            }
            plan_->add_link(pointer, &place, 0);
        } catch (const UnknownObject& unknown) {
            if (!changes_->is_lenient()) {
                throw;
            }
            plan_->skip_unknown(unknown, path_of(unknown), &pointer);
        }
    }

    void read_run(const Place& place, const Run* run, std::size_t count) {
        changes_->seek(position());
        cursor().take(run->measure(cursor().rest(), std::max<std::size_t>(count, 1)));
        plan_->assign_packed(place, {run, static_cast<std::uint32_t>(count)});
    }

    const std::vector<Step>& steps_of(Pairing& record) {
        const auto [entry, is_new] = steps_.try_emplace(&record);
        std::vector<Step>& steps = entry->second;
        // The parts of a map's entry go their own ways.
        const bool may_pack = record.shape->form != Shape::Form::overlay && record.shape->form != Shape::Form::pair;
        const std::vector<Fate>& fates = plan_->pairings().fates(record);
        for (std::size_t part = 0; is_new && part < fates.size();) {
            Run run;
            const std::size_t first = part;
            while (may_pack && part < fates.size() && fates[part].index != unmatched && !fates[part].is_given &&
                   run.add_field(*record.type, fates[part].index, 0, &plan_->pairings(), fates[part].pairing)) {
                ++part;
            }
            steps.push_back(part == first ? Step{nullptr, part++} : Step{plan_->keep(std::move(run)), first});
        }
        return steps;
    }

    void read_parts(const Place& record, Pairing& pairing) {
        const Shape& shape = *pairing.shape;
        const std::vector<Step>& steps = steps_of(pairing);
        if (shape.form == Shape::Form::record) {
            plan_->expect(record, steps.size());
        }
        for (const Step& step : steps) {
            current_ = Plan::spot_of(record);
            if (step.run != nullptr) {
                read_run(record, step.run, 0);
            } else if (const Part& part = shape.parts[step.part]; decoder_.is_present(shape, part)) {
                read_or_skip(*part.shape, [&] { read_part(record, step.part); });
            }
        }
    }

    void read_part(const Place& record, std::size_t index) {
        const Shape& shape = *Plan::pairing_of(record)->shape;
        const Part& part = shape.parts[index];
        if (const Capture capture = plan_->capture(record, part.name); capture.value != nullptr) {
            const Cursor start = cursor();
            decoder_.pass(*part.shape, 0, capture.value);
            if (capture.is_taken) {
                return;
            }
            cursor() = start;
        }
        if (const auto child =
                shape.has_labels() ? plan_->matched_child(record, index) : changes_->element(record, index)) {
            read_value(*child);
        } else if (!decoder_.is_empty(*part.shape)) {
            throw no_such_member(record.type(), part.name);
        }
    }

    const Run* run_of(Pairing& list) {
        const auto [entry, is_new] = runs_.try_emplace(&list);
        const Type& type = *list.type;
        if (Run run; is_new && !is_keyed(type) && type.internals.container.bits.get == nullptr &&
                     run.add(*type.element, 0, &plan_->pairings(), plan_->pairings().fates(list).front().pairing)) {
            entry->second = plan_->keep(std::move(run));
        }
        return entry->second;
    }

    void read_elements(const Place& list, Pairing& pairing) {
        const Shape& shape = *pairing.shape;
        const Type& type = list.type();
        const std::size_t count = decoder_.length(shape);
        if (is_container(type)) {
            changes_->resize(list, count);
        }
        // Elements with no values must not pass for ones that the file has paid for.
        const std::size_t given = decoder_.is_empty(shape.inner()) ? 0 : count;
        const Run* run = given > 0 && (type.kind != Kind::array || count <= type.length) ? run_of(pairing) : nullptr;
        if (run != nullptr) {
            read_run(list, run, count);
        }
        for (std::size_t index = 0; run == nullptr && index < given; ++index) {
            current_ = Plan::spot_of(list);
            read_or_skip(shape.inner(), [&] { read_value(changes_->element(list, index)); });
        }
        current_ = Plan::spot_of(list);
        if (shape.form == Shape::Form::set || shape.form == Shape::Form::map) {
            if (Iteration iteration = decoder_.iteration(count);
                iteration.buckets.count > 0 && type.internals.container.reinsert != nullptr) {
                plan_->set_iteration(list, std::move(iteration));
            }
        }
    }

    std::string_view file_;
    Decoder decoder_;
    Changes* changes_;
    Plan* plan_;
    bool has_turned_unions_ = false;
    std::vector<Listed> objects_;
    std::size_t named_count_ = 0;
    std::unordered_map<const Pairing*, std::vector<Step>> steps_;
    std::unordered_map<const Pairing*, const Run*> runs_;
    /// The value that an error would be about.
    std::optional<Spot> current_;
};

} // namespace
} // namespace detail::binary

void BinaryAgent::read(std::string_view checkpoint, Changes& changes) {
    using namespace detail::binary;
    if (!detail::starts_with(checkpoint, magic)) {
        throw Error("it is no binary checkpoint; a manager with no agent reads any of the formats");
    }
    constexpr std::size_t least_bytes = magic.size() + (2 * sizeof version) + sizeof(std::uint64_t);
    if (checkpoint.size() >= least_bytes && load<std::uint32_t>(checkpoint.substr(magic.size())) > version) {
        throw Error("the checkpoint needs a later release of cxxray");
    }
    const std::string_view body = checkpoint.substr(0, checkpoint.size() - sizeof(std::uint64_t));
    Checksum checksum;
    checksum.add(body);
    if (checkpoint.size() < least_bytes || checksum.value() != load<std::uint64_t>(checkpoint.substr(body.size()))) {
        throw Error("the checkpoint is cut short or damaged, since its checksum is wrong; use another copy, and open "
                    "it in binary mode");
    }
    BinaryReader(checkpoint, changes).read();
}

} // namespace cxxray
