//! Reads a model from the user's files.

use std::cell::Cell;

use cxxray_import::{Archive, LoadError, Loader, ReadHeader};
use cxxray_protocol::Error;
use cxxray_wire::{Evidence, Source, Sources};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use web_sys::File;

use crate::chunks::Chunks;
use crate::originals::{Input, Originals, contents};

/// Each report draws a frame, which takes processor time from the reading.
const MILLISECONDS_BETWEEN_REPORTS: f64 = 250.0;

/// Reads and merges the dumps.
///
/// `report` is told now and then how many bytes have been read. If it returns false, reading stops
/// and there is no model.
pub(crate) async fn read(
    Sources { dumps, layout_texts, headers, served, original }: Sources,
    report: impl Fn(u64) -> bool,
) -> Result<Option<(Archive, Originals, Evidence)>, Error> {
    let is_lone = dumps.len() + layout_texts.len() == 1;
    let blame = |source: &Source, error: Error| {
        if is_lone { error } else { Error::InFile { path: source.path.clone(), error: error.into() } }
    };
    let reader = Reader { report, bytes_read: Cell::new(0) };

    let (mut layout_text, mut evidence) = (String::new(), Evidence::default());
    for source in &layout_texts {
        let Some(loader) = reader.feed(&source.file).await.map_err(|it| blame(source, it))? else {
            return Ok(None);
        };
        match loader.finish() {
            Err(LoadError::LayoutTextAlone(text)) => {
                layout_text += &text;
                evidence.layout_texts.push((source.path.clone(), text.into_bytes().into()));
            }
            Err(error) => return Err(blame(source, Error::load(error))),
            Ok(_) => return Err(blame(source, Error::NotLayoutText)),
        }
    }

    let mut originals = Originals { inputs: Vec::new(), headers, served: Vec::from_iter(served.clone()) };
    let mut merged: Option<Archive> = None;
    for source in &dumps {
        let Some(mut loader) = reader.feed(&source.file).await.map_err(|it| blame(source, it))? else {
            return Ok(None);
        };
        loader.add_layout_text(&layout_text);
        let original = if loader.is_archive() { original.as_ref() } else { Some(source) };
        let original = original.map(|it| Input::Dropped(it.file.clone()));
        let mut read_header = |path: &str| {
            let Source { path, file } = originals.dropped(path)?;
            let bytes = contents(file)?;
            evidence.headers.retain(|it| it.0 != *path);
            evidence.headers.push((path.clone(), bytes.clone().into()));
            Some(bytes)
        };
        let headers = (!originals.headers.is_empty()).then_some(&mut read_header as ReadHeader);
        // Among other files, one that had lost its types would pass for whole.
        let archive = if dumps.len() == 1 { loader.open_or_salvage(headers) } else { loader.open(headers) };
        let archive = archive.map_err(|error| blame(source, Error::load(error)))?;
        let input = |index| served.as_ref().map(|site| Input::Served(format!("{site}dump/{index}")));
        originals.inputs.extend(
            (0..archive.model.origin().inputs).map(|index| original.clone().or_else(|| input(index))),
        );
        match &mut merged {
            Some(merged) => merged.merge(archive).map_err(|error| blame(source, Error::load(error)))?,
            None => merged = Some(archive),
        }
    }
    Ok(merged.map(|archive| (archive, originals, evidence)))
}

struct Reader<R> {
    report: R,
    bytes_read: Cell<u64>,
}

impl<R: Fn(u64) -> bool> Reader<R> {
    /// A loader that has been given the whole file, unless reading was cancelled.
    async fn feed(&self, file: &File) -> Result<Option<Loader>, Error> {
        let mut chunks = Chunks::new(file).map_err(|_| Error::UnreadableFile)?;
        let mut loader = Loader::new();
        let mut last_report = Date::now();
        while let Some(chunk) = chunks.next().await.map_err(|_| Error::UnreadableFile)? {
            loader.push(chunk).map_err(Error::load)?;
            self.bytes_read.update(|bytes| bytes + chunk.len() as u64);
            if Date::now() - last_report > MILLISECONDS_BETWEEN_REPORTS {
                // Reads that are ready at once never yield, and would keep the page's messages waiting.
                TimeoutFuture::new(0).await;
                if !(self.report)(self.bytes_read.get()) {
                    return Ok(None);
                }
                last_report = Date::now();
            }
        }
        Ok((self.report)(self.bytes_read.get()).then_some(loader))
    }
}
