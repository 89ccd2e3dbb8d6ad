// Units of measure: SI with its prefixes, common US units, and Trick's old spellings.
#include "scalar.hpp"
#include "scanner.hpp"
#include "unit_table.hpp"

namespace cxxray::detail {
namespace {

constexpr std::array<std::string_view, 4> superscripts = {"¹", "²", "³", "⁴"};
/// Trick's one name with dots in it.
constexpr std::string_view dotted_nautical_mile = "n.m.";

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
        if (const auto scale = find_unit(unit_zeros, whole, 1)) {
            units.zero = scale->factor;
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
        volatile double scale = 1;
        for (int count = 0; count < std::max(power, -power); ++count) {
            scale = scale * other.factor;
        }
        units.factor = power < 0 ? units.factor / scale : units.factor * scale;
        for (std::size_t index = 0; index < units.dimension.size(); ++index) {
            units.dimension[index] += other.dimension[index] * power;
            require(std::max(units.dimension[index], -units.dimension[index]) <= max_units_power);
        }
    }

    Units factor() {
        if (take("(")) {
            skip_spaces();
            const Units units = product();
            require(take(")"));
            return units;
        }
        if (take(dotted_nautical_mile)) {
            return named_unit("nmi").value_or(Units{});
        }
        const auto ends_name = [](std::string_view text) {
            const auto starts = [&](std::string_view symbol) { return starts_with(text, symbol); };
            return starts("·") || starts("⁻") || std::any_of(superscripts.begin(), superscripts.end(), starts);
        };
        std::size_t length = 0;
        while (length < rest_.size() && (is_letter(rest_[length]) || rest_[length] == '%') &&
               !ends_name(rest_.substr(length))) {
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

    /// Reads `2`, `^2`, `**2`, `-1` or `²`, if one follows.
    int exponent() {
        const bool is_inverse = take("⁻");
        for (std::size_t index = 0; index < superscripts.size(); ++index) {
            if (take(superscripts[index])) {
                return (is_inverse ? -1 : 1) * static_cast<int>(index + 1);
            }
        }
        require(!is_inverse);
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
    // Each step is rounded by itself, so that no flag can reorder or fuse them.
    volatile double step = value + source.zero;
    step = step * source.factor;
    step = step / target.factor;
    return step - target.zero;
}

} // namespace cxxray::detail
