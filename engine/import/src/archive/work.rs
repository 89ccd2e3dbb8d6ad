//! The user's work as files hold it. A field that a file lacks takes its default.

#![expect(missing_docs, reason = "each twin means what the layout crate's type does")]

use std::collections::BTreeMap;

use cxxray_layout::{self as layout, Target};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Sections;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    settings: Settings,
    sections: BTreeMap<String, ByteBuf>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    target: Option<String>,
    short_enums: bool,
    short_wchar: bool,
    pack_struct: Option<u64>,
    ms_bitfields: bool,
    align_double: bool,
    overrides: Vec<Override>,
    compiler: Option<Compiler>,
}

#[derive(Serialize, Deserialize)]
pub enum Compiler {
    Clang,
    Gcc,
}

#[derive(Serialize, Deserialize)]
struct Override {
    subject: String,
    value: Supplied,
}

#[derive(Serialize, Deserialize)]
pub enum Supplied {
    Pack(u64),
    Align(u64),
}

impl Work {
    pub(super) fn store(settings: &layout::Settings, sections: &Sections) -> Self {
        let store_override = |layout::Override { subject, value }: &layout::Override| Override {
            subject: subject.clone(),
            value: match *value {
                layout::Supplied::Pack(bytes) => Supplied::Pack(bytes),
                layout::Supplied::Align(bytes) => Supplied::Align(bytes),
            },
        };
        let settings = Settings {
            target: settings.target.map(|target| target.name.to_owned()),
            short_enums: settings.short_enums,
            short_wchar: settings.short_wchar,
            pack_struct: settings.pack_struct,
            ms_bitfields: settings.ms_bitfields,
            align_double: settings.align_double,
            overrides: settings.overrides.iter().map(store_override).collect(),
            compiler: settings.compiler.map(|it| match it {
                layout::Compiler::Clang => Compiler::Clang,
                layout::Compiler::Gcc => Compiler::Gcc,
            }),
        };
        let sections = sections.iter().map(|(name, contents)| (name.clone(), contents.clone().into()));
        Self { settings, sections: sections.collect() }
    }

    /// The settings and sections, unless a setting is impossible.
    pub(super) fn load(self) -> Option<(layout::Settings, Sections)> {
        let load_override = |Override { subject, value }| layout::Override {
            subject,
            value: match value {
                Supplied::Pack(bytes) => layout::Supplied::Pack(bytes),
                Supplied::Align(bytes) => layout::Supplied::Align(bytes),
            },
        };
        let stored = self.settings;
        let settings = layout::Settings {
            target: stored.target.as_deref().map(Target::parse).transpose().ok()?,
            short_enums: stored.short_enums,
            short_wchar: stored.short_wchar,
            pack_struct: stored.pack_struct,
            ms_bitfields: stored.ms_bitfields,
            align_double: stored.align_double,
            overrides: stored.overrides.into_iter().map(load_override).collect(),
            compiler: stored.compiler.map(|it| match it {
                Compiler::Clang => layout::Compiler::Clang,
                Compiler::Gcc => layout::Compiler::Gcc,
            }),
        };
        let sections = self.sections.into_iter().map(|(name, contents)| (name, contents.into_vec()));
        stored.pack_struct.is_none_or(u64::is_power_of_two).then(|| (settings, sections.collect()))
    }
}
