//! The user's files, for the views that read them again.

use std::rc::Rc;

use cxxray_import::ast::Source;
use cxxray_protocol::dump::DumpId;

use crate::Workspace;

/// The files that an open dump was read from.
pub trait Originals {
    /// The dump of a [`DumpSpan::input`](cxxray_model::DumpSpan::input), unless only its model is left.
    fn dump(&self, input: u32) -> Option<Original>;

    /// The contents of the header that the dump knows by this path, if the user gave it.
    fn header(&self, path: &str) -> Option<Vec<u8>>;

    /// The path of that header among dropped files, if it was found by the end of its path alone.
    fn dropped_path(&self, _path: &str) -> Option<String> {
        None
    }
}

/// The file of a dump.
pub struct Original {
    /// Its name.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// Its contents.
    pub source: Box<dyn Source>,
}

pub(crate) struct NoOriginals;

impl Originals for NoOriginals {
    fn dump(&self, _: u32) -> Option<Original> {
        None
    }

    fn header(&self, _: &str) -> Option<Vec<u8>> {
        None
    }
}

impl Workspace {
    /// Gives an open dump the files that it was read from.
    pub fn attach(&mut self, id: DumpId, originals: Rc<dyn Originals>) {
        if let Some(dump) = self.dumps.get_mut(&id) {
            (dump.originals, dump.trees) = (originals, Default::default());
        }
    }
}
