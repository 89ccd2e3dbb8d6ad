//! The flag that names a side file of annotations.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use cxxray_import::{ANNOTATIONS_SECTION, Archive};
use cxxray_reflect::schema::SideFile;

#[derive(Args)]
pub(crate) struct AnnotationFlag {
    /// A side file of annotations, with lines such as `sim::Rover::mass // (kg) [ReadOnly]`.
    #[arg(long, value_name = "FILE")]
    annotations: Option<PathBuf>,
}

impl AnnotationFlag {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.annotations.as_deref()
    }

    /// The file that the flag names, or else the annotations that were saved with the input.
    pub(crate) fn side_file(&self, input: &Archive) -> Result<SideFile> {
        let Some(path) = &self.annotations else {
            let saved = input.sections.get(ANNOTATIONS_SECTION).map_or(&[][..], Vec::as_slice);
            return SideFile::parse(&String::from_utf8_lossy(saved)).context("the saved annotations");
        };
        let read = || -> Result<SideFile> {
            let side_file = SideFile::parse(&encoding_rs::UTF_8.decode(&fs::read(path)?).0)?;
            side_file.check(&input.model)?;
            Ok(side_file)
        };
        read().with_context(|| path.display().to_string())
    }
}
