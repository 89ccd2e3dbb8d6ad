//! The known units. `make runtime-facts` copies them to the C++ runtime.

use std::f64::consts::PI;

/// Powers of metre, kilogram, second, ampere, kelvin, mole and candela.
pub type Dimension = [i32; 7];

pub(super) const NONE: Dimension = [0; 7];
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
pub const METRIC: &[(&str, f64, Dimension)] = &[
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
    ("Wh", 3600.0, ENERGY),
    ("Ah", 3600.0, [0, 0, 1, 1, 0, 0, 0]),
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

/// Units that take none. They come first, so a bare `C` or `F` is a temperature, as it is to Trick.
pub const OTHER: &[(&str, f64, Dimension)] = &[
    ("1 count cnt one sr r dB", 1.0, NONE),
    ("ppm", 1e-6, NONE),
    ("% percent", 0.01, NONE),
    ("deg degree degrees ° d", PI / 180.0, NONE),
    ("arcmin arcminute am", PI / 10_800.0, NONE),
    ("arcsec arcsecond as", PI / 648_000.0, NONE),
    ("rev revolution", 2.0 * PI, NONE),
    ("rpm", PI / 30.0, RATE),
    ("min minute minutes", 60.0, TIME),
    ("h hr hour hours", 3600.0, TIME),
    ("day days", 86_400.0, TIME),
    ("M", 1.0, LENGTH),
    ("in inch", 0.0254, LENGTH),
    ("ft foot feet", 0.3048, LENGTH),
    ("kft", 304.8, LENGTH),
    ("yd yard", 0.9144, LENGTH),
    ("mi mile", 1609.344, LENGTH),
    ("nmi nmile nautical_mile", 1852.0, LENGTH),
    ("au", 149_597_870_700.0, LENGTH),
    ("gal gallon", 0.003_785_411_784, VOLUME),
    ("mph", 0.44704, SPEED),
    ("kph", 1.0 / 3.6, SPEED),
    ("kn knot", 1852.0 / 3600.0, SPEED),
    ("lb lbm pound", 0.453_592_37, MASS),
    ("ounce", 0.028_349_523_125, MASS),
    ("slug sl", POUND_FORCE / 0.3048, MASS),
    ("tonne metric_ton mt", 1000.0, MASS),
    ("lbf", POUND_FORCE, FORCE),
    ("ozf oz", POUND_FORCE / 16.0, FORCE),
    ("Nm", 1.0, ENERGY),
    ("v", 1.0, [2, 1, -3, -1, 0, 0, 0]),
    ("psi", POUND_FORCE / (0.0254 * 0.0254), PRESSURE),
    ("atm", 101_325.0, PRESSURE),
    ("mmHg", 133.322_387_415, PRESSURE),
    ("cal", 4.1868, ENERGY),
    ("kcal", 4186.8, ENERGY),
    ("TNT ton_TNT", 4.184e9, ENERGY),
    ("BTU Btu", 1_055.055_852_62, ENERGY),
    ("hp", 550.0 * 0.3048 * POUND_FORCE, POWER),
    ("degC °C celsius C", 1.0, TEMPERATURE),
    ("degF °F fahrenheit F", 5.0 / 9.0, TEMPERATURE),
    ("degR °R R", 5.0 / 9.0, TEMPERATURE),
];

/// Temperature scales whose zero is not absolute, and how far below it absolute zero lies.
pub const ZEROS: &[(&str, f64)] = &[("degC °C celsius C", 273.15), ("degF °F fahrenheit F", 459.67)];

/// Prefixes, and their factors.
pub const PREFIXES: &[(&str, f64)] = &[
    ("p pico", 1e-12),
    ("n nano", 1e-9),
    ("u µ μ micro", 1e-6),
    ("m milli", 1e-3),
    ("c centi", 1e-2),
    ("h hecto", 1e2),
    ("k kilo", 1e3),
    ("M mega", 1e6),
    ("G giga", 1e9),
    ("T tera", 1e12),
];
