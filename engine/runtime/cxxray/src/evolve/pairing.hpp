// Pairs the types that a file was written with and those that the program has now.
#ifndef CXXRAY_SRC_EVOLVE_PAIRING_HPP
#define CXXRAY_SRC_EVOLVE_PAIRING_HPP

#include "../text/scalar.hpp"
#include "catalog.hpp"

namespace cxxray::detail {

struct Migration;
struct Pairing;

inline constexpr std::uint32_t unmatched = UINT32_MAX;

/// The units of a value in the file and in the program. Either may be empty.
struct UnitChange {
    std::string_view then;
    std::string_view now;
    /// They are those of a member around the class that holds the value.
    bool is_inherited = false;

    bool converts() const { return !then.empty() && !now.empty() && then != now; }
};

/// What has become of one part of a shape.
struct Fate {
    /// Its index among the fields, alternatives or enumerators.
    std::uint32_t index = unmatched;
    Pairing* pairing = nullptr;
    /// A migration is given its value, and may be the only one to get it.
    bool is_given = false;
    bool is_taken = false;
    /// It is a member that takes any integer or floating-point number of its type as it is.
    bool is_plain_number = false;
};

struct Pairing {
    const Shape* whole = nullptr;
    /// Without any `maybe`, `bytes` or `ticks` around it.
    const Shape* shape = nullptr;
    const Shape* ticks = nullptr;
    /// The type in memory, and the one that files show.
    const Type* stored = nullptr;
    const Type* type = nullptr;
    UnitChange units;
    /// Whether the one kind of value can stand for the other.
    bool is_suitable = false;
    /// Whether it is a number or string whose bytes mean what they did.
    bool is_verbatim = false;
    /// For a pointer, whether the objects that it leads to may have changed their type or units with it.
    bool may_retarget = false;
    bool is_expanded = false;
    /// One for each part of the shape. Ask `Pairings` for them.
    std::vector<Fate> fates;
    std::vector<const Migration*> migrations;
    /// Files mostly give members in order, so the search for the next starts here.
    std::size_t next_part = 0;
};

class Pairings {
public:
    Pairing& of(const Shape& shape, const Type& wrapped, UnitChange units = {});
    const std::vector<Fate>& fates(Pairing& pairing) {
        if (!pairing.is_expanded) {
            expand(pairing);
        }
        return pairing.fates;
    }
    /// The index of the part that has this name in the file.
    static std::optional<std::size_t> find_part(Pairing& record, std::string_view name);
    /// Whether the bytes of a plain union still mean what they did.
    bool has_same_bytes(Pairing& pairing);

private:
    void expand(Pairing& pairing);
    void match_members(Pairing& record);
    void match_alternatives(Pairing& variant);

    std::map<std::tuple<const Shape*, const Type*, std::string_view, std::string_view, bool>, Pairing> known_;
};

/// The field with a name that a file gives without describing it: its own, or a former one. Throws Error if both.
std::optional<std::size_t> find_undescribed_field(const Type& record, std::string_view name);

/// The same for an enumerator. Any other text is returned as it is.
std::string_view find_undescribed_enumerator(const Type& type, std::string_view text);

/// The value that a number's text in the file has in the program. Throws Error if some of it would be lost.
Scalar convert_number(const Pairing& pairing, std::string_view text, const NumberSlot& slot);

} // namespace cxxray::detail

#endif
