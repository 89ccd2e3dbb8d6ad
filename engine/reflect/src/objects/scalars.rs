//! Numbers, `bool`s and enums: their ranges, and their text.

use std::fmt::Write;

use cxxray_model::Builtin;

use super::floats::{self, Precision};
use super::{Dictionary, List, Node, Problem, Target, Value, strings};
use crate::schema::{Adapter, Kind, TypeRef};

/// The values of an integer type or a bit-field.
#[derive(Clone, Copy)]
pub struct IntegerRange {
    pub bits: u32,
    pub(crate) is_signed: bool,
}

impl IntegerRange {
    /// The value that C++ converts `value` to.
    pub(crate) fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.is_signed {
            value << spare >> spare
        } else {
            (value.cast_unsigned() << spare >> spare).cast_signed()
        }
    }

    pub fn low(self) -> i128 {
        if self.is_signed { i128::MIN >> (128 - self.bits) } else { 0 }
    }

    pub fn high(self) -> u128 {
        u128::MAX.unbounded_shr(128 - self.bits + u32::from(self.is_signed))
    }

    pub(crate) fn admit(self, is_negative: bool, magnitude: u128) -> Option<i128> {
        let limit = if is_negative { self.low().unsigned_abs() } else { self.high() };
        let value = magnitude.cast_signed();
        (magnitude <= limit).then_some(if is_negative { value.wrapping_neg() } else { value })
    }
}

impl Dictionary {
    pub fn integer_range(&self, ty: TypeRef, bit_width: Option<u64>) -> Option<IntegerRange> {
        let builtin = match *self.kind(ty) {
            Kind::Bool => return Some(IntegerRange { bits: 1, is_signed: false }),
            Kind::Integer(builtin) => builtin,
            Kind::Enum(id) => self.layouts.enum_type(&self.model, self.schema[id].id).unwrap_or(Builtin::Int),
            _ => return None,
        };
        let target = self.layouts.target();
        let bits = (target.builtin(builtin).size * 8).min(bit_width.unwrap_or(u64::MAX)).clamp(1, 128);
        Some(IntegerRange { bits: bits as u32, is_signed: target.is_signed(builtin) })
    }

    pub(super) fn precision(&self, builtin: Builtin) -> Precision {
        Precision::of(builtin, self.layouts.target())
    }

    /// The value of a floating-point type that is nearest to a `double`.
    pub(crate) fn float(builtin: Builtin, value: f64) -> Value {
        match builtin {
            Builtin::Float => Value::Float(f64::from(value as f32)),
            Builtin::LongDouble => Value::LongDouble(floats::double_to_quad(value)),
            _ => Value::Float(value),
        }
    }

    pub(crate) fn parse_double(text: &str) -> Result<f64, Problem> {
        Precision::Double.parse(text).map(floats::quad_to_double).ok_or(Problem::Expected("a number"))
    }

    pub(super) fn parse_float(&self, builtin: Builtin, text: &str) -> Result<Value, Problem> {
        let quick = match builtin {
            Builtin::Float => text.parse::<f32>().ok().map(f64::from),
            Builtin::Double if self.precision(builtin) == Precision::Double => text.parse().ok(),
            _ => None,
        };
        if let Some(value) = quick.filter(|value| value.is_finite()) {
            return Ok(Value::Float(value));
        }
        let quad = self.precision(builtin).parse(text).ok_or(Problem::Expected("a number"))?;
        if floats::is_infinite(quad) && !text.contains(['i', 'I', 'g']) {
            return Err(Problem::Overflow(builtin.spelling()));
        }
        Ok(match builtin {
            Builtin::LongDouble => Value::LongDouble(quad),
            _ => Value::Float(floats::quad_to_double(quad)),
        })
    }
}

