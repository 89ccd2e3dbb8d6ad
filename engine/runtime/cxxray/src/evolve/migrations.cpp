#include "migrations.hpp"

#include "../restore/plan.hpp"
#include "../text/scanner.hpp"

#include <mutex>

namespace cxxray {
namespace detail {
namespace {

struct MigrationStore {
    std::mutex mutex;
    std::deque<Migration> migrations;
};

MigrationStore& migration_store() {
    static auto* const store = new MigrationStore;
    return *store;
}

bool has_changed(const Part& part, const Fate& fate, const Type& record) {
    if (fate.index == unmatched) {
        return true;
    }
    const Member& member = *record.fields[fate.index].member;
    const Shape& shape = part.shape->form == Shape::Form::maybe ? part.shape->inner() : *part.shape;
    return shape.text != CatalogWriter().shape_of(*member.type, &member) ||
           UnitChange{part.units, units_of(&member)}.converts();
}

} // namespace

void add_migration(const Type& type, std::vector<std::string> members, Migrate migrate) {
    if (!has_named_members(type)) {
        throw Error("a migration is for a class that has been exported, which " + type.name() + " is not");
    }
    const std::lock_guard lock(migration_store().mutex);
    migration_store().migrations.push_back({&type, std::move(members), std::move(migrate)});
}

std::vector<const Migration*> migrations_of(const Type& record) {
    const std::lock_guard lock(migration_store().mutex);
    std::vector<const Migration*> found;
    for (const Migration& migration : migration_store().migrations) {
        if (record.is_a(*migration.type)) {
            found.push_back(&migration);
        }
    }
    return found;
}

bool has_migrations() {
    const std::lock_guard lock(migration_store().mutex);
    return !migration_store().migrations.empty();
}

void note_migrations(Pairing& record) {
    const std::vector<Part>& parts = record.shape->parts;
    for (const Migration* migration : migrations_of(*record.type)) {
        bool is_due = false;
        for (const std::string& name : migration->members) {
            const auto part = Pairings::find_part(record, name);
            const auto field = record.type->find_field(name);
            const auto is_it = [&](const Fate& fate) { return fate.index == field; };
            is_due = is_due || (part ? has_changed(parts[*part], record.fates[*part], *record.type)
                                     : field && std::none_of(record.fates.begin(), record.fates.end(), is_it));
        }
        for (std::size_t part = 0; is_due && part < parts.size(); ++part) {
            if (Fate& fate = record.fates[part]; migration->lists(parts[part].name)) {
                fate.is_given = true;
                fate.is_taken = has_changed(parts[part], fate, *record.type);
            }
        }
        record.migrations.insert(record.migrations.end(), is_due ? 1 : 0, migration);
    }
}

OldValue& OldValues::member(OldValue& record, std::string_view name) {
    if (const OldValue* known = record.find(name)) {
        return const_cast<OldValue&>(*known);
    }
    record.parts_.emplace_back().name_ = name;
    return record.parts_.back();
}

OldValue& OldValues::element(OldValue& list, std::size_t index) {
    list.size_ = std::max(list.size_, index + 1);
    list.form_ = list.form_ == Form::parts ? Form::list : list.form_;
    const std::string name = std::to_string(index);
    if (index == list.parts_.size() && (index == 0 || list.parts_.back().name_ == std::to_string(index - 1))) {
        list.parts_.emplace_back().name_ = name;
    }
    return index < list.parts_.size() && list.parts_[index].name_ == name ? list.parts_[index] : member(list, name);
}

void OldValues::set(OldValue& value, Form form, std::string text) {
    value.form_ = form;
    value.text_ = std::move(text);
}

void OldValues::resize(OldValue& list, std::size_t size) {
    list.form_ = Form::list;
    list.size_ = size;
}

OldValue& OldValues::select(OldValue& variant, std::size_t index) {
    variant.form_ = Form::variant;
    variant.size_ = index + 1;
    return member(variant, std::to_string(index));
}

Capture Plan::capture(const Place& record, std::string_view name) {
    if (!has_migrations_ || !has_named_members(record.type())) {
        return {};
    }
    std::vector<const Migration*> due;
    Capture capture;
    std::string_view units;
    if (Pairing* pairing = record.pairing_) {
        const std::vector<Fate>& fates = pairings_->fates(*pairing);
        const auto part = pairing->migrations.empty() ? std::nullopt : Pairings::find_part(*pairing, name);
        if (!part || !fates[*part].is_given) {
            return {};
        }
        due = pairing->migrations;
        capture.is_taken = fates[*part].is_taken;
        units = pairing->shape->parts[*part].units;
    } else {
        // Without a catalog, only a member that is gone tells that the file is older.
        due = migrations_of(record.type());
        due.erase(std::remove_if(due.begin(), due.end(), [&](const Migration* it) { return !it->lists(name); }),
                  due.end());
        if (due.empty()) {
            return {};
        }
        capture.is_taken = !find_undescribed_field(record.type(), name);
        due.resize(capture.is_taken ? due.size() : 0);
    }
    const auto [known, is_new] = captured_by_edit_.try_emplace(&edit_of(record), captured_.size());
    Captured& captured =
        is_new ? captured_.emplace_back(Captured{record, position_, {}, {}}) : captured_[known->second];
    captured.due.insert(due.begin(), due.end());
    capture.value = &OldValues::member(captured.values, name);
    OldValues::set_units(*capture.value, units);
    return capture;
}

void Plan::migrate() {
    Changes changes(*this);
    for (Captured& captured : captured_) {
        position_ = captured.position;
        captured.place.pairing_ = nullptr;
        catalog_ = catalog_at(position_);
        for (const Migration* migration : migrations_of(captured.place.type())) {
            const auto fail_with = [&](const std::string& cause) {
                fail(captured.position, spot_of(captured.place),
                     "the migration of " + migration->type->name() + " says: " + cause);
            };
            try {
                if (captured.due.count(migration) != 0) {
                    migration->migrate(captured.values, NewValue(changes, captured.place));
                }
            } catch (const std::exception& error) {
                fail_with(error.what());
            }
        }
    }
}

} // namespace detail

const OldValue* OldValue::find(std::string_view name) const {
    const auto found =
        std::find_if(parts_.rbegin(), parts_.rend(), [&](const OldValue& it) { return it.name_ == name; });
    return found == parts_.rend() ? nullptr : &*found;
}

const OldValue& OldValue::operator[](std::string_view member) const {
    const OldValue* found = find(member);
    if (found == nullptr) {
        throw Error("the file has no old value " + detail::excerpt(member) + ", or the migration does not list it");
    }
    return *found;
}

const OldValue& OldValue::operator[](std::size_t index) const {
    const std::string name = std::to_string(index);
    return index < parts_.size() && parts_[index].name_ == name ? parts_[index] : (*this)[name];
}

void OldValue::copy_to(const Ref& value) const {
    const bool is_text = value.type().kind == Kind::string;
    if (is_text && form_ == Form::list) {
        std::string text;
        for (std::size_t index = 0; index < size_ && (*this)[index].text_ != "0"; ++index) {
            text += (*this)[index].get<char>();
        }
        value.set(text);
    } else if (form_ != Form::word && form_ != Form::string) {
        throw Error("the old value " + detail::excerpt(name_) + " is no number and no string");
    } else if (is_text) {
        value.set(text_);
    } else {
        value.set_text(detail::find_undescribed_enumerator(value.type(), text_));
    }
}

NewValue NewValue::operator[](std::string_view member) const {
    const auto field = place_.type().kind == Kind::record ? place_.type().find_field(member) : std::nullopt;
    if (!field) {
        throw Error(place_.type().name() + " has no member " + detail::excerpt(member));
    }
    return {*changes_, detail::Plan::of(*changes_).child_of(place_, *field)};
}

NewValue NewValue::select(std::size_t index) const {
    changes_->select(place_, index);
    return (*this)[index];
}

void NewValue::set_number(std::string_view text, std::string_view units) const {
    detail::require_type(detail::is_number(place_.type()), place_, "a number");
    const detail::ParsedNumber parsed = detail::parse_number(text, units, detail::slot_of(place_));
    if (parsed.was_truncated) {
        throw Error(detail::Plan::path_of(detail::Plan::spot_of(place_)) + " cannot hold a fraction");
    }
    detail::Plan::of(*changes_).assign(place_, detail::Assignment::Form::number, parsed.value);
}

void NewValue::set(const OldValue& value, std::string_view units) const {
    using Form = OldValue::Form;
    const Type& type = place_.type();
    switch (value.form_) {
    case Form::null: changes_->set_null(place_); break;
    case Form::bytes: changes_->set_bytes(place_, value.text_); break;
    case Form::pointer: detail::Plan::of(*changes_).point(place_, value.text_); break;
    case Form::variant: select(value.index()).set(value[value.index()], units); break;
    case Form::word:
    case Form::string:
        if (detail::is_number(type)) {
            set_number(detail::find_undescribed_enumerator(type, value.text_),
                       detail::units_of(place_.member()).empty() ? "" : units);
        } else {
            set(std::string_view(value.text_));
        }
        break;
    case Form::list:
        if (type.kind == Kind::string) {
            set(std::string_view(value.get<std::string>()));
            break;
        }
        if (detail::is_container(type)) {
            resize(value.size_);
        }
        for (const OldValue& part : value.parts_) {
            (*this)[static_cast<std::size_t>(std::stoull(part.name_))].set(part, units);
        }
        break;
    case Form::parts:
        for (const OldValue& part : value.parts_) {
            const auto field =
                type.kind == Kind::record ? detail::find_undescribed_field(type, part.name_) : std::nullopt;
            (*this)[field ? type.fields[*field].name : part.name_].set(part, {});
        }
        break;
    }
}

} // namespace cxxray
