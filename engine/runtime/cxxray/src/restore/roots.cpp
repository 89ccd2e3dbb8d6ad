// The objects that a checkpoint declares or names.
#include "../compat/trick_forms.hpp"
#include "../text/scanner.hpp"
#include "plan.hpp"

namespace cxxray::detail {
namespace {

std::string unknown_type(std::string_view spelling) {
    return "the type " + excerpt(spelling) +
           " is unknown; export it, and include its io_ header, or give the class that it has become a [FormerName]";
}

/// Whether the pointer that leads to it could give it another type, as it can to no plain class.
bool may_be_retyped(std::string_view spelling) { return spelling.find('<') != std::string_view::npos; }

std::string_view template_of(std::string_view name) { return name.substr(0, name.find_first_of("<[")); }

} // namespace

std::size_t heap_number(std::string_view name) {
    const bool is_padded = name.size() > heap_prefix.size() + 1 && name[heap_prefix.size()] == '0';
    return is_padded ? SIZE_MAX : generated_number(name, heap_prefix).value_or(SIZE_MAX);
}

Root& Plan::add_root(Allocation allocation) {
    Root& root = roots_.emplace_back();
    root.edit.type = &plain_of(*allocation.type);
    root.edit.root = &root;
    root.edit.position = position_;
    root.allocation = std::move(allocation);
    return root;
}

void Plan::mark_cleared(Root& root) const {
    const Member* member = root.allocation.member;
    const bool is_spared = clearing_ == Clearing::as_trick && !is_saved_by_trick(*root.allocation.type);
    root.edit.clearing = is_spared || (member != nullptr && !is_clearable(*member)) ? Clearing::none : clearing_;
}

void Plan::clear_all(Clearing clearing) {
    clearing_ = std::max(clearing_, clearing);
    for (; cleared_roots_ < roots_.size(); ++cleared_roots_) {
        Root& root = roots_[cleared_roots_];
        if (root.is_declared && !root.has_unknown_type && !std::exchange(root.is_fresh_mention, true)) {
            fresh_mentions_.push_back(&root);
        }
    }
    for (Root* root : std::exchange(fresh_mentions_, {})) {
        if (root->declared_at > position_) {
            fresh_mentions_.push_back(root);
            continue;
        }
        wipe(root->edit);
        mark_cleared(*root);
        root->is_fresh_mention = false;
    }
}

Root& Plan::root_of(const Allocation& allocation) {
    Root*& root = existing_[&allocation];
    if (root == nullptr) {
        root = &add_root(allocation);
        mark_cleared(*root);
    }
    return *root;
}

Root& Plan::root_of(const Member& static_member) {
    Root*& root = existing_[&static_member];
    if (root == nullptr) {
        root = &add_root({static_name(static_member), static_member.type, static_member.static_address,
                          Storage::static_member, 0, &static_member});
        mark_cleared(*root);
    }
    return *root;
}

Root* Plan::find_root(std::string_view name) {
    if (const std::size_t number = heap_number(name); number < numbered_.size()) {
        return numbered_[number].root;
    }
    if (const auto declared = declared_.find(name); declared != declared_.end()) {
        return declared->second;
    }
    if (const Entry* entry = allocations_->find(name)) {
        return &pair_with_catalog(root_of(*entry), name);
    }
    for (const auto& [prefix, storage] : {std::pair(local_prefix, Storage::local),
                                          {extern_prefix, Storage::external},
                                          {trick_extern_prefix, Storage::external}}) {
        if (const auto number = generated_number(name, prefix)) {
            if (unnamed_.count(storage) == 0) {
                unnamed_[storage] = allocations_->unnamed(storage);
            }
            // A file that brings its own unnamed locals has numbered them among themselves.
            const bool is_known =
                *number < unnamed_[storage].size() && (storage == Storage::external || !declares_locals_);
            return is_known ? &pair_with_catalog(root_of(*unnamed_[storage][*number]), name) : nullptr;
        }
    }
    const Member* member = find_static(*dictionary_, name);
    return member == nullptr ? nullptr : &pair_with_catalog(root_of(*member), name);
}

Place Plan::place_of(Root& root) {
    if (root.has_unknown_type) {
        throw UnknownObject(unknown_type(unknown_types_[&root]));
    }
    if (!std::exchange(root.is_fresh_mention, true)) {
        fresh_mentions_.push_back(&root);
    }
    const Member* member = root.allocation.member;
    Place place;
    place.owner_ = &root.edit;
    place.index_ = itself;
    place.type_ = root.edit.type;
    place.member_ = member;
    place.pairing_ = root.catalog == catalog_ ? root.pairing : nullptr;
    place.is_restorable_ = member == nullptr || (member->annotations.io.restore && !member->is_const);
    return place;
}

void Plan::add_cleared_roots() {
    HeldStatics statics;
    const auto clear_statics = [&](const Type& type) {
        for (const Member* member : statics.add(type)) {
            root_of(*member);
        }
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t index = 0, count = roots_.size(); index < count; ++index) {
        clear_statics(*roots_[index].allocation.type);
    }
    for (const auto& [serial, entry] : allocations_->by_age()) {
        if (declared_.count(entry.name) == 0) {
            clear_statics(*root_of(entry).allocation.type);
        }
    }
}

void Plan::add_catalog(std::string text, std::size_t start, std::size_t end) {
    sections_.push_back({start, end, std::make_unique<Catalog>(std::move(text))});
    catalog_ = catalog_at(position_);
}

const Catalog* Plan::catalog_at(std::size_t position) const {
    const auto found =
        std::partition_point(sections_.begin(), sections_.end(), [&](const Section& it) { return it.end < position; });
    return found != sections_.end() && found->start <= position ? found->catalog.get() : nullptr;
}

/// The catalog knows it by the name that the file uses, which may be a former one.
Root& Plan::pair_with_catalog(Root& root, std::string_view name) {
    if (std::exchange(root.catalog, catalog_) != catalog_) {
        const Part* part = catalog_ == nullptr ? nullptr : catalog_->object(name);
        root.pairing = part == nullptr ? nullptr
                                       : &pairings_->of(*part->shape, *root.allocation.type,
                                                        {part->units, units_of(root.allocation.member)});
    }
    return root;
}

Root& Plan::add_declared(const Type* type, std::string_view spelling, Storage storage) {
    const bool is_heap = storage == Storage::heap;
    const bool is_known = type != nullptr;
    if (!is_known && !options_.lenient && (!is_heap || catalog_ == nullptr || !may_be_retyped(spelling))) {
        throw MissingMember(unknown_type(spelling));
    }
    if (!is_known) {
        // It keeps its place, and whether it is an array.
        type = spelling.back() == ']' ? &array_of(descriptor<void>(), 0) : &descriptor<void>();
    }
    const bool may_be_empty = is_heap && type->kind == Kind::array && type->element->size != 0;
    if (is_known && type->size == 0 && !may_be_empty) {
        throw Error("a value of type " + type->name() + " cannot be created");
    }
    if (last_declared_.type != type || last_declared_.catalog != catalog_ || last_declared_.spelling != spelling) {
        check_nesting(0, levels_of(*type));
        const Shape* shape = catalog_ == nullptr ? nullptr : catalog_->declared(spelling);
        last_declared_ = {type, catalog_, std::string(spelling),
                          shape == nullptr ? nullptr : &pairings_->of(*shape, *type)};
    }
    Root& root = add_root({{}, type, nullptr, storage});
    root.catalog = catalog_;
    root.pairing = last_declared_.pairing;
    root.is_declared = true;
    root.declared_at = position_;
    root.has_unknown_type = root.is_consumed = !is_known;
    if (!is_known) {
        unknown_types_[&root] = spelling;
    }
    declares_locals_ = declares_locals_ || (!is_heap && is_known);
    return root;
}

Root& Plan::declare_next(const Type* type, std::string_view spelling) {
    Root& root = add_declared(type, spelling, Storage::heap);
    root.number = static_cast<std::uint32_t>(numbered_.size());
    numbered_.push_back({&root, type});
    return root;
}

/// A file's object goes into the one that the program has added under its name.
Root& Plan::declare_extern(const Allocation& existing, const Type* type, std::string_view spelling) {
    if (type == nullptr || type->name() != existing.type->name()) {
        throw Error(excerpt(existing.name) + " is an extern of the program with the type " + existing.type->name() +
                    ", so the checkpoint may not declare it as " + excerpt(spelling) + "; rename one of the two");
    }
    Root& root = root_of(existing);
    const Shape* shape = catalog_ == nullptr ? nullptr : catalog_->declared(spelling);
    root.catalog = catalog_;
    root.pairing = shape == nullptr ? nullptr : &pairings_->of(*shape, *type);
    declared_.emplace(root.allocation.name, &root);
    return root;
}

Root& Plan::declare(const Type* type, std::string_view spelling, std::string_view name) {
    const std::size_t heap_index = heap_number(name);
    if (heap_index < numbered_.size() || (!declared_.empty() && declared_.count(name) != 0)) {
        throw Error(excerpt(name) + " is declared twice");
    }
    if (heap_index == numbered_.size()) {
        return declare_next(type, spelling);
    }
    const bool is_heap = generated_number(name, heap_prefix).has_value();
    if (!is_heap) {
        check_name(name);
    }
    const Entry* existing = allocations_->find(name);
    if (const auto unnamed = unnamed_.find(Storage::local); unnamed != unnamed_.end()) {
        const std::size_t number = generated_number(name, local_prefix).value_or(SIZE_MAX);
        existing = number < unnamed->second.size() ? unnamed->second[number] : existing;
    }
    if (existing != nullptr && existing_.count(existing) != 0) {
        throw NotYetDeclared(excerpt(name) + " is declared after it has been used");
    }
    if (existing != nullptr && existing->storage != Storage::local) {
        return declare_extern(*existing, type, spelling);
    }
    Root& root = add_declared(type, spelling, is_heap ? Storage::heap : Storage::local);
    root.allocation.name = name;
    if (!name.empty()) {
        declared_.emplace(root.allocation.name, &root);
    }
    return root;
}

Root& Plan::require_listed(std::string_view name, Storage storage, std::string_view spelling) {
    Root* root = find_root(name);
    if (root == nullptr) {
        throw MissingMember(storage == Storage::static_member ? "there is no such static member"
                                                              : "the manager knows no extern of this name");
    }
    // Any other change of type shows in the values, each of which is checked.
    const Type* type = storage == Storage::static_member ? root->allocation.type : dictionary_->find(spelling);
    const Type* own = &unwrap(*root->allocation.type);
    for (type = type == nullptr ? type : &unwrap(*type); is_c_array(*own); own = own->element) {
        type = type != nullptr && is_c_array(*type) ? type->element : nullptr;
    }
    const std::string own_name = squeeze(own->name());
    const bool is_class = has_named_members(*own) && !starts_with(own_name, "std::");
    if (is_class && type != own && template_of(squeeze(spelling)) != template_of(own_name)) {
        throw MissingMember("its type is " + root->allocation.type->name() + ", not " + excerpt(spelling) +
                            "; if that was its name, give it a [FormerName]");
    }
    return *root;
}

Root* Plan::open_listed(std::string_view name, Storage storage, std::string_view spelling) {
    try {
        return &require_listed(name, storage, spelling);
    } catch (const MissingMember& missing) {
        if (!options_.lenient) {
            throw MissingMember(missing.cause(), std::string(name));
        }
        skip(missing, std::string(name));
        return nullptr;
    }
}

const Type* find_spelled(const Dictionary& dictionary, std::string_view spelling) {
    const std::string squeezed = squeeze(spelling);
    Scanner scanner(squeezed);
    return read_base_type(scanner, dictionary, true).type == nullptr ? nullptr : dictionary.parse(spelling).type;
}

Root& require_root(Plan& plan, std::string_view name) {
    if (Root* root = plan.find_root(name)) {
        return *root;
    }
    if (name.find("::") != std::string_view::npos) {
        throw MissingMember("there is no static member " + excerpt(name));
    }
    throw NotYetDeclared(excerpt(name) + " is neither declared in the checkpoint nor known to the manager");
}

Place Plan::target_of(const Place& pointer, Root& root) {
    if (pointer.pairing_ != nullptr && pointer.pairing_->may_retarget && root.is_declared && root.pairing != nullptr) {
        retarget(pointer, root);
    }
    return place_of(root);
}

/// An object with no name is all that its pointer says it is. A writer gives it no value before that pointer.
void Plan::retarget(const Place& pointer, Root& root) {
    const Pairing& link = *pointer.pairing_;
    const Shape& pointee = link.shape->inner();
    const Shape& own = *root.pairing->whole;
    const Type& element = *pointer.type().element;
    const bool is_array =
        is_c_array(*root.allocation.type) && own.form == Shape::Form::array && own.inner().text == pointee.text;
    if ((!is_array && own.text != pointee.text) || element.kind == Kind::opaque ||
        (root.allocation.storage != Storage::heap && !is_unnamed(root.allocation.name))) {
        return;
    }
    if (std::exchange(root.is_suited, true) || has_changes(root.edit) || !root.edit.children.empty()) {
        if (link.units.converts() &&
            (root.pairing->units.then != link.units.then || root.pairing->units.now != link.units.now)) {
            throw Error("its units have changed, but the values of " + root.name() +
                        " have been read as they were; use a migration");
        }
        return;
    }
    const Type& present = is_array ? *root.allocation.type->element : *root.allocation.type;
    const bool stays =
        present.is_a(element) || (present.kind == Kind::integer && present.size == 1 && element.size == 1);
    if (!stays) {
        check_nesting(1, levels_of(element));
        root.allocation.type =
            is_array ? &array_of(element, static_cast<std::size_t>(std::min<std::uint64_t>(own.counts[0], SIZE_MAX)))
                     : &element;
        root.edit.type = &plain_of(*root.allocation.type);
        root.has_unknown_type = root.is_consumed = false;
        if (root.number != itself) {
            numbered_[root.number].type = root.allocation.type;
        }
    }
    root.pairing = &pairings_->of(own, *root.allocation.type, link.units);
}

bool Plan::point_to_numbered(const Place& pointer, std::size_t number) {
    const Type& type = pointer.type();
    if (number >= numbered_.size() || type.kind != Kind::pointer || numbered_[number].type != type.element ||
        (pointer.pairing_ != nullptr && pointer.pairing_->may_retarget)) {
        return false;
    }
    assign(pointer, Assignment::Form::link, Scalar::of(links_.size()));
    Link& link = links_.emplace_back();
    link.pointer = spot_of(pointer);
    link.type = &type;
    link.member = pointer.member();
    link.target.edit = &numbered_[number].root->edit;
    link.position = position_;
    link.number = static_cast<std::uint32_t>(number);
    return true;
}

void Plan::point(const Place& pointer, std::string_view path) {
    const std::uint32_t position = position_;
    Scanner scanner(path);
    Changes changes(*this);
    scanner.take('&');
    Place target;
    try {
        target = read_steps(scanner, changes, target_of(pointer, require_root(*this, scanner.name())), nullptr);
        if (!scanner.at_end()) {
            scanner.fail_expecting("the end of the path");
        }
    } catch (const Error&) {
        position_ = position;
        throw;
    }
    position_ = position;
    add_link(pointer, &target, 0);
}

void Plan::skip(const Error& error, const std::string& path, Spot spot) {
    warnings_.push_back(this->error(error.cause() + "; skipped", path));
    // An entry cannot do without its key.
    if (const Spot entry = key_around(spot); entry.edit != nullptr) {
        entry.edit->drops_entries = true;
        dropped_.emplace(entry.edit, entry.index);
    }
}

void Plan::skip_unknown(const UnknownObject& error, const std::string& path, const Place* pointer) {
    if (pointer == nullptr) {
        return;
    }
    skip(error, path, spot_of(*pointer));
    // What it leads to now is not what the file meant.
    if (pointer->is_restorable() && pointer->type().pointer_kind != PointerKind::reference) {
        add_link(*pointer, nullptr, 0);
    }
}

void Plan::list_unknown_objects() {
    for (std::size_t index = 0; options_.lenient && !unknown_types_.empty() && index < roots_.size(); ++index) {
        if (const Root& root = roots_[index]; root.has_unknown_type) {
            position_ = root.declared_at;
            skip(Error(unknown_type(unknown_types_[&root])), root.name());
        }
    }
}

} // namespace cxxray::detail
