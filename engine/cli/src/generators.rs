//! `cxxray generators`, and the flags with which `cxxray export` runs them.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use cxxray_export::bundle::Bundle;
use cxxray_export::generators::{
    BUILT_INS, COPY_MARK, Generated, Generator, Saved, Types, copy_list_path, is_bundle_path,
};
use cxxray_import::{Archive, Loader, Sections};
use cxxray_model::Model;

use crate::{input, lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Print this generator's template, to start one of your own from.
    name: Option<String>,
    /// List the generators that are saved in this .cxxray file too.
    #[arg(long, value_name = "FILE")]
    workspace: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let sections = |path: &PathBuf| read_sections(path).with_context(|| path.display().to_string());
    let saved = saved(&arguments.workspace.as_ref().map(sections).transpose()?.unwrap_or_default())?;
    if let Some(name) = &arguments.name {
        let generator = saved.find(name).with_context(|| unknown(name))?;
        return output::print(|out| out.write_all(generator.source.as_bytes()));
    }
    let built_in = BUILT_INS.iter().map(|it| vec![it.name.to_owned(), it.summary.to_owned()]);
    let own = saved.own().map(|it| vec![it.name, "Saved in the workspace.".to_owned()]);
    output::print(|out| output::columns(out, &built_in.chain(own).collect::<Vec<_>>(), 0))
}

#[derive(Args)]
pub(crate) struct GeneratorFlags {
    /// Run this generator too: a template's file, or a name that `cxxray generators` lists [default: those that
    /// are ticked in a .cxxray input].
    #[arg(long = "generator", value_name = "NAME|FILE")]
    generators: Vec<String>,
    /// Apply the generators only to this class and its subclasses, and to those that a comment tags.
    #[arg(long, value_name = "CLASS", requires = "generators")]
    apply_to: Vec<String>,
}

impl GeneratorFlags {
    /// The generators to run. The files that they come from are added to `read`.
    pub(crate) fn load(&self, input: &Archive, read: &mut Vec<PathBuf>) -> Result<Vec<Generator>> {
        let saved = saved(&input.sections)?;
        if self.generators.is_empty() {
            return Ok(saved.exported());
        }
        let mut generators = Vec::new();
        for name in &self.generators {
            let mut generator = match saved.find(name) {
                Some(generator) => generator,
                None => read_template(name).inspect(|_| read.push(name.into()))?,
            };
            if !self.apply_to.is_empty() {
                let records = lookup::records(&input.model, &self.apply_to, false)?.into_iter();
                generator.picked = records.map(|id| input.model[id].header.qualified_name.clone()).collect();
            }
            if !generators.contains(&generator) {
                generators.push(generator);
            }
        }
        Ok(generators)
    }
}

/// Where an export's generators read and write.
pub(crate) struct Folders<'a> {
    pub(crate) inputs: &'a [PathBuf],
    pub(crate) output: &'a Path,
}

impl Folders<'_> {
    /// Adds the generators' files to `bundle`, unless there is an error. The headers that they need are added to `read`.
    pub(crate) fn generate(
        &self,
        generators: &[Generator],
        types: impl FnOnce() -> Types,
        model: &Model,
        bundle: &mut Bundle,
        read: &mut Vec<PathBuf>,
    ) -> Result<()> {
        if !generators.is_empty() {
            let mut read_header = |header: &str| {
                let path = self.locate(header)?;
                fs::read(&path).ok().inspect(|_| read.push(path))
            };
            let generated = Generated::new(generators, &types(), bundle, &mut read_header);
            generated.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
            ensure!(!generated.has_errors(), "A generator failed, so nothing was written.");
            let headers = model.files().filter_map(|(_, file)| self.locate(&file.path));
            self.check_targets(&generated, headers.chain(read.iter().chain(self.inputs).cloned()))?;
            generated.add_to(bundle);
        }
        self.remove_outdated_copies(bundle)
    }

    /// A dump's paths are relative to where clang ran, which is most likely here or where the dump lies.
    fn locate(&self, header: &str) -> Option<PathBuf> {
        let folders =
            [Path::new("")].into_iter().chain(self.inputs.iter().filter_map(|input| input.parent()));
        folders.map(|folder| folder.join(header)).find(|path| path.is_file())
    }

    /// Refuses to write over an original, or through a link that leaves the output folder.
    fn check_targets(&self, generated: &Generated, originals: impl Iterator<Item = PathBuf>) -> Result<()> {
        let Ok(folder) = self.output.canonicalize() else { return Ok(()) };
        let originals: BTreeSet<PathBuf> = originals.filter_map(|path| path.canonicalize().ok()).collect();
        for file in &generated.files {
            let (target, shown) = (folder.join(&file.path), self.output.join(&file.path));
            let existing = target.ancestors().find(|path| path.symlink_metadata().is_ok());
            match existing.and_then(|path| path.canonicalize().ok()).filter(|path| path.starts_with(&folder))
            {
                None => bail!(
                    "{} is behind a link that leaves the output folder. Remove the link.",
                    shown.display()
                ),
                Some(path) if originals.contains(&path) => bail!(
                    "A generator's output would replace {}, which it is made from. Export to another folder.",
                    shown.display()
                ),
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// A copy that an earlier export left would hide later changes to its original.
    fn remove_outdated_copies(&self, bundle: &Bundle) -> Result<()> {
        let list_path = copy_list_path(&bundle.name);
        let Ok(list) = fs::read_to_string(self.output.join(&list_path)) else { return Ok(()) };
        let is_copy = |path: &&str| {
            is_bundle_path(path)
                && fs::read(self.output.join(path)).is_ok_and(|it| it.starts_with(COPY_MARK.as_bytes()))
        };
        for path in list.lines().filter(is_copy).chain([list_path.as_str()]) {
            if bundle.files.iter().all(|file| file.path != path) {
                let path = self.output.join(path);
                fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }
}

fn read_sections(path: &Path) -> Result<Sections> {
    let mut loader = Loader::new();
    input::feed(&mut loader, fs::File::open(path)?)?;
    Ok(loader.open(None)?.sections)
}

fn saved(sections: &Sections) -> Result<Saved> {
    Saved::read(sections).map_err(anyhow::Error::msg)
}

fn read_template(path: &str) -> Result<Generator> {
    ensure!(Path::new(path).exists(), "{} Nor is there such a file.", unknown(path));
    let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let (source, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "{path} is not in UTF-8 or UTF-16. Save it in one of them.");
    Ok(Generator { name: path.to_owned(), source: source.into_owned(), picked: Vec::new() })
}

fn unknown(name: &str) -> String {
    let names: Vec<&str> = BUILT_INS.iter().map(|built_in| built_in.name).collect();
    format!("No generator is named {name:?}. The built-in ones are {}.", names.join(", "))
}
