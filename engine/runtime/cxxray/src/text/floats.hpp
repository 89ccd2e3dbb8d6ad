// Infinities, NaNs and subnormals, whatever the program's flags. Under -ffast-math a compiler may assume that no
// floating-point variable holds the first two, so they are told and made by their bits.
#ifndef CXXRAY_SRC_TEXT_FLOATS_HPP
#define CXXRAY_SRC_TEXT_FLOATS_HPP

#include "scalar.hpp"

#include <bitset>
#include <cfenv>

namespace cxxray::detail {

enum class FloatClass : std::uint8_t { finite, infinite, nan };

FloatClass class_of(const Type& type, const Scalar& scalar);
bool has_sign(const Type& type, const Scalar& scalar);
Scalar negated(const Type& type, Scalar scalar);
/// Positive infinity, or a quiet NaN.
Scalar special_float(const Type& type, FloatClass which);

/// The bits after a NaN's point, the first at the top, as many as the widest type has. They can carry data.
using NanPayload = std::bitset<112>;

NanPayload payload_of(const Type& type, const Scalar& nan);
/// A positive NaN with as much of the payload as the type holds.
Scalar nan_with(const Type& type, const NanPayload& payload);

/// While it lives, this thread rounds to nearest and keeps subnormals, which -ffast-math turns off at start-up.
class ExactArithmetic {
public:
    ExactArithmetic() {
        std::fegetenv(&before_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~ExactArithmetic() { std::fesetenv(&before_); }
    ExactArithmetic(const ExactArithmetic&) = delete;
    ExactArithmetic& operator=(const ExactArithmetic&) = delete;

private:
    std::fenv_t before_{};
};

} // namespace cxxray::detail

#endif
