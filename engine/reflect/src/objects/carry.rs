//! Carrying a number over to another type or other units, unless some of it would be lost.

use cxxray_model::Builtin;

use super::floats::{self, Precision};
use super::scalars::parse_integer;
use super::{Dictionary, Problem};
use crate::facts::MAX_SAFE_INTEGER;
use crate::schema::units::Units;
use crate::schema::{Kind, TypeRef, common_divisor};

/// What a number was, and what it is to be.
pub(crate) struct Carry<'a> {
    pub(crate) dictionary: &'a Dictionary,
    /// The bytes that it had, if it was floating point.
    pub(crate) float_bytes: Option<usize>,
    pub(crate) ty: TypeRef,
}

/// The text of the bits of a `float`, a `double` or a quadruple. A NaN keeps its sign.
pub(crate) fn float_text(bits: u128, bytes: usize) -> String {
    let (quad, mut text) = (precision_of(bytes).widen(bits), String::new());
    match bytes {
        4 | 8 => floats::write_shortest(floats::quad_to_double(quad), bytes == 4, &mut text),
        _ => floats::write_hexadecimal(quad, &mut text),
    }
    if text == "nan" && quad >> 127 == 1 { "0gfff8000000000000".to_owned() } else { text }
}

fn precision_of(bytes: usize) -> Precision {
    match bytes {
        4 => Precision::Single,
        8 => Precision::Double,
        _ => Precision::Quad,
    }
}

/// Each function gives a text that the new type reads as the right value. One that is no number stays as it is.
impl Carry<'_> {
    fn old_value(&self, text: &str) -> Option<u128> {
        let text = match text {
            "true" => "1",
            "false" => "0",
            other => other,
        };
        self.float_bytes.map_or(Precision::Quad, precision_of).parse(text)
    }

    fn inexact(&self, text: &str) -> Problem {
        Problem::Inexact(text.to_owned(), self.dictionary.type_name(self.ty))
    }

    fn precision(&self) -> Option<Precision> {
        match *self.dictionary.kind(self.ty) {
            Kind::Float(builtin) => Some(self.dictionary.precision(builtin)),
            _ => None,
        }
    }

    fn whole(&self, quad: u128, text: &str) -> Result<String, Problem> {
        floats::whole_part(quad).filter(|it| !it.1).map(|it| it.0).ok_or_else(|| self.inexact(text))
    }

    pub(crate) fn exactly(&self, text: &str) -> Result<String, Problem> {
        let Some(quad) = self.old_value(text) else { return Ok(text.to_owned()) };
        let is_nan = !floats::is_infinite(quad) && (quad << 1 >> 113) == 0x7fff;
        match self.precision() {
            Some(now) if is_nan || now.widen(now.narrow(quad)) == quad => Ok(float_text(quad, 16)),
            Some(_) => Err(self.inexact(text)),
            None if self.float_bytes.is_none() => Ok(text.to_owned()),
            None => self.whole(quad, text),
        }
    }

    /// Units are converted in a `double`.
    pub(crate) fn in_units(&self, text: &str, then: &str, now: &str) -> Result<String, Problem> {
        let Some(value) = self.old_value(text).map(floats::quad_to_double) else {
            return Ok(text.to_owned());
        };
        let parse = |units: &str| Units::parse(units).ok_or_else(|| Problem::UnknownUnits(units.to_owned()));
        let converted = parse(then)?.convert(value, parse(now)?);
        let converted = converted.ok_or_else(|| Problem::WrongDimension(then.to_owned(), now.to_owned()))?;
        let text = format!("{text} {then}");
        match self.precision() {
            Some(_) if !value.is_finite() => self.exactly(text.split(' ').next().unwrap_or_default()),
            Some(_) if !converted.is_finite() => Err(Problem::Overflow(Builtin::Double.spelling())),
            Some(_) => Ok(float_text(floats::double_to_quad(converted), 16)),
            None if value.abs().max(converted.abs()) > MAX_SAFE_INTEGER as f64 => Err(self.inexact(&text)),
            None if (converted - converted.round()).abs() > converted.abs() * 1e-12 => {
                Err(self.inexact(&text))
            }
            None => self.whole(floats::double_to_quad(converted.round()), &text),
        }
    }

    /// `then` and `now` are the seconds in a tick, as fractions.
    pub(crate) fn in_ticks(&self, text: &str, then: [u64; 2], now: [u64; 2]) -> Result<String, Problem> {
        let (above, below) = (common_divisor(then[0], now[0]), common_divisor(then[1], now[1]));
        let (factors, divisors) = ([then[0] / above, now[1] / below], [then[1] / below, now[0] / above]);
        if self.float_bytes.is_some() || self.precision().is_some() {
            let value = self.old_value(text).map(floats::quad_to_double).ok_or_else(|| self.inexact(text))?;
            let value = factors.iter().fold(value, |value, &it| value * it as f64);
            let quad = floats::double_to_quad(divisors.iter().fold(value, |value, &it| value / it as f64));
            return if self.precision().is_some() {
                Ok(float_text(quad, 16))
            } else {
                self.whole(quad, text)
            };
        }
        let (is_negative, count) = parse_integer(text).ok_or_else(|| self.inexact(text))?;
        let divide = |count: u128, &it: &u64| count.is_multiple_of(it.into()).then(|| count / u128::from(it));
        let count = count.and_then(|count| divisors.iter().try_fold(count, divide));
        let count =
            count.and_then(|count| factors.iter().try_fold(count, |count, &it| count.checked_mul(it.into())));
        Ok(format!("{}{}", if is_negative { "-" } else { "" }, count.ok_or_else(|| self.inexact(text))?))
    }
}
