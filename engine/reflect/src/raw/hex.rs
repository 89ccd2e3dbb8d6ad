//! Bytes as people paste them: bare digits, a C array, or the lines of `xxd`, `hexdump -C` and Wireshark.

use super::RawError;
use crate::objects::scalars::parse_integer;
use crate::objects::strings::unhex;

const MAX_SHOWN_BYTES: usize = 8;
const MAX_QUOTED_CHARACTERS: usize = 20;

pub fn parse_hex(text: &str) -> Result<Vec<u8>, RawError> {
    let (mut bytes, mut has_offsets) = (Vec::new(), false);
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        let digits = match after_offset(line) {
            _ if line == "*" => return Err(RawError::Squeezed(number)),
            Some(digits) => {
                has_offsets = true;
                digits
            }
            // `hexdump` ends with the length.
            None if has_offsets && line.bytes().all(|it| it.is_ascii_hexdigit()) => "",
            None => line,
        };
        let digits = digits.replace("\\x", " 0x");
        for word in digits.split(|it: char| it.is_whitespace() || ",:;{}\"".contains(it)) {
            let read = match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
                // The bytes of a longer number could be in either order.
                Some(byte) => {
                    (1..=2).contains(&byte.len()).then(|| unhex(format!("{byte:0>2}").as_bytes())).flatten()
                }
                None => unhex(word.as_bytes()),
            };
            let quoted = || word.chars().take(MAX_QUOTED_CHARACTERS).collect();
            bytes.extend(read.ok_or_else(|| RawError::NotHex(number, quoted()))?);
        }
    }
    Ok(bytes)
}

/// As many of some bytes as fit beside their value.
pub fn first_digits(bytes: &[u8]) -> String {
    let digits: Vec<String> = bytes.iter().take(MAX_SHOWN_BYTES).map(|byte| format!("{byte:02x}")).collect();
    digits.join(" ") + if bytes.len() > MAX_SHOWN_BYTES { " …" } else { "" }
}

/// An offset or a count, in decimal or after `0x`.
pub fn parse_count(text: &str) -> Result<u64, RawError> {
    let number = parse_integer(&text.trim().replace(['_', ','], "")).filter(|(is_negative, _)| !is_negative);
    number
        .and_then(|(_, magnitude)| magnitude?.try_into().ok())
        .ok_or_else(|| RawError::NotCount(text.to_owned()))
}

/// The digits of a line that starts with an offset, without the letters after them.
fn after_offset(line: &str) -> Option<&str> {
    let (offset, rest) = line.split_at(line.find(|it: char| !it.is_ascii_hexdigit())?);
    if offset.len() < 4 {
        return None;
    }
    match rest.strip_prefix(": ") {
        Some(rest) => rest.trim_start().split("  ").next(),
        None if rest.starts_with("  ") && rest.split_whitespace().next()?.len() == 2 => {
            rest.trim_start().split('|').next()?.split("   ").next()
        }
        None => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_form_gives_the_same_bytes() {
        for text in [
            "61 62 0a 63",
            "61620A63\r\n",
            "61:62:0a:63",
            "{0x61, 0x62,\n 0xa, 0x63};",
            r#""\x61\x62\x0a\x63""#,
            "00000000: 6162 0a63                                ab.c\n",
            "00000000  61 62 0a 63                                       |ab.c|\n00000004\n",
            "0000   61 62   ab\n0002   0a 63   .c",
        ] {
            assert_eq!(parse_hex(text).as_deref(), Ok(&b"ab\nc"[..]), "{text}");
        }
    }

    #[test]
    fn what_could_mean_two_things_is_refused() {
        assert_eq!(parse_hex("00\n0x1234"), Err(RawError::NotHex(2, "0x1234".to_owned())));
        assert_eq!(parse_hex("0000000 6261 630a"), Err(RawError::NotHex(1, "0000000".to_owned())));
        assert_eq!(parse_hex("00000000  00 00  |..|\n*\n00000020"), Err(RawError::Squeezed(2)));
    }
}
