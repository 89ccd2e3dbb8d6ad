//! The named parts of a workspace, besides its types and settings.

use std::collections::BTreeMap;

/// The section that holds the text of the side file of annotations.
pub const ANNOTATIONS_SECTION: &str = "annotations";
/// The section that holds the live objects.
#[doc(hidden)]
pub const OBJECTS_SECTION: &str = "objects";
/// The section that holds the generators.
#[doc(hidden)]
pub const GENERATORS_SECTION: &str = "generators";

/// The sections that hold source which the page compiles: what was typed, and the files that were given.
#[doc(hidden)]
pub const CODE_SECTIONS: [&str; 2] = ["code", "code-files"];

/// Contents by name. A reader keeps those that it does not know.
pub type Sections = BTreeMap<String, Vec<u8>>;

/// A section, and those that a merge has put beside it as `name+2`, `name+3` and so on.
#[doc(hidden)]
pub fn parts_of<'a>(
    sections: &'a Sections,
    name: &'a str,
) -> impl Iterator<Item = (&'a String, &'a Vec<u8>)> {
    sections.iter().filter(move |(part, _)| stem(part) == name)
}

/// Adds to a section, and loses nothing that it holds.
#[doc(hidden)]
pub fn add_part(sections: &mut Sections, name: &str, contents: Vec<u8>) {
    if contents.is_empty() || parts_of(sections, name).any(|part| *part.1 == contents) {
        return;
    }
    if let Some(lines) = sections.get_mut(name).filter(|_| name == ANNOTATIONS_SECTION) {
        return lines.extend([b"\n", contents.as_slice()].concat());
    }
    let mut names = [name.to_owned()].into_iter().chain((2_u64..).map(|number| format!("{name}+{number}")));
    let free = names.find(|name| !sections.contains_key(name)).unwrap_or_default();
    sections.insert(free, contents);
}

pub(super) fn merge(sections: &mut Sections, later: Sections) {
    for (name, contents) in later {
        if [ANNOTATIONS_SECTION, OBJECTS_SECTION, GENERATORS_SECTION].contains(&stem(&name)) {
            add_part(sections, stem(&name), contents);
        } else {
            sections.entry(name).or_insert(contents);
        }
    }
    // Compiling one part's source again would replace the types of all.
    sections.retain(|name, _| !CODE_SECTIONS.contains(&name.as_str()));
}

fn stem(name: &str) -> &str {
    name.split_once('+').map_or(name, |(stem, _)| stem)
}
