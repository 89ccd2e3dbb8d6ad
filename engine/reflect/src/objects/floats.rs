//! Floating-point numbers as text.

use std::fmt::Write;

use cxxray_layout::{LongDouble, Target};
use cxxray_model::Builtin;
use rustc_apfloat::ieee::{Double, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use crate::facts::MAX_LONG_DOUBLE_LENGTH;

/// The decimal exponents that are written in full.
const PLAIN_EXPONENTS: std::ops::RangeInclusive<i32> = -4..=16;

/// The bits of a quadruple that follow its point.
const FRACTION_MASK: u128 = (1 << 112) - 1;

/// The binary formats that floating-point types have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
    Extended,
    Quad,
    /// The sum of two `double`s. The larger comes first in memory, whatever the byte order.
    Pair {
        is_big_endian: bool,
    },
}

/// Runs an expression with `$format` as the type of a precision.
macro_rules! with_format {
    ($precision:expr, $format:ident => $body:expr) => {
        match $precision {
            Precision::Single => with_format!(Single as $format => $body),
            Precision::Double => with_format!(Double as $format => $body),
            Precision::Extended => with_format!(X87DoubleExtended as $format => $body),
            Precision::Quad | Precision::Pair { .. } => with_format!(Quad as $format => $body),
        }
    };
    ($actual:ident as $format:ident => $body:expr) => {{
        type $format = $actual;
        $body
    }};
}

impl Precision {
    pub(crate) fn of(builtin: Builtin, target: &Target) -> Self {
        match (builtin, target.long_double) {
            (Builtin::Float, _) | (Builtin::LongDouble, LongDouble::Binary32) => Self::Single,
            (Builtin::Double, _) if target.builtin(builtin).size == 4 => Self::Single,
            (Builtin::LongDouble, LongDouble::DoubleDouble) => {
                Self::Pair { is_big_endian: target.is_big_endian }
            }
            (Builtin::LongDouble, LongDouble::X87) => Self::Extended,
            (Builtin::LongDouble, LongDouble::Binary128) | (Builtin::Float128, _) => Self::Quad,
            _ => Self::Double,
        }
    }

    /// The quadruple equal to these bits of this format.
    pub(crate) fn widen(self, bits: u128) -> u128 {
        let Self::Pair { is_big_endian } = self else {
            return with_format!(self, Format => convert::<Format, Quad>(bits));
        };
        let bits = if is_big_endian { bits.rotate_left(64) } else { bits };
        let [large, small] =
            [bits as u64, (bits >> 64) as u64].map(|it| Quad::from_bits(Self::Double.widen(it.into())));
        if large.is_finite() && !small.is_zero() { (large + small).value.to_bits() } else { large.to_bits() }
    }

    /// The bits of this format that are nearest to a quadruple.
    pub(crate) fn narrow(self, quad: u128) -> u128 {
        let Self::Pair { is_big_endian } = self else {
            return with_format!(self, Format => convert::<Quad, Format>(quad));
        };
        let large = Self::Double.narrow(quad);
        let rest = (Quad::from_bits(quad) - Quad::from_bits(Self::Double.widen(large))).value;
        let bits = large | if rest.is_finite() { Self::Double.narrow(rest.to_bits()) << 64 } else { 0 };
        if is_big_endian { bits.rotate_left(64) } else { bits }
    }

    pub(crate) fn bits(self) -> u64 {
        with_format!(self, Format => Format::BITS as u64)
    }

    /// Rounds decimal, hexadecimal or Trick's `0g` text to this format, and gives the equal quadruple.
    pub(crate) fn parse(self, text: &str) -> Option<u128> {
        if let Some(digits) = text.strip_prefix("0g") {
            return Some(self.widen(self.narrow(parse_bits(digits)?)));
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return Some(Self::Double.widen(text.parse::<f64>().ok()?.to_bits().into()));
        }
        let is_hex_integer = unsigned.starts_with("0x") && !unsigned.contains(['p', 'P']);
        let is_valid = text.len() <= MAX_LONG_DOUBLE_LENGTH
            && (unsigned.starts_with("0x") || text.parse::<f64>().is_ok());
        let text = is_valid.then(|| format!("{text}{}", if is_hex_integer { "p0" } else { "" }))?;
        let bits = match self {
            Self::Single if !unsigned.starts_with("0x") => text.parse::<f32>().ok()?.to_bits().into(),
            Self::Double if !unsigned.starts_with("0x") => text.parse::<f64>().ok()?.to_bits().into(),
            Self::Extended => text.parse::<X87DoubleExtended>().ok()?.to_bits(),
            _ => self.narrow(text.parse::<Quad>().ok()?.to_bits()),
        };
        Some(self.widen(bits))
    }
}

/// The bits of a `double`. The payload of a `long double`'s NaN may run on past them.
fn parse_bits(digits: &str) -> Option<u128> {
    let (first, more) = digits.split_at_checked(16)?;
    let quad = Precision::Double.widen(u64::from_str_radix(first, 16).ok()?.into());
    if more.is_empty() {
        return Some(quad);
    }
    let low_bits = u128::from_str_radix(&format!("{more:0<15}"), 16).ok()?;
    (more.len() <= 15 && !Quad::from_bits(quad).is_finite()).then_some(quad | low_bits)
}

