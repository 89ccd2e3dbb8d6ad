//! Puts the text of a comment together again. Clang splits it at commands and at anything like HTML.

use super::Kind;
use super::fields::Fields;

#[derive(Default)]
pub(super) struct CommentText {
    text: String,
    /// The source line of the last piece.
    line: Option<u32>,
}

impl CommentText {
    pub(super) fn add(&mut self, piece: &Fields) {
        let name = piece.name.text();
        let text = match piece.kind {
            Kind::CommentText => piece.value.text().into_owned(),
            Kind::CommentStartTag => format!("<{name}>"),
            Kind::CommentEndTag => format!("</{name}>"),
            Kind::CommentCommand => {
                // Only `@param` and `@tparam` come without their names.
                let command = format!("@{}", if name.is_empty() { "param" } else { &name });
                piece.words.iter().fold(command, |text, word| text + " " + &word.text())
            }
            _ => return,
        };
        let line = piece.location.map(|location| location.line).or(self.line);
        if let (Some(last), Some(line)) = (self.line, line) {
            self.text.push_str(&"\n".repeat(line.saturating_sub(last).min(2) as usize));
        }
        self.line = line;
        self.text.push_str(&text);
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(self).text
    }
}