impl Node<'_> {
    pub fn integer_range(self) -> Option<IntegerRange> {
        self.dictionary.integer_range(self.ty, self.bit_width())
    }

    /// Reads a number, `true`, `false`, an enumerator or a character in quotes as a value for this node.
    pub(crate) fn parse_scalar(self, text: &str) -> Result<Value, Problem> {
        let range = match (self.kind(), self.integer_range()) {
            (&Kind::Float(builtin), _) => return self.dictionary.parse_float(builtin, text),
            (_, Some(range)) => range,
            _ => return Err(self.dictionary.wrong_kind(self.ty)),
        };
        if let Some(quoted) = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\'')) {
            return self
                .character(strings::character(quoted.as_bytes()).ok_or(Problem::Expected("one character"))?);
        }
        let (is_negative, magnitude) = match self.parse_word(text)? {
            Some(value) => (value < 0, Some(value.unsigned_abs())),
            None => parse_integer(text).ok_or(Problem::Expected(match self.kind() {
                Kind::Bool => "`true` or `false`",
                _ => "a whole number",
            }))?,
        };
        let value = magnitude.and_then(|magnitude| range.admit(is_negative, magnitude));
        value.map(Value::Integer).ok_or_else(|| Problem::OutOfRange {
            holder: match self.bit_width() {
                Some(1) => "1 bit holds".to_owned(),
                Some(width) => format!("{width} bits hold"),
                None => format!("`{}` holds", self.dictionary.type_name(self.ty)),
            },
            low: range.low().to_string(),
            high: range.high().to_string(),
        })
    }

    /// The value for a byte of text, which is negative in a signed `char`.
    pub(crate) fn character(self, byte: u8) -> Result<Value, Problem> {
        match self.integer_range() {
            Some(range) if range.bits == 8 => Ok(Value::Integer(range.wrap(byte.into()))),
            _ => self.parse_scalar(&byte.to_string()),
        }
    }

    fn parse_word(self, text: &str) -> Result<Option<i128>, Problem> {
        let name = text.rsplit("::").next().unwrap_or(text);
        match (self.kind(), text) {
            (&Kind::Enum(id), _) if name.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                match self.dictionary.enumerators(id).iter().find(|enumerator| enumerator.name == name) {
                    Some(enumerator) => Ok(Some(enumerator.value)),
                    None => {
                        Err(Problem::UnknownEnumerator(self.dictionary.type_name(self.ty), name.to_owned()))
                    }
                }
            }
            (_, "true") => Ok(Some(1)),
            (_, "false" | "NULL") => Ok(Some(0)),
            _ => Ok(None),
        }
    }

    /// Appends a number, `bool` or enum as a checkpoint spells it.
    pub(crate) fn write_scalar(self, out: &mut String) {
        match (self.kind(), self.value) {
            (Kind::Bool, &Value::Integer(value)) => out.push_str(if value == 0 { "false" } else { "true" }),
            (Kind::Integer(Builtin::UnsignedInt128), &Value::Integer(value)) => {
                _ = write!(out, "{}", value.cast_unsigned())
            }
            (kind, &Value::Integer(value)) => {
                let enumerators =
                    if let Kind::Enum(id) = kind { self.dictionary.enumerators(*id) } else { &[] };
                match enumerators.iter().find(|enumerator| enumerator.value == value) {
                    Some(enumerator) => out.push_str(&enumerator.name),
                    None => _ = write!(out, "{value}"),
                }
            }
            (_, &Value::Float(value)) => {
                floats::write_shortest(value, self.dictionary.is_single(self.ty), out)
            }
            (_, &Value::LongDouble(quad)) => floats::write_hexadecimal(quad, out),
            _ => {}
        }
    }

    /// A number, `bool` or enum as a person would type it.
    pub fn scalar_text(self) -> String {
        let mut text = String::new();
        match *self.value {
            Value::LongDouble(quad) => {
                text = floats::decimal(quad, self.dictionary.precision(Builtin::LongDouble))
            }
            _ => self.write_scalar(&mut text),
        }
        text
    }

    /// A number in digits, even if it is an enumerator, a character or a `bool`.
    pub fn number_text(self) -> Option<String> {
        match (self.value, self.integer_range()) {
            (Value::Integer(value), Some(range)) if !range.is_signed => {
                Some(value.cast_unsigned().to_string())
            }
            (Value::Integer(value), _) => Some(value.to_string()),
            _ => self.is_scalar().then(|| self.scalar_text()),
        }
    }

    /// Whether it is a string, a C string or an array of `char`.
    pub fn is_text(self) -> bool {
        match *self.kind() {
            Kind::Pointer(pointer) => {
                self.dictionary.schema.is_c_string(pointer)
                    && self.member.is_none_or(|member| member.annotations.length.is_none())
            }
            Kind::Array(element, _) | Kind::StdArray(element, _) => {
                matches!(self.dictionary.kind(element), Kind::Integer(Builtin::Char))
            }
            ref kind => matches!(kind, Kind::String | Kind::WideString(_)),
        }
    }

    /// A string may hold any text, unless it stands for a pointer to a function.
    fn admits(self, text: &[u8]) -> bool {
        match self.dictionary.schema.adaptation(self.ty).map(|it| &it.adapter) {
            Some(Adapter::Functions(functions)) if !text.is_empty() => {
                functions.iter().any(|it| it.path.trim_start_matches("::").as_bytes() == text)
            }
            _ => true,
        }
    }

    /// The value for a string that is assigned to a string, a C string or an array of characters.
    pub(crate) fn parse_text(self, bytes: &[u8]) -> Result<Value, Problem> {
        let dictionary = self.dictionary;
        match *self.kind() {
            Kind::String if !self.admits(bytes) => Err(Problem::Expected(
                "the name of a function of this type that the headers declare, or nothing",
            )),
            Kind::String => Ok(Value::Bytes(bytes.into())),
            Kind::Pointer(pointer) if dictionary.schema.is_c_string(pointer) => match bytes.contains(&0) {
                true => Err(Problem::Expected("a C string, which has no NUL in it")),
                false => Ok(Value::Pointer(Target::Text(bytes.into()))),
            },
            Kind::WideString(element) => Ok(dictionary.code_units(element, bytes)?.into()),
            Kind::Array(element, length) | Kind::StdArray(element, length) => {
                let mut list = dictionary.code_units(element, bytes)?;
                if list.len() > length {
                    return Err(Problem::TooLong(length));
                }
                list.resize(length, Value::Integer(0));
                Ok(list.into())
            }
            _ => Err(dictionary.wrong_kind(self.ty)),
        }
    }
}

