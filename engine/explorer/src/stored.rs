//! The small sections of the user's work: a version byte, and then a type of this module in postcard's encoding.

#![expect(missing_docs, reason = "each twin means what the view's type does")]

use cxxray_import::{CODE_SECTIONS, Sections};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const VERSION: u8 = 1;

pub(crate) trait Section: Serialize + DeserializeOwned + Default + PartialEq {
    const NAME: &str;

    /// One that cannot be read stays as it is until it is written.
    fn read(sections: &Sections) -> Self {
        let bytes = sections.get(Self::NAME).and_then(|bytes| bytes.strip_prefix(&[VERSION]));
        bytes.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
    }

    fn write(&self, sections: &mut Sections) {
        if *self == Self::default() {
            sections.remove(Self::NAME);
        } else {
            let bytes = postcard::to_extend(self, vec![VERSION]).expect("plain data fits in a vector");
            sections.insert(Self::NAME.to_owned(), bytes);
        }
    }
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub(crate) ticks: Vec<(String, bool)>,
    pub(crate) name: String,
    pub(crate) includes: String,
}

impl Section for Export {
    const NAME: &str = "export";
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Plotted {
    pub(crate) paths: Vec<String>,
}

impl Section for Plotted {
    const NAME: &str = "plotted";
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bytes {
    pub(crate) name: String,
    pub(crate) size: u64,
    /// Those of a large file are not stored.
    pub(crate) contents: Option<ByteBuf>,
    /// Each byte that the user has changed, by its offset.
    pub(crate) changes: std::collections::BTreeMap<u64, u8>,
    pub(crate) offset: u64,
    pub(crate) count: u64,
}

impl Section for Option<Bytes> {
    const NAME: &str = "bytes";
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Code {
    pub(crate) options: String,
    pub(crate) texts: Vec<(String, String)>,
}

impl Section for Option<Code> {
    const NAME: &str = CODE_SECTIONS[0];
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct CodeFiles {
    pub(crate) paths: Vec<String>,
    pub(crate) packed: ByteBuf,
}

impl Section for CodeFiles {
    const NAME: &str = CODE_SECTIONS[1];
}
