//! One value in raw bytes, to and from its text.

use std::ops::Range;

use super::pattern::{Form, Pattern};
use crate::objects::floats::{self, Precision};
use crate::objects::scalars::{IntegerRange, parse_integer};
use crate::objects::{Problem, strings};

/// A value with no parts. Its functions take the bytes that [`Leaf::bytes`] names.
pub struct Leaf<'a> {
    /// The way to it from the whole, such as `header.flags[2]`.
    pub path: String,
    pub bit_offset: u64,
    pub(super) pattern: &'a Pattern,
}

impl Leaf<'_> {
    pub fn type_name(&self) -> &str {
        &self.pattern.type_name
    }

    /// Where it lies in the whole.
    pub fn bytes(&self) -> Range<u64> {
        self.bit_offset / 8..(self.bit_offset + self.pattern.bits).div_ceil(8)
    }

    /// Its offset from `start`, as `49`, or as `49:3` if it shares its bytes.
    pub fn offset_text(&self, start: u64) -> String {
        match (start + self.bit_offset / 8, self.bit_offset % 8) {
            (byte, 0) if self.pattern.bits.is_multiple_of(8) => byte.to_string(),
            (byte, bit) => format!("{byte}:{bit}"),
        }
    }

    pub fn text(&self, bytes: &[u8]) -> String {
        let mut text = String::new();
        match &self.pattern.form {
            Form::Text => strings::quote(without_final_zeros(bytes), &mut text),
            Form::Octets => {
                text = bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
            }
            Form::Address => text = format!("{:#x}", self.bits(bytes)),
            Form::Bool if self.bits(bytes) < 2 => text = (self.bits(bytes) == 1).to_string(),
            &Form::Float(precision) => match (precision, precision.widen(self.bits(bytes))) {
                (Precision::Single | Precision::Double, quad) => floats::write_shortest(
                    floats::quad_to_double(quad),
                    precision == Precision::Single,
                    &mut text,
                ),
                (_, quad) => text = floats::decimal(quad, precision),
            },
            _ => {
                let value = self.range().wrap(self.bits(bytes).cast_signed());
                text = match self.names().iter().find(|it| it.1 == value) {
                    Some((name, _)) => name.clone(),
                    None if self.range().is_signed => value.to_string(),
                    None => value.cast_unsigned().to_string(),
                };
            }
        }
        text
    }

    /// Sets it from text like its own, and leaves the other bits as they are.
    pub fn set(&self, bytes: &mut [u8], text: &str) -> Result<(), Problem> {
        let bits = match (&self.pattern.form, text.trim()) {
            (Form::Text, trimmed) => {
                let quoted = trimmed.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
                let mut given = quoted.map_or_else(|| text.into(), |it| strings::unescape(it.as_bytes()));
                if given.len() > bytes.len() {
                    return Err(Problem::TooLong(bytes.len() as u64));
                }
                given.resize(bytes.len(), 0);
                bytes.copy_from_slice(&given);
                return Ok(());
            }
            (Form::Octets, text) => {
                let given = super::parse_hex(text).ok().filter(|it| it.len() == bytes.len());
                bytes.copy_from_slice(&given.ok_or(Problem::WrongSize(bytes.len() as u64))?);
                return Ok(());
            }
            (&Form::Float(precision), text) => {
                let quad = precision.parse(text).ok_or(Problem::Expected("a number"))?;
                if floats::is_infinite(quad) && !text.contains(['i', 'I', 'g']) {
                    return Err(Problem::Overflow(self.type_name().to_owned()));
                }
                precision.narrow(quad)
            }
            (_, text) => self.integer(text)?.cast_unsigned(),
        };
        self.pattern.order.write_bits(bytes, self.bit_offset % 8, self.width(), bits);
        Ok(())
    }

    fn integer(&self, text: &str) -> Result<i128, Problem> {
        let named = self.names().iter().find(|it| it.0 == text).map(|it| it.1);
        let (is_negative, magnitude) = match (named, text) {
            (Some(value), _) => (value < 0, Some(value.unsigned_abs())),
            (_, "true" | "false") => (false, Some((text == "true").into())),
            _ if self.names().is_empty() => parse_integer(text).ok_or(Problem::Expected("a whole number"))?,
            _ => parse_integer(text).ok_or(Problem::Expected("an enumerator or a number"))?,
        };
        let range = self.range();
        magnitude.and_then(|it| range.admit(is_negative, it)).ok_or_else(|| Problem::OutOfRange {
            holder: "it holds".to_owned(),
            low: range.low().to_string(),
            high: range.high().to_string(),
        })
    }

    fn names(&self) -> &[(String, i128)] {
        if let Form::Integer { names, .. } = &self.pattern.form { names } else { &[] }
    }

    fn range(&self) -> IntegerRange {
        let is_signed = matches!(self.pattern.form, Form::Integer { is_signed: true, .. });
        IntegerRange { bits: self.width() as u32, is_signed }
    }

    fn width(&self) -> u64 {
        if let Form::Float(precision) = self.pattern.form {
            precision.bits()
        } else {
            self.pattern.bits.clamp(1, 128)
        }
    }

    pub(super) fn bits(&self, bytes: &[u8]) -> u128 {
        self.pattern.order.read_bits(bytes, self.bit_offset % 8, self.width())
    }
}

pub(super) fn without_final_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
