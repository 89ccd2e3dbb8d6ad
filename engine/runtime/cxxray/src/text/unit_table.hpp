// Generated from cxxray's engine/reflect/src/schema/units/table.rs by `make runtime-facts`. Do not edit.
#ifndef CXXRAY_SRC_TEXT_UNIT_TABLE_HPP
#define CXXRAY_SRC_TEXT_UNIT_TABLE_HPP

#include <array>
#include <string_view>

// clang-format off
namespace cxxray::detail {

using Dimension = std::array<long long, 7>;

struct NamedUnit {
    /// Separated by spaces.
    std::string_view names;
    double factor;
    Dimension dimension;
};

/// These take prefixes. A factor is a size in base units.
inline constexpr NamedUnit metric_units[] = {
    {"m meter meters metre metres", 1.0, {1, 0, 0, 0, 0, 0, 0}},
    {"g gram grams", 0.001, {0, 1, 0, 0, 0, 0, 0}},
    {"s sec second seconds", 1.0, {0, 0, 1, 0, 0, 0, 0}},
    {"A amp ampere", 1.0, {0, 0, 0, 1, 0, 0, 0}},
    {"K kelvin", 1.0, {0, 0, 0, 0, 1, 0, 0}},
    {"mol", 1.0, {0, 0, 0, 0, 0, 1, 0}},
    {"cd", 1.0, {0, 0, 0, 0, 0, 0, 1}},
    {"rad radian radians", 1.0, {0, 0, 0, 0, 0, 0, 0}},
    {"Hz hertz", 1.0, {0, 0, -1, 0, 0, 0, 0}},
    {"N newton", 1.0, {1, 1, -2, 0, 0, 0, 0}},
    {"Pa pascal", 1.0, {-1, 1, -2, 0, 0, 0, 0}},
    {"bar", 100000.0, {-1, 1, -2, 0, 0, 0, 0}},
    {"J joule", 1.0, {2, 1, -2, 0, 0, 0, 0}},
    {"Wh", 3600.0, {2, 1, -2, 0, 0, 0, 0}},
    {"Ah", 3600.0, {0, 0, 1, 1, 0, 0, 0}},
    {"eV", 1.602176634e-19, {2, 1, -2, 0, 0, 0, 0}},
    {"W watt", 1.0, {2, 1, -3, 0, 0, 0, 0}},
    {"C coulomb", 1.0, {0, 0, 1, 1, 0, 0, 0}},
    {"V volt", 1.0, {2, 1, -3, -1, 0, 0, 0}},
    {"ohm \316\251", 1.0, {2, 1, -3, -2, 0, 0, 0}},
    {"S siemens", 1.0, {-2, -1, 3, 2, 0, 0, 0}},
    {"F farad", 1.0, {-2, -1, 4, 2, 0, 0, 0}},
    {"H henry", 1.0, {2, 1, -2, -2, 0, 0, 0}},
    {"T tesla", 1.0, {0, 1, -2, -1, 0, 0, 0}},
    {"Wb weber", 1.0, {2, 1, -2, -1, 0, 0, 0}},
    {"L l liter litre", 0.001, {3, 0, 0, 0, 0, 0, 0}},
};

/// These take none.
inline constexpr NamedUnit other_units[] = {
    {"1 count cnt one sr r dB", 1.0, {0, 0, 0, 0, 0, 0, 0}},
    {"ppm", 1e-6, {0, 0, 0, 0, 0, 0, 0}},
    {"% percent", 0.01, {0, 0, 0, 0, 0, 0, 0}},
    {"deg degree degrees \302\260 d", 0.017453292519943295, {0, 0, 0, 0, 0, 0, 0}},
    {"arcmin arcminute am", 0.0002908882086657216, {0, 0, 0, 0, 0, 0, 0}},
    {"arcsec arcsecond as", 4.84813681109536e-6, {0, 0, 0, 0, 0, 0, 0}},
    {"rev revolution", 6.283185307179586, {0, 0, 0, 0, 0, 0, 0}},
    {"rpm", 0.10471975511965977, {0, 0, -1, 0, 0, 0, 0}},
    {"min minute minutes", 60.0, {0, 0, 1, 0, 0, 0, 0}},
    {"h hr hour hours", 3600.0, {0, 0, 1, 0, 0, 0, 0}},
    {"day days", 86400.0, {0, 0, 1, 0, 0, 0, 0}},
    {"M", 1.0, {1, 0, 0, 0, 0, 0, 0}},
    {"in inch", 0.0254, {1, 0, 0, 0, 0, 0, 0}},
    {"ft foot feet", 0.3048, {1, 0, 0, 0, 0, 0, 0}},
    {"kft", 304.8, {1, 0, 0, 0, 0, 0, 0}},
    {"yd yard", 0.9144, {1, 0, 0, 0, 0, 0, 0}},
    {"mi mile", 1609.344, {1, 0, 0, 0, 0, 0, 0}},
    {"nmi nmile nautical_mile", 1852.0, {1, 0, 0, 0, 0, 0, 0}},
    {"au", 149597870700.0, {1, 0, 0, 0, 0, 0, 0}},
    {"gal gallon", 0.003785411784, {3, 0, 0, 0, 0, 0, 0}},
    {"mph", 0.44704, {1, 0, -1, 0, 0, 0, 0}},
    {"kph", 0.2777777777777778, {1, 0, -1, 0, 0, 0, 0}},
    {"kn knot", 0.5144444444444445, {1, 0, -1, 0, 0, 0, 0}},
    {"lb lbm pound", 0.45359237, {0, 1, 0, 0, 0, 0, 0}},
    {"ounce", 0.028349523125, {0, 1, 0, 0, 0, 0, 0}},
    {"slug sl", 14.593902937206362, {0, 1, 0, 0, 0, 0, 0}},
    {"tonne metric_ton mt", 1000.0, {0, 1, 0, 0, 0, 0, 0}},
    {"lbf", 4.4482216152605, {1, 1, -2, 0, 0, 0, 0}},
    {"ozf oz", 0.2780138509537812, {1, 1, -2, 0, 0, 0, 0}},
    {"Nm", 1.0, {2, 1, -2, 0, 0, 0, 0}},
    {"v", 1.0, {2, 1, -3, -1, 0, 0, 0}},
    {"psi", 6894.757293168361, {-1, 1, -2, 0, 0, 0, 0}},
    {"atm", 101325.0, {-1, 1, -2, 0, 0, 0, 0}},
    {"mmHg", 133.322387415, {-1, 1, -2, 0, 0, 0, 0}},
    {"cal", 4.1868, {2, 1, -2, 0, 0, 0, 0}},
    {"kcal", 4186.8, {2, 1, -2, 0, 0, 0, 0}},
    {"TNT ton_TNT", 4184000000.0, {2, 1, -2, 0, 0, 0, 0}},
    {"BTU Btu", 1055.05585262, {2, 1, -2, 0, 0, 0, 0}},
    {"hp", 745.6998715822702, {2, 1, -3, 0, 0, 0, 0}},
    {"degC \302\260C celsius C", 1.0, {0, 0, 0, 0, 1, 0, 0}},
    {"degF \302\260F fahrenheit F", 0.5555555555555556, {0, 0, 0, 0, 1, 0, 0}},
    {"degR \302\260R R", 0.5555555555555556, {0, 0, 0, 0, 1, 0, 0}},
};

/// The prefixes.
inline constexpr NamedUnit unit_prefixes[] = {
    {"p pico", 1e-12, {0, 0, 0, 0, 0, 0, 0}},
    {"n nano", 1e-9, {0, 0, 0, 0, 0, 0, 0}},
    {"u \302\265 \316\274 micro", 1e-6, {0, 0, 0, 0, 0, 0, 0}},
    {"m milli", 0.001, {0, 0, 0, 0, 0, 0, 0}},
    {"c centi", 0.01, {0, 0, 0, 0, 0, 0, 0}},
    {"h hecto", 100.0, {0, 0, 0, 0, 0, 0, 0}},
    {"k kilo", 1000.0, {0, 0, 0, 0, 0, 0, 0}},
    {"M mega", 1000000.0, {0, 0, 0, 0, 0, 0, 0}},
    {"G giga", 1000000000.0, {0, 0, 0, 0, 0, 0, 0}},
    {"T tera", 1000000000000.0, {0, 0, 0, 0, 0, 0, 0}},
};

/// How far absolute zero lies below the zero of a scale.
inline constexpr NamedUnit unit_zeros[] = {
    {"degC \302\260C celsius C", 273.15, {0, 0, 0, 0, 0, 0, 0}},
    {"degF \302\260F fahrenheit F", 459.67, {0, 0, 0, 0, 0, 0, 0}},
};

} // namespace cxxray::detail
// clang-format on

#endif
