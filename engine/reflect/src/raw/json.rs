//! Raw bytes as JSON.

use std::io::{self, Write};

use super::Leaf;
use super::leaf::without_final_zeros;
use super::pattern::{Form, Pattern};

impl Pattern {
    /// Writes the value that `bytes` hold. There must be [`Pattern::size`] of them.
    pub fn write_json(&self, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
        self.write_at(bytes, 0, out)
    }

    fn write_at(&self, whole: &[u8], bit_offset: u64, out: &mut dyn Write) -> io::Result<()> {
        let comma = |is_first: bool| if is_first { "" } else { "," };
        match &self.form {
            Form::Record(members) => {
                write!(out, "{{")?;
                for (index, member) in members.iter().filter(|it| it.owner.is_some()).enumerate() {
                    write!(out, "{}{}:", comma(index == 0), serde_json::to_string(&member.name)?)?;
                    member.pattern.write_at(whole, bit_offset + member.bit_offset, out)?;
                }
                write!(out, "}}")
            }
            Form::Array(element, length) => {
                write!(out, "[")?;
                for index in 0..*length {
                    write!(out, "{}", comma(index == 0))?;
                    element.write_at(whole, bit_offset + index * element.bits, out)?;
                }
                write!(out, "]")
            }
            _ => {
                let leaf = Leaf { path: String::new(), bit_offset, pattern: self };
                let range = leaf.bytes();
                write_leaf(
                    &leaf,
                    whole.get(range.start as usize..range.end as usize).unwrap_or_default(),
                    out,
                )
            }
        }
    }
}

fn write_leaf(leaf: &Leaf, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    match leaf.pattern.form {
        Form::Text if let Ok(text) = str::from_utf8(without_final_zeros(bytes)) => {
            Ok(serde_json::to_writer(out, text)?)
        }
        Form::Text | Form::Octets => Ok(serde_json::to_writer(out, bytes)?),
        Form::Address => write!(out, "{}", leaf.bits(bytes)),
        _ => {
            // An enumerator, an infinity and a NaN are strings.
            let text = leaf.text(bytes);
            let is_number = text.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit())
                && !text.contains('g');
            if is_number || matches!(leaf.pattern.form, Form::Bool) {
                out.write_all(text.as_bytes())
            } else {
                Ok(serde_json::to_writer(out, &text)?)
            }
        }
    }
}
