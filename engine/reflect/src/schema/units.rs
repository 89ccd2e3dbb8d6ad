//! Units of measure: SI with its prefixes, common US units, and Trick's old spellings.

use std::f64::consts::PI;

/// Powers of metre, kilogram, second, ampere, kelvin, mole and candela.
type Dimension = [i32; 7];

const NONE: Dimension = [0; 7];
const LENGTH: Dimension = [1, 0, 0, 0, 0, 0, 0];
const MASS: Dimension = [0, 1, 0, 0, 0, 0, 0];
const TIME: Dimension = [0, 0, 1, 0, 0, 0, 0];
const TEMPERATURE: Dimension = [0, 0, 0, 0, 1, 0, 0];
const VOLUME: Dimension = [3, 0, 0, 0, 0, 0, 0];
const SPEED: Dimension = [1, 0, -1, 0, 0, 0, 0];
const RATE: Dimension = [0, 0, -1, 0, 0, 0, 0];
const FORCE: Dimension = [1, 1, -2, 0, 0, 0, 0];
const PRESSURE: Dimension = [-1, 1, -2, 0, 0, 0, 0];
const ENERGY: Dimension = [2, 1, -2, 0, 0, 0, 0];
const POWER: Dimension = [2, 1, -3, 0, 0, 0, 0];
const POUND_FORCE: f64 = 4.448_221_615_260_5;

/// Units that take a prefix: their names, their size in base units, and their dimension.
const METRIC: &[(&str, f64, Dimension)] = &[
    ("m meter meters metre metres", 1.0, LENGTH),
    ("g gram grams", 1e-3, MASS),
    ("s sec second seconds", 1.0, TIME),
    ("A amp ampere", 1.0, [0, 0, 0, 1, 0, 0, 0]),
    ("K kelvin", 1.0, TEMPERATURE),
    ("mol", 1.0, [0, 0, 0, 0, 0, 1, 0]),
    ("cd", 1.0, [0, 0, 0, 0, 0, 0, 1]),
    ("rad radian radians", 1.0, NONE),
    ("Hz hertz", 1.0, RATE),
    ("N newton", 1.0, FORCE),
    ("Pa pascal", 1.0, PRESSURE),
    ("bar", 1e5, PRESSURE),
    ("J joule", 1.0, ENERGY),
    ("eV", 1.602_176_634e-19, ENERGY),
    ("W watt", 1.0, POWER),
    ("C coulomb", 1.0, [0, 0, 1, 1, 0, 0, 0]),
    ("V volt", 1.0, [2, 1, -3, -1, 0, 0, 0]),
    ("ohm Ω", 1.0, [2, 1, -3, -2, 0, 0, 0]),
    ("S siemens", 1.0, [-2, -1, 3, 2, 0, 0, 0]),
    ("F farad", 1.0, [-2, -1, 4, 2, 0, 0, 0]),
    ("H henry", 1.0, [2, 1, -2, -2, 0, 0, 0]),
    ("T tesla", 1.0, [0, 1, -2, -1, 0, 0, 0]),
    ("Wb weber", 1.0, [2, 1, -2, -1, 0, 0, 0]),
    ("L l liter litre", 1e-3, VOLUME),
];

const OTHER: &[(&str, f64, Dimension)] = &[
    ("1 count cnt one sr", 1.0, NONE),
    ("% percent", 0.01, NONE),
    ("deg degree degrees °", PI / 180.0, NONE),
    ("arcmin arcminute", PI / 10_800.0, NONE),
    ("arcsec arcsecond", PI / 648_000.0, NONE),
    ("rev revolution", 2.0 * PI, NONE),
    ("rpm", PI / 30.0, RATE),
    ("min minute minutes", 60.0, TIME),
    ("h hr hour hours", 3600.0, TIME),
    ("day days", 86_400.0, TIME),
    ("in inch", 0.0254, LENGTH),
    ("ft foot feet", 0.3048, LENGTH),
    ("kft", 304.8, LENGTH),
    ("yd yard", 0.9144, LENGTH),
    ("mi mile", 1609.344, LENGTH),
    ("nmi nautical_mile", 1852.0, LENGTH),
    ("au", 149_597_870_700.0, LENGTH),
    ("gal gallon", 0.003_785_411_784, VOLUME),
    ("mph", 0.44704, SPEED),
    ("kn knot", 1852.0 / 3600.0, SPEED),
    ("lb lbm pound", 0.453_592_37, MASS),
    ("oz", 0.028_349_523_125, MASS),
    ("slug sl", POUND_FORCE / 0.3048, MASS),
    ("tonne metric_ton", 1000.0, MASS),
    ("lbf", POUND_FORCE, FORCE),
    ("psi", POUND_FORCE / (0.0254 * 0.0254), PRESSURE),
    ("atm", 101_325.0, PRESSURE),
    ("mmHg", 133.322_387_415, PRESSURE),
    ("cal", 4.184, ENERGY),
    ("BTU Btu", 1_055.055_852_62, ENERGY),
    ("hp", 550.0 * 0.3048 * POUND_FORCE, POWER),
    ("degC °C celsius", 1.0, TEMPERATURE),
    ("degF °F fahrenheit", 5.0 / 9.0, TEMPERATURE),
    ("degR °R", 5.0 / 9.0, TEMPERATURE),
];

/// Temperature scales whose zero is not absolute, and how far below it absolute zero lies.
const ZEROS: [(&str, f64); 2] = [("degC °C celsius", 273.15), ("degF °F fahrenheit", 459.67)];

const PREFIXES: &[(&str, f64)] = &[
    ("p pico", 1e-12),
    ("n nano", 1e-9),
    ("u µ micro", 1e-6),
    ("m milli", 1e-3),
    ("c centi", 1e-2),
    ("h hecto", 1e2),
    ("k kilo", 1e3),
    ("M mega", 1e6),
    ("G giga", 1e9),
];

const MAX_LENGTH: usize = 100;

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
        let units = if rest.len() <= MAX_LENGTH { product(&mut rest)? } else { return None };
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

    fn times(self, other: Self, power: i32) -> Self {
        let scale = (0..power.abs()).fold(1.0, |scale, _| scale * other.factor);
        Self {
            factor: if power < 0 { self.factor / scale } else { self.factor * scale },
            dimension: std::array::from_fn(|i| {
                self.dimension[i].saturating_add(other.dimension[i].saturating_mul(power))
            }),
            zero: 0.0,
        }
    }
}

fn product(rest: &mut &str) -> Option<Units> {
    let mut units = Units::ONE;
    let mut sign = 1;
    loop {
        let factor = factor(rest)?;
        units = units.times(factor, sign * exponent(rest)?);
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
    let is_letter = |character: char| character.is_alphabetic() || matches!(character, '_' | '%' | '°');
    let length = rest.find(|character| !is_letter(character)).unwrap_or(rest.len());
    let is_one = rest.starts_with('1') && !rest[1..].starts_with(|next: char| next.is_alphanumeric());
    let (name, after) = rest.split_at(if is_one { 1 } else { length });
    *rest = after;
    named(name)
}

/// Reads `2`, `^2`, `**2` or `-1`, if one follows.
fn exponent(rest: &mut &str) -> Option<i32> {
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