impl Dictionary {
    /// Text in the encoding of a character type: UTF-8, UTF-16 or UTF-32.
    pub(super) fn code_units(&self, character: TypeRef, bytes: &[u8]) -> Result<List, Problem> {
        let range =
            self.integer_range(character, None).filter(|_| matches!(self.kind(character), Kind::Integer(_)));
        let range = range.ok_or_else(|| self.wrong_kind(character))?;
        let text = || str::from_utf8(bytes).map_err(|_| Problem::Expected("UTF-8 text"));
        let unit = |code: u32| Value::Integer(range.wrap(code.into()));
        Ok(match range.bits {
            8 => bytes.iter().map(|&byte| unit(byte.into())).collect(),
            16 => text()?.encode_utf16().map(|code| unit(code.into())).collect(),
            _ => text()?.chars().map(|code| unit(code.into())).collect(),
        })
    }
}

/// The sign and the magnitude, if 128 bits hold it, of `-12`, `0x1f`, `0b101` or a whole `1e6`.
pub(crate) fn parse_integer(text: &str) -> Option<(bool, Option<u128>)> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
        return Some((text.starts_with('-'), u128::from_str_radix(digits, radix).ok()));
    }
    // Past 2^53 a `double` may have rounded the number.
    let value =
        text.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && value.abs() < 2_f64.powi(53))?;
    Some((value < 0.0, Some(value.abs() as u128)))
}
