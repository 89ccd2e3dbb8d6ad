//! Telling the files that an export wrote from the user's own.

use rustc_hash::FxHashSet;

use super::{Bundle, File};

const RECEIPT_HEADING: &str =
    "# The files that cxxray wrote. It replaces no other, and none that you have changed.\n";
const RECEIPT_ENDING: &str = ".files.txt";
/// How an `io_` header starts.
const BANNER: &str = "// Reflection tables, written by cxxray";

impl Bundle {
    /// A list of its files, each with its checksum.
    pub fn receipt(&self) -> File {
        let lines = self.files.iter().map(|file| receipt_line(&file.path, file.text.as_bytes()) + "\n");
        File {
            path: format!("io_{}{RECEIPT_ENDING}", self.name),
            text: RECEIPT_HEADING.to_owned() + &String::from_iter(lines),
        }
    }
}

/// Version control may change line ends, so they do not count.
fn receipt_line(path: &str, contents: &[u8]) -> String {
    let mut checksum = crc32fast::Hasher::new();
    contents.split(|&byte| byte == b'\r').for_each(|piece| checksum.update(piece));
    format!("{:08x} {path}", checksum.finalize())
}

/// What the `io_` files in a folder tell of the exports that went there.
#[derive(Default)]
pub struct EarlierExports {
    lines: FxHashSet<String>,
    /// The stems of the headers, and of the receipts.
    headers: Vec<String>,
    receipts: Vec<String>,
}

impl EarlierExports {
    /// Takes in a file that lies directly in the folder.
    pub fn note(&mut self, name: &str, text: &str) {
        if let Some(stem) = name.strip_suffix(RECEIPT_ENDING) {
            self.lines.extend(text.lines().map(str::to_owned));
            self.receipts.push(stem.to_owned());
        } else if let Some(stem) = name.strip_suffix(".hpp").filter(|_| text.starts_with(BANNER)) {
            self.headers.push(stem.to_owned());
        }
    }

    /// Whether `present`, which `file` would replace, is as an export left it.
    pub fn wrote(&self, file: &File, present: &[u8]) -> bool {
        self.lines.contains(&receipt_line(&file.path, present))
            || receipt_line("", present) == receipt_line("", file.text.as_bytes())
            || (file.path.ends_with(RECEIPT_ENDING)
                && present.starts_with(RECEIPT_HEADING.trim_end().as_bytes()))
            || (self.lacks_receipt() && !self.lists(&file.path) && looks_exported(file, present))
    }

    /// The first release wrote none.
    fn lacks_receipt(&self) -> bool {
        self.headers.iter().any(|stem| !self.receipts.contains(stem))
    }

    fn lists(&self, path: &str) -> bool {
        self.lines.iter().any(|line| line.split_once(' ').is_some_and(|(_, listed)| listed == path))
    }
}

fn looks_exported(file: &File, present: &[u8]) -> bool {
    let heading = file.text.lines().next().filter(|line| line.starts_with("// ") || line.starts_with("# "));
    file.path.starts_with("cxxray/")
        || present.starts_with(BANNER.as_bytes())
        || heading.is_some_and(|heading| present.starts_with(heading.as_bytes()))
}
