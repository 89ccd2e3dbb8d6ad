//! Source that the page compiles itself: its place in the user's work, and its models on other targets.

use cxxray_export::bundle::{Bundle, File};
use cxxray_import::{Archive, CODE_SECTIONS, Loader, Sections};
use cxxray_layout::{Settings, Target};
use cxxray_model::Model;
use cxxray_model::paths::normalize;
use cxxray_protocol::Error;
use cxxray_protocol::code::{AddTarget, KeepCode, KeepFiles};
use cxxray_protocol::dump::DumpId;
use serde_bytes::ByteBuf;

use crate::stored::{Code, CodeFiles, Section};
use crate::{Dump, Workspace};

/// More source than this makes a link that chat programs and mail cut short.
const MAX_LINKED_BYTES: usize = 32_000;

impl Workspace {
    /// Adds a dump that has no types until its source has been compiled.
    pub fn start_code(&mut self, id: DumpId, name: &str) {
        let mut archive = Archive::from(Model::default());
        Some(Code { options: "{}".to_owned(), texts: Vec::new() }).write(&mut archive.sections);
        self.open(id, name, archive);
    }
}

/// The source as a link would hold it.
pub(crate) struct LinkedSource {
    pub(crate) sections: Sections,
    pub(crate) paths: Vec<String>,
    pub(crate) is_all_typed: bool,
}

impl Dump {
    pub(crate) fn has_code(&self) -> bool {
        self.sections.contains_key(CODE_SECTIONS[0])
    }

    fn stored_code(&self) -> Code {
        Option::read(&self.sections).unwrap_or_default()
    }

    pub(crate) fn keep_code(&mut self, KeepCode(options, texts): KeepCode) {
        Some(Code { options, texts }).write(&mut self.sections);
    }

    pub(crate) fn keep_files(&mut self, KeepFiles(paths, packed): KeepFiles) {
        CodeFiles { paths, packed }.write(&mut self.sections);
    }

    pub(crate) fn read_code(&self) -> (KeepCode, ByteBuf) {
        let Code { options, texts } = self.stored_code();
        (KeepCode(options, texts), CodeFiles::read(&self.sections).packed)
    }

    /// Nothing if there is none, or too much.
    pub(crate) fn linked_source(&self) -> Option<LinkedSource> {
        let parts = || CODE_SECTIONS.iter().filter_map(|name| self.sections.get_key_value(*name));
        (1..=MAX_LINKED_BYTES).contains(&parts().map(|part| part.1.len()).sum()).then(|| {
            let mut sections = Sections::new();
            parts().for_each(|(name, bytes)| _ = sections.insert(name.clone(), bytes.clone()));
            let mut paths = CodeFiles::read(&sections).paths;
            let is_all_typed = paths.is_empty();
            for (path, _) in self.stored_code().texts {
                paths.extend((!paths.contains(&path)).then_some(path));
            }
            LinkedSource { sections, paths, is_all_typed }
        })
    }

    /// Adds the typed files, which the user has nowhere else. Each has the text that the tables were made from.
    pub(crate) fn add_typed_files(&self, bundle: &mut Bundle) -> Result<(), Error> {
        for (path, typed) in self.stored_code().texts.into_iter().filter(|it| !it.0.starts_with('<')) {
            let is_compiled = self.originals.dropped_path(&path).is_some_and(|it| it == path);
            let Some(text) = self.originals.header(&path).filter(|_| is_compiled) else {
                if self.model.files().any(|(_, file)| file.path == path) {
                    return Err(Error::NeedsCompile);
                }
                continue;
            };
            // A link may name any path.
            let mut path = normalize(&format!("/./{path}"))[1..].replace(':', "_");
            if bundle.files.iter().any(|file| file.path == path) {
                path.insert_str(0, "edited/");
            }
            let which =
                if text == typed.as_bytes() { "that text" } else { "that text, the last that compiled" };
            bundle
                .notes
                .push(format!("{path} was written in the editor, so it is in the zip. Build with {which}."));
            bundle.files.push(File { path, text: String::from_utf8_lossy(&text).into_owned() });
        }
        Ok(())
    }

    pub(crate) fn lacked_targets(&self, wanted: Option<&str>) -> Vec<String> {
        let is_lacked = |name: &&str| {
            self.has_code()
                && *name != self.layouts.target().name
                && wanted.is_none_or(|it| it == *name)
                && self.other_targets.iter().all(|known| known.0 != *name)
        };
        Target::all().iter().map(|target| target.name).filter(is_lacked).map(str::to_owned).collect()
    }

    /// The dump that the source gives on another target. It is nothing where that is a what-if, or this one's own.
    pub(crate) fn compiled_for(&self, target: &Target) -> Result<Option<Self>, Error> {
        if !self.has_code() || target.name == self.layouts.target().name {
            return Ok(None);
        }
        let refusal =
            |cause: &str| Error::NotCompiled { target: target.name.to_owned(), cause: cause.to_owned() };
        let known = self.other_targets.iter().find(|known| known.0 == target.name);
        let AddTarget(_, outcome) = known.ok_or_else(|| refusal("the run was cancelled."))?;
        let mut loader = Loader::new();
        loader.push(outcome.as_ref().map_err(|cause| refusal(cause))?).map_err(Error::load)?;
        let Archive { model, settings, .. } = loader.open(None).map_err(Error::load)?;
        let settings = Settings { compiler: self.layouts.settings().compiler, ..settings };
        Ok(Some(Self::new(&format!("{} on {}", self.file_name, target.name), model, settings)))
    }
}
