//! Numbers in files, which ICG2 and Trick spell in more ways than a person may type them.

use cxxray_model::Builtin;

use super::scalars::parse_integer;
use super::{Dictionary, Node, Problem, Value, floats};
use crate::schema::Kind;
use crate::schema::units::Units;

/// A number, and whether an integer had to drop a fraction to hold it.
type Number = Result<(Value, bool), Problem>;

impl Node<'_> {
    /// Reads a number that is given in some units, or in the member's own.
    pub(crate) fn parse_number(self, text: &str, units: Option<&str>) -> Number {
        let own = self.member.and_then(|member| member.annotations.units.as_deref()).unwrap_or("1");
        let Some(given) = units.filter(|&given| !["", "--", own].contains(&given) && own != "--") else {
            return match *self.kind() {
                Kind::Float(builtin) => self.float_in_file(builtin, text).map(|value| (value, false)),
                _ => self.integer_in_file(text),
            };
        };
        let parse = |units: &str| Units::parse(units).ok_or_else(|| Problem::UnknownUnits(units.to_owned()));
        let Value::Float(value) = self.float_in_file(Builtin::Double, text)? else {
            return Err(Problem::Expected("a number"));
        };
        let converted = parse(given)?.convert(value, parse(own)?);
        let converted = converted.ok_or_else(|| Problem::WrongDimension(given.to_owned(), own.to_owned()))?;
        match *self.kind() {
            Kind::Float(builtin) => {
                let narrowed =
                    if builtin == Builtin::Float { f64::from(converted as f32) } else { converted };
                if value.is_finite() && !narrowed.is_finite() {
                    return Err(Problem::Overflow(builtin.spelling()));
                }
                Ok((Dictionary::float(builtin, converted), false))
            }
            _ => {
                // A conversion is inexact, so 2.9999999999999996 is meant as 3.
                let is_whole = (converted - converted.round()).abs() <= converted.abs() * 1e-12;
                self.truncate(floats::double_to_quad(if is_whole { converted.round() } else { converted }))
            }
        }
    }

    fn float_in_file(self, builtin: Builtin, text: &str) -> Result<Value, Problem> {
        self.dictionary.parse_float(builtin, text).or_else(|problem| {
            let plain = match text {
                "true" => "1".to_owned(),
                "false" | "NULL" => "0".to_owned(),
                _ => match parse_integer(text) {
                    Some((is_negative, Some(magnitude))) if !text.contains('.') => {
                        format!("{}{magnitude}", if is_negative { "-" } else { "" })
                    }
                    _ => text.to_ascii_lowercase(),
                },
            };
            self.dictionary.parse_float(builtin, &plain).map_err(|_| problem)
        })
    }

    fn integer_in_file(self, text: &str) -> Number {
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let is_integer = is_digits || (text.contains(['x', 'X']) && !text.contains(['.', 'p', 'P']));
        let precision = self.dictionary.precision(Builtin::LongDouble);
        match (!is_integer).then(|| precision.parse(&text.to_ascii_lowercase())).flatten() {
            // An enumerator may be named `inf`.
            Some(quad) if !text.starts_with(char::is_alphabetic) => self.truncate(quad),
            _ => self.whole_in_file(text).map(|value| (value, false)),
        }
    }

    fn truncate(self, quad: u128) -> Number {
        let holds_it =
            |(_, has_fraction): &(String, bool)| !has_fraction || matches!(self.kind(), Kind::Integer(_));
        let whole = floats::whole_part(quad).filter(holds_it);
        let (whole, has_fraction) = whole.ok_or(Problem::Expected("a whole number"))?;
        Ok((self.whole_in_file(&whole)?, has_fraction))
    }

    fn whole_in_file(self, text: &str) -> Result<Value, Problem> {
        self.parse_scalar(text).or_else(|problem| match (self.kind(), text, parse_integer(text)) {
            (Kind::Enum(_), "true", _) => self.parse_scalar("1"),
            (Kind::Enum(_), "false" | "NULL", _) => self.parse_scalar("0"),
            // A file may come from a machine where plain `char` has the other sign.
            (Kind::Integer(Builtin::Char), _, Some((is_negative, Some(magnitude))))
                if self.bit_width().is_none() && magnitude <= if is_negative { 128 } else { 255 } =>
            {
                self.character(if is_negative { (magnitude as u8).wrapping_neg() } else { magnitude as u8 })
            }
            _ => Err(problem),
        })
    }
}
