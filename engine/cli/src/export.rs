//! `cxxray export`: writes the bundle that the page downloads as a zip.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use cxxray_export::bundle::{Bundle, EarlierExports, Options, describe_omission};
use cxxray_export::generators::Types;
use cxxray_model::Model;
use cxxray_reflect::schema::{Schema, Selection};

use crate::annotations::AnnotationFlag;
use crate::generators::{Folders, GeneratorFlags};
use crate::input::Inputs;
use crate::{depfile, lookup};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The folder to write to. Several exports may share one.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Export this type and all that it reaches. Give its qualified name.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Export the types of these files and all that they reach. Give a file, a folder or a glob.
    #[arg(long = "file", value_name = "GLOB")]
    files: Vec<String>,
    /// Include this header, in place of those that the dump suggests.
    #[arg(long = "include", value_name = "HEADER")]
    includes: Vec<String>,
    /// Name the header io_STEM.hpp.
    #[arg(long, value_name = "STEM")]
    name: Option<String>,
    /// Write a Make rule that names the files which the export depends on. Its target is FILE without its extension.
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The tool that reads the depfile.
    #[arg(long, value_name = "TOOL", default_value = "make", requires = "depfile")]
    depfile_for: depfile::Reader,
    /// Write only what the generators make, without the io_ header and the runtime.
    #[arg(long)]
    generators_only: bool,
    #[command(flatten)]
    generators: GeneratorFlags,
    #[command(flatten)]
    annotations: AnnotationFlag,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let mut read = Vec::from_iter(arguments.annotations.path().map(Path::to_owned));
    let input = arguments.inputs.flags.load(&arguments.inputs.paths, &mut read)?;
    let side_file = arguments.annotations.side_file(&input)?;
    let generators = arguments.generators.load(&input, &mut read)?;
    ensure!(
        !arguments.generators_only || !generators.is_empty(),
        "--generators-only leaves nothing to write. Name one with --generator."
    );
    let layouts = Arc::new(lookup::lay_out(&input));
    let model = Arc::new(input.model);
    for name in &arguments.types {
        lookup::find(&model, name)?;
    }
    let selection = Selection { types: arguments.types.clone(), files: arguments.files.clone() };
    let schema = Schema::new(&model, &selection, &side_file)?;
    let options = Options {
        dump_name: arguments.inputs.paths[0].to_string_lossy().into_owned(),
        name: arguments.name.clone(),
        includes: arguments.includes.clone(),
    };
    let mut bundle = Bundle::new(&model, &schema, &options)?.with_self_test(&model, &layouts, &schema)?;
    let own_files: Vec<String> = bundle.files.iter().map(|file| file.path.clone()).collect();
    let folders = Folders { inputs: &arguments.inputs.paths, output: &arguments.output };
    folders.generate(
        &generators,
        || Types::new(&model, &layouts, &schema),
        &model,
        &mut bundle,
        &mut read,
    )?;
    if arguments.generators_only {
        bundle.files.retain(|file| !own_files.contains(&file.path));
        // Its receipt must not replace that of a whole export in the same folder.
        bundle.name += ".generated";
    }
    write_bundle(&arguments.output, &bundle)?;
    arguments.depfile.iter().try_for_each(|path| depfile::write(path, &read, arguments.depfile_for))?;

    if arguments.generators_only {
        bundle.files.iter().for_each(|file| eprintln!("{}", arguments.output.join(&file.path).display()));
    } else {
        report(&arguments.output, &model, &schema, &bundle);
    }
    Ok(())
}

fn report(output: &Path, model: &Model, schema: &Schema, bundle: &Bundle) {
    for omission in schema.omissions().iter().chain(schema.omitted_bases()) {
        eprintln!("omitted: {}", describe_omission(model, omission));
    }
    for need in &bundle.verdict.needs {
        let place = need.location.map(|it| format!("{}: ", model.place(it))).unwrap_or_default();
        eprintln!("needs: {place}{}; try `{} // {}`", need.evidence, need.name, need.annotation);
    }
    if !bundle.verdict.needs.is_empty() {
        let proposal = output.join(format!("io_{}.proposed.txt", bundle.name));
        eprintln!("note: {} {} says what the rest needs.", bundle.verdict.summary(), proposal.display());
    } else {
        eprintln!("note: {}", bundle.verdict.summary());
    }
    for note in &bundle.notes {
        eprintln!("note: {note}");
    }
    eprintln!(
        "{}: {} types, {} members registered, {} omitted",
        output.join(&bundle.files[0].path).display(),
        schema.records().count() + schema.enums().count(),
        schema.registered(),
        schema.omissions().len(),
    );
}

/// Writes nothing if that would replace a file of the user's.
fn write_bundle(folder: &Path, bundle: &Bundle) -> Result<()> {
    let mut earlier = EarlierExports::default();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Some(name) = entry.file_name().to_str().filter(|name| name.starts_with("io_")) {
            earlier.note(name, &fs::read_to_string(entry.path()).unwrap_or_default());
        }
    }
    let (receipt, mut changed, mut foreign) = (bundle.receipt(), Vec::new(), Vec::new());
    for file in bundle.files.iter().chain([&receipt]) {
        let path = folder.join(&file.path);
        match fs::read(&path) {
            // A file that is already right keeps its date, so that a build does not compile the runtime again.
            Ok(present) if present == file.text.as_bytes() => {}
            Ok(present) if earlier.wrote(file, &present) => changed.push((path, file)),
            Err(_) if !path.exists() => changed.push((path, file)),
            _ => foreign.push(path.display().to_string()),
        }
    }
    ensure!(
        foreign.is_empty(),
        "Nothing was written, since the export would replace files that it did not write or that you have changed: \
         {}. Move them, or export to a folder of its own.",
        foreign.join(", ")
    );
    changed.into_iter().try_for_each(|(path, file)| {
        let written =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, &file.text));
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}
