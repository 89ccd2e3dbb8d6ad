//! Which types the page lists, and the keys by which it and its addresses name them.

use cxxray_model::{Decl, Model, Order, RecordId};
use cxxray_protocol::Error;
use cxxray_protocol::types::TypeLink;

use crate::Dump;

/// Separates a name from the number that tells apart types of that name.
const NUMBER_SIGN: &str = " #";

pub(crate) struct Catalog {
    /// Every declaration, by qualified name.
    sorted: Vec<Decl>,
    listed: Vec<Decl>,
}

impl Catalog {
    pub(crate) fn new(model: &Model) -> Self {
        let mut sorted: Vec<Decl> = model.decls().filter(|&decl| model.stand_in(decl) == decl).collect();
        sorted.order_by_cached_key(|&decl| (name(model, decl), decl));
        let listed = sorted.iter().copied().filter(|&decl| model.is_listed(decl)).collect();
        Self { sorted, listed }
    }

    /// The types worth browsing, by name. Links may lead to others.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Decl> {
        self.listed.iter().copied()
    }

    /// The qualified name, with a number from the second type of that name on.
    pub(crate) fn key(&self, model: &Model, decl: Decl) -> String {
        let decl = model.stand_in(decl);
        let name = name(model, decl);
        match self.named(model, name).position(|other| other == decl) {
            None | Some(0) => name.to_owned(),
            Some(index) => format!("{name}{NUMBER_SIGN}{}", index + 1),
        }
    }

    pub(crate) fn has_namesake(&self, model: &Model, decl: Decl) -> bool {
        self.named(model, name(model, decl)).any(|other| other != decl && model.is_listed(other))
    }

    fn named<'a>(&'a self, model: &'a Model, wanted: &'a str) -> impl Iterator<Item = Decl> {
        let start = self.sorted.partition_point(|&decl| name(model, decl) < wanted);
        self.sorted[start..].iter().copied().take_while(move |&decl| name(model, decl) == wanted)
    }
}

impl Dump {
    pub(crate) fn key(&self, decl: Decl) -> String {
        self.catalog.key(&self.model, decl)
    }

    pub(crate) fn link(&self, decl: Decl) -> TypeLink {
        TypeLink { name: name(&self.model, decl).to_owned(), key: self.key(decl) }
    }

    pub(crate) fn find(&self, key: &str) -> Result<Decl, Error> {
        let numbered =
            key.rsplit_once(NUMBER_SIGN).and_then(|(name, number)| Some((name, number.parse().ok()?)));
        let (name, number) = numbered.unwrap_or((key, 1_usize));
        let found = self.catalog.named(&self.model, name).nth(number.saturating_sub(1));
        found.ok_or_else(|| Error::NoSuchType { dump: self.file_name.clone(), key: key.to_owned() })
    }

    /// The record that a key names, itself or through aliases.
    pub(crate) fn find_record(&self, key: &str) -> Result<RecordId, Error> {
        let ty = self.model.header(self.find(key)?).ty;
        self.model.as_record(ty).ok_or_else(|| Error::NotRecord { key: key.to_owned() })
    }
}

fn name(model: &Model, decl: Decl) -> &str {
    &model.header(decl).qualified_name
}
