// Units of measure: SI with its prefixes, common US units, and Trick's old spellings.
#include "scalar.hpp"
#include "scanner.hpp"

namespace cxxray::detail {
namespace {

/// Powers of metre, kilogram, second, ampere, kelvin, mole and candela.
using Dimension = std::array<long long, 7>;

constexpr Dimension of_nothing = {};
constexpr Dimension of_length = {1, 0, 0, 0, 0, 0, 0};
constexpr Dimension of_mass = {0, 1, 0, 0, 0, 0, 0};
constexpr Dimension of_time = {0, 0, 1, 0, 0, 0, 0};
constexpr Dimension of_temperature = {0, 0, 0, 0, 1, 0, 0};
constexpr Dimension of_volume = {3, 0, 0, 0, 0, 0, 0};
constexpr Dimension of_speed = {1, 0, -1, 0, 0, 0, 0};
constexpr Dimension of_rate = {0, 0, -1, 0, 0, 0, 0};
constexpr Dimension of_force = {1, 1, -2, 0, 0, 0, 0};
constexpr Dimension of_pressure = {-1, 1, -2, 0, 0, 0, 0};
constexpr Dimension of_energy = {2, 1, -2, 0, 0, 0, 0};
constexpr Dimension of_power = {2, 1, -3, 0, 0, 0, 0};
constexpr double pi = 3.141'592'653'589'793;
constexpr double pound_force = 4.448'221'615'260'5;
constexpr std::size_t max_units_length = 100;
constexpr long long max_units_power = 1'000'000;

struct NamedUnit {
    /// Separated by spaces.
    std::string_view names;
    /// Its size in base units.
    double factor = 1;
    Dimension dimension = {};
};

/// These take prefixes.
constexpr NamedUnit metric_units[] = {
    {"m meter meters metre metres", 1.0, of_length},
    {"g gram grams", 1e-3, of_mass},
    {"s sec second seconds", 1.0, of_time},
    {"A amp ampere", 1.0, {0, 0, 0, 1, 0, 0, 0}},
    {"K kelvin", 1.0, of_temperature},
    {"mol", 1.0, {0, 0, 0, 0, 0, 1, 0}},
    {"cd", 1.0, {0, 0, 0, 0, 0, 0, 1}},
    {"rad radian radians", 1.0, of_nothing},
    {"Hz hertz", 1.0, of_rate},
    {"N newton", 1.0, of_force},
    {"Pa pascal", 1.0, of_pressure},
    {"bar", 1e5, of_pressure},
    {"J joule", 1.0, of_energy},
    {"eV", 1.602'176'634e-19, of_energy},
    {"W watt", 1.0, of_power},
    {"C coulomb", 1.0, {0, 0, 1, 1, 0, 0, 0}},
    {"V volt", 1.0, {2, 1, -3, -1, 0, 0, 0}},
    {"ohm Ω", 1.0, {2, 1, -3, -2, 0, 0, 0}},
    {"S siemens", 1.0, {-2, -1, 3, 2, 0, 0, 0}},
    {"F farad", 1.0, {-2, -1, 4, 2, 0, 0, 0}},
    {"H henry", 1.0, {2, 1, -2, -2, 0, 0, 0}},
    {"T tesla", 1.0, {0, 1, -2, -1, 0, 0, 0}},
    {"Wb weber", 1.0, {2, 1, -2, -1, 0, 0, 0}},
    {"L l liter litre", 1e-3, of_volume},
};

constexpr NamedUnit other_units[] = {
    {"1 count cnt one sr", 1.0, of_nothing},
    {"% percent", 0.01, of_nothing},
    {"deg degree degrees °", pi / 180.0, of_nothing},
    {"arcmin arcminute", pi / 10'800.0, of_nothing},
    {"arcsec arcsecond", pi / 648'000.0, of_nothing},
    {"rev revolution", 2.0 * pi, of_nothing},
    {"rpm", pi / 30.0, of_rate},
    {"min minute minutes", 60.0, of_time},
    {"h hr hour hours", 3600.0, of_time},
    {"day days", 86'400.0, of_time},
    {"in inch", 0.0254, of_length},
    {"ft foot feet", 0.3048, of_length},
    {"kft", 304.8, of_length},
    {"yd yard", 0.9144, of_length},
    {"mi mile", 1609.344, of_length},
    {"nmi nautical_mile", 1852.0, of_length},
    {"au", 149'597'870'700.0, of_length},
    {"gal gallon", 0.003'785'411'784, of_volume},
    {"mph", 0.44704, of_speed},
    {"kn knot", 1852.0 / 3600.0, of_speed},
    {"lb lbm pound", 0.453'592'37, of_mass},
    {"oz", 0.028'349'523'125, of_mass},
    {"slug sl", pound_force / 0.3048, of_mass},
    {"tonne metric_ton", 1000.0, of_mass},
    {"lbf", pound_force, of_force},
    {"psi", pound_force / (0.0254 * 0.0254), of_pressure},
    {"atm", 101'325.0, of_pressure},
    {"mmHg", 133.322'387'415, of_pressure},
    {"cal", 4.184, of_energy},
    {"BTU Btu", 1'055.055'852'62, of_energy},
    {"hp", 550.0 * 0.3048 * pound_force, of_power},
    {"degC °C celsius", 1.0, of_temperature},
    {"degF °F fahrenheit", 5.0 / 9.0, of_temperature},
    {"degR °R", 5.0 / 9.0, of_temperature},
};

constexpr NamedUnit unit_prefixes[] = {
    {"p pico", 1e-12}, {"n nano", 1e-9}, {"u µ micro", 1e-6}, {"m milli", 1e-3}, {"c centi", 1e-2},
    {"h hecto", 1e2},  {"k kilo", 1e3},  {"M mega", 1e6},     {"G giga", 1e9},
};

struct Units {
    double factor = 1;
    Dimension dimension = {};
    /// How far absolute zero lies below the zero of a temperature scale.
    double zero = 0;
};

bool is_listed(std::string_view names, std::string_view name) {
    return (" " + std::string(names) + " ").find(" " + std::string(name) + " ") != std::string::npos;
}

template <class Table>
std::optional<Units> find_unit(const Table& table, std::string_view name, double scale) {
    for (const NamedUnit& unit : table) {
        if (is_listed(unit.names, name)) {
            return Units{scale * unit.factor, unit.dimension};
        }
    }
    return std::nullopt;
}

std::optional<Units> named_unit(std::string_view name) {
    auto unit = find_unit(other_units, name, 1);
    unit = unit ? unit : find_unit(metric_units, name, 1);
    for (std::size_t length = 1; !unit && length < name.size(); ++length) {
        if (const auto prefix = find_unit(unit_prefixes, name.substr(0, length), 1)) {
            unit = find_unit(metric_units, name.substr(length), prefix->factor);
        }
    }
    return unit;
}

/// Reads text such as `kg*m2`, `m/s^2` or `W/(m.K)`.
class UnitsReader {
public:
    explicit UnitsReader(std::string_view text) : text_(text), rest_(text) {}

    Units read() {
        require(text_.size() <= max_units_length);
        skip_spaces();
        const std::string_view whole = rest_.substr(0, rest_.find_last_not_of(' ') + 1);
        Units units = product();
        require(rest_.empty());
        if (is_listed("degC °C celsius", whole)) {
            units.zero = 273.15;
        } else if (is_listed("degF °F fahrenheit", whole)) {
            units.zero = 459.67;
        }
        return units;
    }

private:
    void require(bool condition) const {
        if (!condition) {
            throw Error("the units " + excerpt(text_) + " are unknown");
        }
    }

    bool take(std::string_view symbol) {
        const bool is_next = starts_with(rest_, symbol);
        rest_.remove_prefix(is_next ? symbol.size() : 0);
        return is_next;
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    Units product() {
        Units units;
        for (int sign = 1;; skip_spaces()) {
            const Units next = factor();
            multiply(units, next, sign * exponent());
            skip_spaces();
            if (rest_.empty() || rest_.front() == ')') {
                return units;
            }
            sign = rest_.front() == '/' ? -1 : 1;
            static_cast<void>(take("/") || take("*") || take(".") || take("·"));
        }
    }

    void multiply(Units& units, const Units& other, int power) const {
        double scale = 1;
        for (int count = 0; count < std::max(power, -power); ++count) {
            scale *= other.factor;
        }
        units.factor = power < 0 ? units.factor / scale : units.factor * scale;
        for (std::size_t index = 0; index < units.dimension.size(); ++index) {
            units.dimension[index] += other.dimension[index] * power;
            require(units.dimension[index] > -max_units_power && units.dimension[index] < max_units_power);
        }
    }

    Units factor() {
        if (take("(")) {
            skip_spaces();
            const Units units = product();
            require(take(")"));
            return units;
        }
        std::size_t length = 0;
        while (length < rest_.size() && (is_letter(rest_[length]) || rest_[length] == '%') &&
               !starts_with(rest_.substr(length), "·")) {
            ++length;
        }
        const bool is_one =
            starts_with(rest_, "1") && (rest_.size() == 1 || !(is_letter(rest_[1]) || is_digit(rest_[1])));
        const std::string_view name = rest_.substr(0, is_one ? 1 : length);
        rest_.remove_prefix(name.size());
        const auto unit = named_unit(name);
        require(unit.has_value());
        return unit.value_or(Units{});
    }

    /// Reads `2`, `^2`, `**2` or `-1`, if one follows.
    int exponent() {
        const bool is_marked = take("^") || take("**");
        const int sign = take("-") ? -1 : 1;
        if (rest_.empty() || !is_digit(rest_.front())) {
            require(!is_marked && sign > 0);
            return 1;
        }
        const int digit = rest_.front() - '0';
        rest_.remove_prefix(1);
        return sign * digit;
    }

    std::string_view text_;
    std::string_view rest_;
};

} // namespace

double convert_units(double value, std::string_view from, std::string_view to) {
    const Units source = UnitsReader(from).read();
    const Units target = UnitsReader(to).read();
    if (source.dimension != target.dimension) {
        throw Error(excerpt(from) + " cannot be converted to this value's units, " + excerpt(to));
    }
    if (source.factor == target.factor && source.zero == target.zero) {
        return value;
    }
    return ((value + source.zero) * source.factor / target.factor) - target.zero;
}

} // namespace cxxray::detail
