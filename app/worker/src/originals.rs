//! Lets the engine read any part of the user's files again, whether they were dropped or are served.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};

use cxxray_explorer::{Original, find_header};
use cxxray_wire::Source;
use js_sys::Uint8Array;
use web_sys::{File, FileReaderSync, XmlHttpRequest, XmlHttpRequestResponseType};

/// The files of an open dump.
#[derive(Default)]
pub(crate) struct Originals {
    /// The dump of each `DumpSpan::input`, unless only a `.cxxray` file stands for it.
    pub(crate) inputs: Vec<Option<Input>>,
    pub(crate) headers: Vec<Source>,
    /// The addresses under which `cxxray open` serves more headers.
    pub(crate) served: Vec<String>,
}

#[derive(Clone)]
pub(crate) enum Input {
    Dropped(File),
    /// By its address.
    Served(String),
}

impl Originals {
    pub(crate) fn extend(&mut self, later: &Self) {
        self.inputs.extend_from_slice(&later.inputs);
        // Two copies of one header would each hide the other.
        let paths: HashSet<&str> = later.headers.iter().map(|it| it.path.as_str()).collect();
        self.headers.retain(|it| !paths.contains(it.path.as_str()));
        self.headers.extend_from_slice(&later.headers);
        self.served.extend_from_slice(&later.served);
    }

    /// The dropped file that a dump knows by this path.
    pub(crate) fn dropped(&self, path: &str) -> Option<&Source> {
        self.headers.get(find_header(path, self.headers.iter().map(|header| header.path.as_str()))?)
    }

    fn served_header(&self, path: &str) -> Option<Vec<u8>> {
        let fetch = |site: &String| get(&format!("{site}header/{}", js_sys::encode_uri_component(path)));
        Some(self.served.iter().find_map(fetch)?.to_vec())
    }
}

impl cxxray_explorer::Originals for Originals {
    fn dump(&self, input: u32) -> Option<Original> {
        self.inputs.get(input as usize)?.clone()?.open()
    }

    fn header(&self, path: &str) -> Option<Vec<u8>> {
        self.served_header(path).or_else(|| contents(&self.dropped(path)?.file))
    }

    fn dropped_path(&self, path: &str) -> Option<String> {
        Some(self.dropped(path).filter(|_| self.served_header(path).is_none())?.path.clone())
    }
}

impl Input {
    pub(crate) fn open(self) -> Option<Original> {
        let (name, bytes) = match &self {
            Self::Dropped(file) => (file.name(), file.size() as u64),
            Self::Served(address) => {
                let heading = String::from_utf8(get(address)?.to_vec()).ok()?;
                let (bytes, name) = heading.split_once(' ')?;
                (name.to_owned(), bytes.parse().ok()?)
            }
        };
        Some(Original { name, bytes, source: Box::new(Slices { input: self, bytes, position: 0 }) })
    }

    fn slice(&self, start: u64, length: u64) -> Option<Uint8Array> {
        match self {
            Self::Dropped(file) => {
                read(&file.slice_with_f64_and_f64(start as f64, (start + length) as f64).ok()?)
            }
            Self::Served(address) => get(&format!("{address}/{start}/{length}")),
        }
    }
}

pub(crate) fn contents(file: &File) -> Option<Vec<u8>> {
    Some(read(file)?.to_vec())
}

fn read(blob: &web_sys::Blob) -> Option<Uint8Array> {
    Some(Uint8Array::new(&FileReaderSync::new().ok()?.read_as_array_buffer(blob).ok()?.into()))
}

/// The engine reads as from a file, so it has to wait for the answer.
fn get(address: &str) -> Option<Uint8Array> {
    let request = XmlHttpRequest::new().ok()?;
    request.open_with_async("GET", address, false).ok()?;
    request.set_response_type(XmlHttpRequestResponseType::Arraybuffer);
    request.send().ok()?;
    request.response().ok().filter(|_| request.status() == Ok(200)).map(|buffer| Uint8Array::new(&buffer))
}

struct Slices {
    input: Input,
    bytes: u64,
    position: u64,
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.saturating_sub(self.position).min(buffer.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let bytes = self.input.slice(self.position, length).filter(|it| u64::from(it.length()) == length);
        let bytes = bytes.ok_or_else(|| {
            io::Error::other(match &self.input {
                Input::Dropped(file) => {
                    format!(
                        "{} has been changed or moved since it was opened. Drop it here again.",
                        file.name()
                    )
                }
                Input::Served(_) => "cxxray open has stopped, or has just read its input again.".to_owned(),
            })
        })?;
        bytes.copy_to(&mut buffer[..length as usize]);
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(distance) => self.position.saturating_add_signed(distance),
            SeekFrom::End(distance) => self.bytes.saturating_add_signed(distance),
        };
        Ok(self.position)
    }
}
