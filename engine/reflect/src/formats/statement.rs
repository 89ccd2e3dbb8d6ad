//! What a file says, whatever its syntax.

use std::borrow::Cow;
use std::ops::Range;

use super::ReadError;
use super::catalog::Catalog;
use crate::facts::{EXTERN_WORD, HEAP_WORD, LOCAL_WORD, STATIC_WORD};
use crate::objects::{Clearing, Iteration, Problem, Storage};

/// An error quotes no more than this on each side of its place.
const EXCERPT_REACH: usize = 100;

#[derive(Default)]
pub(super) struct Document<'t> {
    pub(super) declarations: Vec<Declaration<'t>>,
    pub(super) statements: Vec<Statement<'t>>,
    /// Whether it is a checkpoint, whose lists fill up with zeros and whose pointers may name any value at their address.
    pub(super) is_checkpoint: bool,
    /// Whether containers come as Trick's temporary arrays.
    pub(super) has_trick_containers: bool,
    /// Set if its last statement has neither a `;` nor a line end.
    pub(super) unfinished: Option<Fault>,
    /// Each describes the part of the file in its range.
    pub(super) catalogs: Vec<(Range<usize>, Catalog)>,
    pub(super) is_binary: bool,
    /// Whether the bytes of its plain unions are those of a big-endian machine.
    pub(super) has_big_endian_unions: bool,
}

impl Document<'_> {
    pub(super) fn catalog_at(&self, at: usize) -> Option<&Catalog> {
        let found = self.catalogs.get(self.catalogs.partition_point(|it| it.0.end <= at))?;
        found.0.contains(&at).then_some(&found.1)
    }
}

pub(super) struct Declaration<'t> {
    /// The byte offset in the file, as is every `at`.
    pub(super) at: usize,
    pub(super) subject: Declared<'t>,
}

pub(super) enum Declared<'t> {
    /// Locals and heap objects, in C's syntax.
    Text(String),
    /// One object. Paths call it `key`.
    Object { key: Cow<'t, str>, name: Option<Cow<'t, str>>, type_name: Cow<'t, str>, storage: Storage },
}

pub(super) struct Statement<'t> {
    pub(super) at: usize,
    pub(super) path: Cow<'t, str>,
    pub(super) action: Action<'t>,
}

pub(super) enum Action<'t> {
    Assign {
        value: Literal<'t>,
        units: Option<&'t str>,
    },
    Resize(u64),
    Select(u64),
    /// Zeroes every object but those whose declarations have this index or a later one.
    Clear(usize, Clearing),
    /// The present types have no place for the rest of the path, or for what is done there.
    Refuse(Problem),
}

#[derive(Clone)]
pub(super) struct Literal<'t> {
    pub(super) at: usize,
    pub(super) form: Form<'t>,
}

#[derive(Clone)]
pub(super) enum Form<'t> {
    /// A number or a word, which the type that receives it gives a meaning.
    Scalar(Cow<'t, str>),
    /// JSON's `null`, which suits only a pointer. Other programs write it for a NaN.
    Null,
    Character(u8),
    Text(Vec<u8>),
    Bytes(Vec<u8>),
    /// A path, and a number of bytes to add.
    Pointer(Cow<'t, str>, u64),
    /// Trick's `alloc(n)`.
    Allocate(u64),
    List(Vec<Literal<'t>>),
    Members(Vec<(Cow<'t, str>, Literal<'t>)>),
    Alternative(u64, Box<Literal<'t>>),
    /// So many elements that hold no values.
    Blanks(u64),
    /// So many elements, which are all alike but for those that are given with their indices.
    Sparse(u64, Box<Literal<'t>>, Vec<(u64, Literal<'t>)>),
    /// The elements of an unordered container.
    Unordered(Vec<Literal<'t>>, Box<Iteration>),
    /// The present types have no place for it.
    Refused(Box<Problem>),
}

/// A problem at a byte offset.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) at: usize,
    pub(super) path: Option<String>,
    pub(super) problem: Problem,
}

impl Fault {
    pub(super) fn new(at: usize, problem: Problem) -> Self {
        Self { at, path: None, problem }
    }

    /// The faults must be in order. Each line is counted once.
    pub(super) fn locate_all(faults: Vec<Self>, text: &[u8]) -> impl Iterator<Item = ReadError> {
        let (mut start, mut lines) = (0, 0);
        faults.into_iter().map(move |fault| {
            if text.starts_with(crate::facts::binary::MAGIC) {
                return fault.locate(text);
            }
            let passed = &text[start..fault.at.min(text.len())];
            lines += memchr::memchr_iter(b'\n', passed).count();
            start += memchr::memrchr(b'\n', passed).map_or(0, |end| end + 1);
            let error = Self { at: fault.at - start, ..fault }.locate(&text[start..]);
            ReadError { line: error.line + lines, ..error }
        })
    }

    pub(super) fn locate(self, text: &[u8]) -> ReadError {
        if text.starts_with(crate::facts::binary::MAGIC) {
            let column = self.at.min(text.len());
            return ReadError {
                line: 0,
                column,
                excerpt: String::new(),
                path: self.path,
                problem: self.problem,
            };
        }
        let (before, after) = text.split_at(self.at.min(text.len()));
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let end = before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len()).min(EXCERPT_REACH);
        let excerpt = &text[start.max(before.len().saturating_sub(EXCERPT_REACH))..end];
        ReadError {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: before.len() - start + 1,
            excerpt: String::from_utf8_lossy(excerpt.trim_ascii()).into_owned(),
            path: self.path,
            problem: self.problem,
        }
    }
}

impl From<Problem> for Fault {
    /// A problem with the file as a whole shows at its end.
    fn from(problem: Problem) -> Self {
        Self::new(usize::MAX, problem)
    }
}

/// The words for each storage in a graph and in JSON.
pub(super) const STORAGES: [(Storage, &str); 5] = [
    (Storage::Local, LOCAL_WORD),
    (Storage::Extern, EXTERN_WORD),
    (Storage::Static, STATIC_WORD),
    (Storage::Adopted, HEAP_WORD),
    (Storage::Owned, HEAP_WORD),
];
pub(super) const EXPECTED_STORAGE: Problem = Problem::Expected("`local`, `extern`, `static` or `heap`");
