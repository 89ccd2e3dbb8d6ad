// The program's migrations, and the old values that a restore gathers for them.
#ifndef CXXRAY_SRC_EVOLVE_MIGRATIONS_HPP
#define CXXRAY_SRC_EVOLVE_MIGRATIONS_HPP

#include "../../migration.hpp"
#include "pairing.hpp"

namespace cxxray::detail {

struct Migration {
    const Type* type = nullptr;
    std::vector<std::string> members;
    Migrate migrate;

    bool lists(std::string_view name) const { return std::find(members.begin(), members.end(), name) != members.end(); }
};

/// Those for a class or its bases, in the order in which they were added.
std::vector<const Migration*> migrations_of(const Type& record);
bool has_migrations();

/// Works out which migrations a record calls for, and which of its parts go to them.
void note_migrations(Pairing& record);

/// The readers' side of OldValue.
struct OldValues {
    using Form = OldValue::Form;

    /// Both add it if it is new.
    static OldValue& member(OldValue& record, std::string_view name);
    static OldValue& element(OldValue& list, std::size_t index);
    static void set(OldValue& value, Form form, std::string text = {});
    static void set_units(OldValue& value, std::string_view units) { value.units_ = units; }
    static void resize(OldValue& list, std::size_t size);
    static OldValue& select(OldValue& variant, std::size_t index);
};

} // namespace cxxray::detail

#endif
