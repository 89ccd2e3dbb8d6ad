//! Copies into one model what only another has, with new ids.

use std::hash::Hash;

use cxxray_model::{
    AliasId, Arena, Decl, Definition, EnumId, FileId, Global, Header, Id, Model, NamespaceId, NodeId,
    RecordId, Reference, References, Scope, TemplateId, Type, TypeId, Usage,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::differences::{is_defined, is_known};

/// The id in the joint model of each id of the other.
struct Numbering {
    files: Arena<FileId, FileId>,
    namespaces: Arena<NamespaceId, NamespaceId>,
    templates: Arena<TemplateId, TemplateId>,
    records: Arena<RecordId, RecordId>,
    enums: Arena<EnumId, EnumId>,
    aliases: Arena<AliasId, AliasId>,
    types: Arena<TypeId, TypeId>,
}

impl Numbering {
    fn apply<T: References + Clone>(&self, entity: &T) -> T {
        let mut copy = entity.clone();
        copy.each_reference(&mut |reference| match reference {
            Reference::File(id) => *id = self.files[*id],
            Reference::Namespace(id) => *id = self.namespaces[*id],
            Reference::Template(id) => *id = self.templates[*id],
            Reference::Record(id) => *id = self.records[*id],
            Reference::Enum(id) => *id = self.enums[*id],
            Reference::Alias(id) => *id = self.aliases[*id],
            Reference::Type(id) => *id = self.types[*id],
        });
        copy
    }
}

pub(super) fn transfer(
    model: &mut Model,
    other: &Model,
    matches: &FxHashMap<Decl, Decl>,
    first_input: u32,
) -> Arena<RecordId, RecordId> {
    let known_files: FxHashMap<&str, FileId> =
        model.files().map(|(id, file)| (file.path.as_str(), id)).collect();
    let mut numbering = Numbering {
        files: number(&other.files, model.files.len(), |id| {
            known_files.get(other[id].path.as_str()).copied()
        }),
        records: number(&other.records, model.records.len(), |id| match matches.get(&Decl::Record(id)) {
            Some(&Decl::Record(id)) => Some(id),
            _ => None,
        }),
        enums: number(&other.enums, model.enums.len(), |id| match matches.get(&Decl::Enum(id)) {
            Some(&Decl::Enum(id)) => Some(id),
            _ => None,
        }),
        aliases: number(&other.aliases, model.aliases.len(), |id| match matches.get(&Decl::Alias(id)) {
            Some(&Decl::Alias(id)) => Some(id),
            _ => None,
        }),
        namespaces: other.namespaces.map(|_| NamespaceId::new(0)),
        templates: other.templates.map(|_| TemplateId::new(0)),
        types: other.types.map(|_| TypeId::new(0)),
    };
    for (id, file) in other.files() {
        if numbering.files[id].index() == model.files.len() {
            model.files.push(numbering.apply(file));
        }
    }
    add_scopes(model, other, &mut numbering);
    add_types(model, other, &mut numbering);
    add_declarations(model, other, &numbering, first_input);
    add_globals(model, other, &numbering);
    numbering.records
}

fn add_globals(model: &mut Model, other: &Model, numbering: &Numbering) {
    // Only functions share a name.
    let key = |model: &Model, it: &Global| {
        let signature = matches!(model.shape(it.ty), Type::Function(_)).then(|| model.canonical(it.ty));
        (it.scope, it.name.clone(), signature)
    };
    let mut known: FxHashSet<_> = model.globals.iter().map(|it| key(model, it)).collect();
    for global in other.globals.iter().map(|it| numbering.apply(it)) {
        if known.insert(key(model, &global)) {
            model.globals.push(global);
        }
    }
}

/// Gives each entity its known id, or else the next new one.
fn number<I: Id, T>(arena: &Arena<I, T>, mut next: usize, known: impl Fn(I) -> Option<I>) -> Arena<I, I> {
    let mut ids = Arena::default();
    for id in arena.ids() {
        ids.push(known(id).unwrap_or_else(|| {
            next += 1;
            I::new(next - 1)
        }));
    }
    ids
}

fn add_scopes(model: &mut Model, other: &Model, numbering: &mut Numbering) {
    fn index<I: Id, T, K: Eq + Hash>(arena: &Arena<I, T>, key: impl Fn(&T) -> K) -> FxHashMap<K, I> {
        arena.iter().map(|(id, item)| (key(item), id)).collect()
    }
    let mut known: FxHashMap<(Scope, String), _> =
        index(&model.namespaces, |it| (it.parent, it.name.clone()));
    for (id, namespace) in other.namespaces() {
        let namespace = numbering.apply(namespace);
        let key = (namespace.parent, namespace.name.clone());
        numbering.namespaces[id] = *known.entry(key).or_insert_with(|| model.namespaces.push(namespace));
    }
    let mut known = index(&model.templates, |it| (it.scope, it.name.clone()));
    for (id, template) in other.templates.iter() {
        let template = numbering.apply(template);
        let key = (template.scope, template.name.clone());
        let pattern = template.pattern.clone();
        numbering.templates[id] = *known.entry(key).or_insert_with(|| model.templates.push(template));
        fill(&mut model.templates[numbering.templates[id]].pattern, &pattern);
    }
}

fn add_types(model: &mut Model, other: &Model, numbering: &mut Numbering) {
    for id in other.types.ids() {
        numbering.types[id] = match (&other[id], numbering.apply(&other[id])) {
            (_, Type::Alias(alias)) if alias.index() < model.aliases.len() => model[alias].header.ty,
            (&Type::Alias(theirs), Type::Alias(alias)) => {
                model.types.intern_alias(alias, numbering.types[other[theirs].target])
            }
            (_, ty) => model.types.intern(ty),
        };
    }
}

fn add_declarations(model: &mut Model, other: &Model, numbering: &Numbering, first_input: u32) {
    let mut nodes: FxHashSet<NodeId> = model.decls().map(|decl| model.header(decl).node).collect();
    let mut settle = |header: &mut Header| {
        header.span.input = header.span.input.saturating_add(first_input);
        // Real ids are aligned addresses, so one that two runs of clang share has free neighbours.
        while header.node != NodeId::default() && !nodes.insert(header.node) {
            header.node.0 = header.node.0.wrapping_add(1);
        }
    };
    for (theirs, record) in other.records() {
        let id = numbering.records[theirs];
        let is_new = id.index() == model.records.len();
        let is_better = || {
            let is_c_only = model.traits(id).is_c && !other.traits(theirs).is_c;
            let unknown = |model: &Model, id| model.held_types(id).filter(|&ty| !is_known(model, ty)).count();
            record.definition.is_some()
                && (model[id].definition.is_none()
                    || is_c_only
                    || unknown(other, theirs) < unknown(model, id))
        };
        if is_new || is_better() {
            let mut record = numbering.apply(record);
            settle(&mut record.header);
            if is_new { _ = model.records.push(record) } else { model.records[id] = record }
        } else if let Some((ours, theirs)) =
            model.records[id].definition.as_mut().zip(record.definition.as_ref())
        {
            enrich(ours, theirs, numbering);
        }
        if let Some(layout) = other.compiler_layouts.get(&theirs) {
            model.compiler_layouts.entry(id).or_insert_with(|| layout.clone());
        }
    }
    for (theirs, declared) in other.enums() {
        let id = numbering.enums[theirs];
        let is_new = id.index() == model.enums.len();
        if is_new || !is_defined(model, Decl::Enum(id)) && is_defined(other, Decl::Enum(theirs)) {
            let mut declared = numbering.apply(declared);
            settle(&mut declared.header);
            if is_new { _ = model.enums.push(declared) } else { model.enums[id] = declared }
        }
    }
    for (theirs, alias) in other.aliases() {
        if numbering.aliases[theirs].index() == model.aliases.len() {
            let mut alias = numbering.apply(alias);
            settle(&mut alias.header);
            model.aliases.push(alias);
        }
    }
}

/// Takes what only some units see: bodies, definitions of statics, and initializers that they instantiated.
fn enrich(ours: &mut Definition, theirs: &Definition, numbering: &Numbering) {
    fill(&mut ours.default_constructor, &theirs.default_constructor);
    for (ours, theirs) in ours.fields.iter_mut().zip(&theirs.fields) {
        fill(&mut ours.initializer, &theirs.initializer);
        fill(&mut ours.comment, &theirs.comment);
        ours.usage = ours.usage.into_iter().chain(theirs.usage).reduce(Usage::joined);
    }
    for (ours, theirs) in ours.statics.iter_mut().zip(&theirs.statics).filter(|(a, b)| a.name == b.name) {
        ours.is_defined |= theirs.is_defined;
        fill(&mut ours.initializer, &theirs.initializer);
    }
    for (ours, theirs) in ours.methods.iter_mut().zip(&theirs.methods) {
        if (&ours.name, &ours.signature) != (&theirs.name, &theirs.signature) {
            continue;
        }
        ours.is_defined |= theirs.is_defined;
        fill(&mut ours.body_location, &numbering.apply(&theirs.body_location));
        if let Some((ours, theirs)) = ours.linkage.as_mut().zip(theirs.linkage.as_ref()) {
            ours.is_inline |= theirs.is_inline;
            ours.is_used |= theirs.is_used;
        }
    }
}

fn fill<T: Clone>(ours: &mut Option<T>, theirs: &Option<T>) {
    if ours.is_none() {
        ours.clone_from(theirs);
    }
}
