//! Units of measure: SI with its prefixes, common US units, and Trick's old spellings.

pub mod table;

use table::{Dimension, METRIC, NONE, OTHER, PREFIXES, ZEROS};

use crate::facts::{MAX_UNITS_LENGTH, MAX_UNITS_POWER};

const SUPERSCRIPTS: [char; 4] = ['¹', '²', '³', '⁴'];
/// Trick's one name with dots in it.
const DOTTED_NAUTICAL_MILE: &str = "n.m.";

/// A unit, or a product of powers of units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    factor: f64,
    dimension: Dimension,
    zero: f64,
}

impl Units {
    const ONE: Self = Self { factor: 1.0, dimension: NONE, zero: 0.0 };

    /// Reads text such as `kg*m2`, `m/s^2` or `W/(m.K)`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = text.trim();
        if rest == "--" {
            return Some(Self::ONE);
        }
        let zero = ZEROS.iter().find(|entry| is_listed(entry.0, rest)).map_or(0.0, |entry| entry.1);
        let units = if rest.len() <= MAX_UNITS_LENGTH { product(&mut rest)? } else { return None };
        rest.is_empty().then_some(Self { zero, ..units })
    }

    /// The same quantity in other units, if they have the same dimension.
    pub(crate) fn convert(self, value: f64, to: Self) -> Option<f64> {
        match self {
            _ if self == to => Some(value),
            _ if self.dimension == to.dimension => {
                Some((value + self.zero) * self.factor / to.factor - to.zero)
            }
            _ => None,
        }
    }

    fn times(self, other: Self, power: i32) -> Option<Self> {
        let scale = (0..power.abs()).fold(1.0, |scale, _| scale * other.factor);
        let mut dimension = self.dimension;
        for (own, added) in dimension.iter_mut().zip(other.dimension) {
            let sum = i64::from(*own) + i64::from(added) * i64::from(power);
            *own = i32::try_from(sum).ok().filter(|sum| sum.unsigned_abs() <= MAX_UNITS_POWER)?;
        }
        let factor = if power < 0 { self.factor / scale } else { self.factor * scale };
        Some(Self { factor, dimension, zero: 0.0 })
    }
}

fn product(rest: &mut &str) -> Option<Units> {
    let mut units = Units::ONE;
    let mut sign = 1;
    loop {
        let factor = factor(rest)?;
        units = units.times(factor, sign * exponent(rest)?)?;
        *rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(')') {
            return Some(units);
        }
        sign = if rest.starts_with('/') { -1 } else { 1 };
        *rest = rest.strip_prefix(['*', '.', '·', '/']).unwrap_or(rest).trim_start();
    }
}

fn factor(rest: &mut &str) -> Option<Units> {
    if let Some(inner) = rest.strip_prefix('(') {
        *rest = inner.trim_start();
        let units = product(rest)?;
        *rest = rest.strip_prefix(')')?;
        return Some(units);
    }
    if let Some(after) = rest.strip_prefix(DOTTED_NAUTICAL_MILE) {
        *rest = after;
        return named("nmi");
    }
    let is_letter = |character: char| character.is_alphabetic() || matches!(character, '_' | '%' | '°');
    let length = rest.find(|character| !is_letter(character)).unwrap_or(rest.len());
    let is_one = rest.starts_with('1') && !rest[1..].starts_with(|next: char| next.is_alphanumeric());
    let (name, after) = rest.split_at(if is_one { 1 } else { length });
    *rest = after;
    named(name)
}

/// Reads `2`, `^2`, `**2`, `-1` or `²`, if one follows.
fn exponent(rest: &mut &str) -> Option<i32> {
    let (sign, unsigned) = rest.strip_prefix('⁻').map_or((1, *rest), |unsigned| (-1, unsigned));
    let raised =
        (1..).zip(SUPERSCRIPTS).find_map(|(power, digit)| Some((power, unsigned.strip_prefix(digit)?)));
    if let Some((power, after)) = raised {
        *rest = after;
        return Some(sign * power);
    }
    let marked = rest.strip_prefix('^').or_else(|| rest.strip_prefix("**"));
    let signed = marked.unwrap_or(rest);
    let (sign, unsigned) = signed.strip_prefix('-').map_or((1, signed), |unsigned| (-1, unsigned));
    let Some(digit) = unsigned.chars().next().and_then(|digit| digit.to_digit(10)) else {
        return marked.is_none().then_some(1);
    };
    *rest = &unsigned[1..];
    Some(sign * digit.cast_signed())
}

fn named(name: &str) -> Option<Units> {
    let find = |table: &[(&str, f64, Dimension)], name: &str, scale: f64| {
        let &(_, factor, dimension) = table.iter().find(|entry| is_listed(entry.0, name))?;
        Some(Units { factor: scale * factor, dimension, zero: 0.0 })
    };
    let mut prefixes =
        PREFIXES.iter().flat_map(|&(names, scale)| names.split(' ').map(move |it| (it, scale)));
    find(OTHER, name, 1.0)
        .or_else(|| find(METRIC, name, 1.0))
        .or_else(|| prefixes.find_map(|(prefix, scale)| find(METRIC, name.strip_prefix(prefix)?, scale)))
}

fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}
