//! Random numbers and strings, extremes included.

use fastrand::Rng;

/// The name, the bits and whether it is signed, on x86-64 Linux.
pub(crate) type Integer = (&'static str, u32, bool);

pub(crate) const INT: Integer = ("int", 32, true);
pub(crate) const INTEGERS: [Integer; 14] = [
    INT,
    ("char", 8, true),
    ("signed char", 8, true),
    ("unsigned char", 8, false),
    ("short", 16, true),
    ("unsigned short", 16, false),
    ("unsigned int", 32, false),
    ("long", 64, true),
    ("unsigned long", 64, false),
    ("long long", 64, true),
    ("unsigned long long", 64, false),
    ("wchar_t", 32, true),
    ("char16_t", 16, false),
    ("char32_t", 32, false),
];

/// One value, as C++ spells it and as a checkpoint may. The latter is seldom how a writer does.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub(crate) cpp: String,
    pub(crate) text: String,
}

pub(crate) fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

pub(crate) fn whole(type_name: &str, value: i128) -> Leaf {
    Leaf { cpp: format!("static_cast<{type_name}>({:#x}ULL)", value as u64), text: value.to_string() }
}

pub(crate) fn integer(random: &mut Rng, (name, bits, is_signed): Integer) -> Leaf {
    let low = if is_signed { -(1_i128 << (bits - 1)) } else { 0 };
    let high = low + (1 << bits) - 1;
    let json_limit = (1 << 53) - random.i128(0..2);
    let choices = [low, high, json_limit, -json_limit, random.i128(-9..100), random.i128(low..=high)];
    whole(name, pick(random, &choices).clamp(low, high))
}

pub(crate) fn float(random: &mut Rng, name: &str) -> Leaf {
    if name == "long double" {
        let (sign, exponent) = (pick(random, &["", "-"]), random.i32(-16382..16384));
        let text = format!("{sign}0x1.{:016x}p{exponent}", random.u64(..) << random.u32(1..64));
        return Leaf { cpp: format!("{text}L"), text };
    }
    let special =
        pick(random, &[0.0, -0.0, f64::NAN, f64::INFINITY, -f64::INFINITY, f64::MAX, 5e-324, 1e-45]);
    let decimal = format!("{}e{}", random.i32(-999..1000), random.i32(-9..19)).parse().unwrap();
    let any = [f64::from_bits(random.u64(..)), f32::from_bits(random.u32(..)).into()];
    let value = pick(random, &[special, decimal, decimal, any[0], any[1]]);
    let value = if name == "float" { f64::from(value as f32) } else { value };
    Leaf {
        cpp: format!("static_cast<{name}>(from_bits({:#x}))", value.to_bits()),
        text: if value.is_nan() { format!("0g{:x}", value.to_bits()) } else { format!("{value:.20e}") },
    }
}

pub(crate) fn string(random: &mut Rng, is_c_string: bool) -> Leaf {
    let pieces: [&[u8]; 8] =
        [b"text", b"f", b"\xff", b"\"\\", b"\r\n\t", b" ; // ", "é€😀".as_bytes(), b"\xed\xa0\x80"];
    let mut bytes: Vec<u8> = Vec::new();
    for _ in 0..random.usize(..5) {
        let any = [random.u8(u8::from(is_c_string)..), random.u8(u8::from(is_c_string)..0x20)];
        bytes.extend(if random.u8(..4) == 0 { &any } else { pick(random, &pieces) });
    }
    let escaped: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
    let text = format!("\"{escaped}\"");
    Leaf {
        cpp: if is_c_string { text.clone() } else { format!("std::string({text}, {})", bytes.len()) },
        text,
    }
}
