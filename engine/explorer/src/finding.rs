//! Finds the part of a record that an offset or a member's name stands for.

use cxxray_layout::Part;
use cxxray_layout::offsets::{self, Found};

use crate::members::MemberTree;

/// A sentence names no more of the members that share a byte.
const MAX_NAMED: usize = 4;

/// What a search in a layout found.
#[derive(Default)]
pub(crate) struct Finding {
    pub(crate) part: Option<Part>,
    pub(crate) sentence: String,
}

impl MemberTree<'_> {
    pub(crate) fn find(&self, text: &str) -> Finding {
        let text = text.trim();
        match offsets::parse(text) {
            Some(byte) => self.find_offset(byte),
            None if text.is_empty() => Finding::default(),
            None => self.find_member(text),
        }
    }

    fn find_offset(&self, byte: u64) -> Finding {
        let found = offsets::find(self.model, self.layouts, self.record, byte);
        let describe = |Found { path, part, .. }: &Found| match byte - part.bit_offset / 8 {
            0 => format!("`{path}`"),
            distance => format!("`{path}` + {distance}"),
        };
        let names: Vec<String> = found.iter().take(MAX_NAMED).map(describe).collect();
        let sentence = match found.len() {
            0 => format!("{byte:#x} ({byte}) lies outside this type."),
            count => format!(
                "{byte:#x} ({byte}) is {}{}",
                names.join(", "),
                if count > MAX_NAMED { " and more" } else { "" }
            ),
        };
        Finding { part: found.into_iter().next().map(|it| it.part), sentence }
    }

    fn find_member(&self, text: &str) -> Finding {
        let (members, wanted) = (self.layouts.members(self.model, self.record), text.to_lowercase());
        let exact =
            members.iter().find(|it| it.path == text).or_else(|| members.iter().find(|it| it.name == text));
        match exact.or_else(|| members.iter().find(|it| it.name.to_lowercase().contains(&wanted))) {
            Some(member) => {
                let byte = member.part.bit_offset / 8;
                Finding {
                    part: Some(member.part.clone()),
                    sentence: format!("`{}` is at {byte:#x} ({byte})", member.path),
                }
            }
            None => Finding { part: None, sentence: "No member has that name.".to_owned() },
        }
    }
}

impl Finding {
    /// Whether a part has the first bit of what was found.
    pub(crate) fn lies_in(&self, outer: &Part) -> bool {
        self.part.as_ref().is_some_and(|it| {
            (outer.bit_offset..outer.bit_offset + outer.bit_size.max(1)).contains(&it.bit_offset)
        })
    }

    pub(crate) fn is(&self, part: &Part) -> bool {
        self.part.as_ref().is_some_and(|it| it.kind == part.kind) && self.lies_in(part)
    }
}