/// A NaN keeps its payload, where a processor would quieten one that signals.
fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> u128 {
    let value = From::from_bits(bits);
    let payload = bits << (129 - From::PRECISION) >> (129 - To::PRECISION);
    if value.is_nan() && payload != 0 {
        let infinity = if value.is_negative() { -To::INFINITY } else { To::INFINITY };
        return infinity.to_bits() | payload;
    }
    value.convert(&mut false).value.to_bits()
}

pub(crate) fn single_to_bits(value: f64) -> u128 {
    if value.is_nan() {
        convert::<Double, Single>(value.to_bits().into())
    } else {
        (value as f32).to_bits().into()
    }
}

pub(super) fn single_from_bits(bits: u128) -> f64 {
    let value = f32::from_bits(bits as u32);
    if value.is_nan() { f64::from_bits(convert::<Single, Double>(bits) as u64) } else { value.into() }
}

pub(crate) fn quad_to_double(quad: u128) -> f64 {
    f64::from_bits(Precision::Double.narrow(quad) as u64)
}

pub(super) fn double_to_quad(value: f64) -> u128 {
    Precision::Double.widen(value.to_bits().into())
}

/// The whole part of a quadruple in decimal, and whether it had a fraction.
pub(super) fn whole_part(quad: u128) -> Option<(String, bool)> {
    let value = Quad::from_bits(quad);
    let mut is_exact = true;
    let magnitude = value.abs().to_u128_r(128, Round::TowardZero, &mut is_exact).value;
    (value.is_finite() && value.ilogb() < 128)
        .then(|| (format!("{}{magnitude}", if value.is_negative() { "-" } else { "" }), !is_exact))
}

pub(crate) fn is_infinite(quad: u128) -> bool {
    Quad::from_bits(quad).is_infinite()
}

/// Orders by value, with NaN last.
pub(super) fn compare_quads(left: u128, right: u128) -> std::cmp::Ordering {
    let (left, right) = (Quad::from_bits(left), Quad::from_bits(right));
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}

/// Appends the fewest digits that read back as the same `float` or `double`.
pub(crate) fn write_shortest(value: f64, is_single: bool, out: &mut String) {
    if value.is_nan() {
        return write_nan(double_to_quad(value), out);
    }
    out.push_str(if value.is_sign_negative() { "-" } else { "" });
    let magnitude = value.abs();
    if magnitude.is_infinite() {
        return out.push_str("inf");
    }
    let mut buffer = zmij::Buffer::new();
    let shortest =
        if is_single { buffer.format_finite(magnitude as f32) } else { buffer.format_finite(magnitude) };
    if !shortest.contains('e') && !shortest.starts_with("0.0000") {
        return out.push_str(shortest.strip_suffix(".0").unwrap_or(shortest));
    }
    let (mantissa, exponent) = shortest.split_once('e').unwrap_or((shortest, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let digits = all.trim_start_matches('0');
    let leading_zeros = (all.len() - digits.len()) as i32;
    write_digits(digits, exponent.parse().unwrap_or(0) + whole.len() as i32 - 1 - leading_zeros, out);
}

/// Processors differ in the sign of the NaN that arithmetic gives, so that one has a single spelling.
fn write_nan(quad: u128, out: &mut String) {
    let payload = format!("{:028x}", quad & FRACTION_MASK);
    match payload.trim_end_matches('0') {
        "8" => out.push_str("nan"),
        digits => {
            _ = write!(
                out,
                "0g{}{digits:0<13}",
                if Quad::from_bits(quad).is_negative() { "fff" } else { "7ff" }
            )
        }
    }
}

/// Appends *d.ddd* times ten to the `exponent`, for a number that is whole or else needs an exponent.
fn write_digits(digits: &str, exponent: i32, out: &mut String) {
    if PLAIN_EXPONENTS.contains(&exponent) {
        _ = write!(out, "{digits:0<width$}", width = exponent.unsigned_abs() as usize + 1);
    } else {
        let (first, rest) = digits.split_at(1);
        _ = write!(out, "{first}{}{rest}e{exponent:+03}", if rest.is_empty() { "" } else { "." });
    }
}

/// Appends a `long double` as a hexadecimal float with a leading 1.
pub(super) fn write_hexadecimal(quad: u128, out: &mut String) {
    let value = Quad::from_bits(quad);
    if value.is_nan() {
        return write_nan(quad, out);
    }
    if value.is_infinite() {
        return write_shortest(quad_to_double(quad), false, out);
    }
    out.push_str(if value.is_negative() { "-" } else { "" });
    if value.is_zero() {
        return out.push_str("0x0p+0");
    }
    let exponent = value.ilogb();
    let fraction = format!("{:028x}", value.scalbn(-exponent).to_bits() & FRACTION_MASK);
    let fraction = fraction.trim_end_matches('0');
    _ = write!(out, "0x1{}{fraction}p{exponent:+}", if fraction.is_empty() { "" } else { "." });
}

/// A `long double` in decimal, with enough digits to read back.
pub(crate) fn decimal(quad: u128, precision: Precision) -> String {
    let mut text = String::new();
    if Quad::from_bits(quad).is_nan() {
        write_nan(quad, &mut text);
        return text;
    }
    write_shortest(quad_to_double(quad), false, &mut text);
    if precision.parse(&text) == Some(quad) {
        return text;
    }
    let bits = if let Precision::Pair { .. } = precision { quad } else { precision.narrow(quad) };
    with_format!(precision, Format => Format::from_bits(bits).to_string().to_lowercase())
}
