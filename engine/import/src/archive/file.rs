//! The bytes of a `.cxxray` file: a magic number, a version, the work and then the model.
//!
//! Each part is a gzip member with a checksum of its own, so the work outlives damage to the model. Both are
//! MessagePack, which says how many fields a struct has, so one can be added. The work names its fields. The model
//! only lists them, which is quicker to read.

use std::io::Read;

use cxxray_layout::Settings;
use cxxray_model::{Model, stored};
use flate2::Compression;
use flate2::bufread::{GzDecoder, GzEncoder};
use serde::de::DeserializeOwned;

use super::work::Work;
use super::{Archive, Sections, version_1};
use crate::dump::LoadError;

pub(crate) const MAGIC: &[u8] = b"\x89CXXRAY\n";
const VERSION: u32 = 2;
pub(crate) const MAX_BYTES: usize = 1 << 30;
/// Room for the deepest constant that a dump gives, and little enough for the stack.
const MAX_DEPTH: usize = 256;

pub(crate) const TOO_LARGE: LoadError = LoadError::Archive("it is past the limit of 1 GiB");
const DAMAGED: LoadError = LoadError::Archive("it is damaged or cut off");
const INCONSISTENT: LoadError = LoadError::Archive("its contents are not consistent");

/// A file whose work could be read.
pub(super) struct Parts {
    pub(super) work: Archive,
    pub(super) model: Result<Model, LoadError>,
}

pub(super) fn write(model: &Model, settings: &Settings, sections: &Sections, level: Compression) -> Vec<u8> {
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
    pack(rmp_serde::to_vec_named(&Work::store(settings, sections)), level, &mut bytes);
    pack(rmp_serde::to_vec(&stored::Model::store(model)), level, &mut bytes);
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<Parts, LoadError> {
    let after_magic = bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk);
    let (&version, mut rest) = after_magic.ok_or(LoadError::Archive("it is cut off"))?;
    let (work, model) = match u32::from_le_bytes(version) {
        0 => return Err(DAMAGED),
        1 => unpack_version_1(rest)?,
        2..=VERSION => (unpack(&mut rest)?, unpack(&mut rest)),
        later => return Err(LoadError::ArchiveVersion(later)),
    };
    let (settings, sections) = decode(&work).and_then(Work::load).ok_or(INCONSISTENT)?;
    Ok(Parts {
        work: Archive { model: Model::default(), settings, sections },
        model: model.and_then(|model| decode(&model).and_then(stored::Model::load).ok_or(INCONSISTENT)),
    })
}

fn pack(part: Result<Vec<u8>, rmp_serde::encode::Error>, level: Compression, file: &mut Vec<u8>) {
    let encoded = part.expect("stored types are plain data");
    GzEncoder::new(encoded.as_slice(), level).read_to_end(file).expect("memory can be read");
}

type Unpacked = Result<Vec<u8>, LoadError>;

/// Takes one gzip member off the front of `rest`.
fn unpack(rest: &mut &[u8]) -> Unpacked {
    let mut contents = Vec::new();
    GzDecoder::new(rest).take(MAX_BYTES as u64 + 1).read_to_end(&mut contents).map_err(|_| DAMAGED)?;
    if contents.len() > MAX_BYTES { Err(TOO_LARGE) } else { Ok(contents) }
}

/// Version 1 has both parts under one checksum.
fn unpack_version_1(mut rest: &[u8]) -> Result<(Vec<u8>, Unpacked), LoadError> {
    let contents = unpack(&mut rest)?;
    let (work, model) = version_1::upgrade_work(&contents).ok_or(INCONSISTENT)?;
    Ok((work, version_1::upgrade_model(model).ok_or(INCONSISTENT)))
}

fn decode<T: DeserializeOwned>(contents: &[u8]) -> Option<T> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(contents);
    decoder.set_max_depth(MAX_DEPTH);
    T::deserialize(&mut decoder).ok()
}
