//! A file's objects as trees of values, which take no types to build.

use rustc_hash::FxHashMap;

use crate::facts::{EXTERN_PREFIX, HEAP_PREFIX, LOCAL_PREFIX, MAX_NESTING};
use crate::formats::MAX_VALUES;
use crate::formats::catalog::{Catalog, Shape};
use crate::formats::statement::{Action, Declared, Document, Fault, Form};
use crate::objects::{
    Problem, Step, Storage, generated_storage, name_length, split_declaration, split_root, split_step,
};

#[derive(Default)]
pub(super) enum Tree {
    /// The file gives nothing here.
    #[default]
    Blank,
    Word(String),
    Text(Vec<u8>),
    Null,
    /// An object's index, and the rest of the path.
    Link(usize, String),
    List(Vec<Tree>),
    Members(Vec<(String, Tree)>),
    Alternative(u64, Box<Tree>),
}

pub(super) struct Object {
    pub(super) name: String,
    /// As it is declared, or empty.
    pub(super) type_name: String,
    pub(super) tree: Tree,
}

impl Object {
    /// Whether its name was made up, and so says nothing of which object it is.
    pub(super) fn is_unnamed(&self) -> bool {
        generated_storage(&self.name).is_some_and(|storage| storage != Storage::Extern)
    }
}

/// The objects of one file.
pub struct Checkpoint {
    pub(super) objects: Vec<Object>,
    pub(super) catalog: Catalog,
}

impl Checkpoint {
    pub(super) fn of(mut document: Document) -> Result<Self, Fault> {
        let mut builder = Builder {
            objects: Vec::new(),
            indices: FxHashMap::default(),
            made_up: FxHashMap::default(),
            values_left: MAX_VALUES,
        };
        document.declarations.iter().for_each(|declaration| builder.declare(&declaration.subject));
        for statement in &document.statements {
            let fault = |problem| Fault { at: statement.at, path: Some(statement.path.to_string()), problem };
            builder.apply(&statement.path, &statement.action).map_err(fault)?;
        }
        Ok(Self { objects: builder.objects, catalog: document.catalogs.pop().unwrap_or_default().1 })
    }

    /// The shape of an object, and its units.
    pub(super) fn described(&self, object: &Object) -> (Option<&Shape>, &str) {
        match self.catalog.objects.get(&object.name) {
            Some(part) => (Some(&part.shape), &part.units),
            None => (self.catalog.declared(&object.type_name), ""),
        }
    }
}

struct Builder {
    objects: Vec<Object>,
    /// By the names that paths use.
    indices: FxHashMap<String, usize>,
    /// How many names have been made up with each prefix.
    made_up: FxHashMap<&'static str, usize>,
    values_left: u64,
}

impl Builder {
    fn declare(&mut self, subject: &Declared) {
        match subject {
            Declared::Text(text) => {
                let (specifier, declarators) = split_declaration(text);
                for declarator in declarators.split(',') {
                    let name = declarator.trim_start_matches(['*', '&', '(', ' ']);
                    let name = &name[..name_length(name.as_bytes())];
                    let index = self.index(name);
                    self.objects[index].type_name =
                        format!("{}{}", specifier.trim_end(), declarator.replacen(name, "", 1));
                }
            }
            Declared::Object { key, name, type_name, storage } => {
                let index = self.index(key);
                let prefix = match storage {
                    Storage::Extern => EXTERN_PREFIX,
                    Storage::Local => LOCAL_PREFIX,
                    _ => HEAP_PREFIX,
                };
                let count = self.made_up.entry(prefix).or_default();
                let mut made_up = || format!("{prefix}{}", std::mem::replace(count, *count + 1));
                let name = name.as_deref().map_or_else(&mut made_up, str::to_owned);
                (self.objects[index].name, self.objects[index].type_name) = (name, type_name.to_string());
            }
        }
    }

    fn index(&mut self, name: &str) -> usize {
        if let Some(&known) = self.indices.get(name) {
            return known;
        }
        self.objects.push(Object { name: name.to_owned(), type_name: String::new(), tree: Tree::Blank });
        *self.indices.entry(name.to_owned()).or_insert(self.objects.len() - 1)
    }

    fn split<'p>(&mut self, path: &'p str) -> (usize, &'p str) {
        let (name, steps) = split_root(path);
        (self.index(name), steps)
    }

    fn apply(&mut self, path: &str, action: &Action) -> Result<(), Problem> {
        let value = match action {
            Action::Assign { value, .. } => self.tree(&value.form)?,
            Action::Resize(_) => Tree::Blank,
            &Action::Select(index) => Tree::Alternative(index, Box::default()),
            Action::Clear(..) | Action::Refuse(_) => return Ok(()),
        };
        let (object, mut steps) = self.split(path);
        let mut tree = &mut self.objects[object].tree;
        for _ in 0..MAX_NESTING {
            let Some((step, rest)) = split_step(steps) else { break };
            (tree, steps) = (child(tree, step, &mut self.values_left)?, rest);
        }
        match action {
            _ if !steps.is_empty() => return Err(Problem::BadPath(path.to_owned())),
            &Action::Resize(length) => grow(tree, length, &mut self.values_left)?.truncate(length as usize),
            _ => *tree = value,
        }
        Ok(())
    }

    fn tree(&mut self, form: &Form) -> Result<Tree, Problem> {
        Ok(match form {
            Form::Null => Tree::Null,
            Form::Scalar(word) if word == "NULL" => Tree::Null,
            Form::Scalar(word) => Tree::Word(word.to_string()),
            Form::Character(code) => Tree::Word(code.to_string()),
            Form::Text(bytes) | Form::Bytes(bytes) => Tree::Text(bytes.clone()),
            Form::Pointer(path, extra) => {
                let (object, steps) = self.split(path.trim_start_matches('&'));
                Tree::Link(object, if *extra == 0 { steps.to_owned() } else { format!("{steps} + {extra}") })
            }
            Form::Allocate(count) => Tree::Word(format!("alloc({count})")),
            Form::List(items) | Form::Unordered(items, _) => {
                Tree::List(items.iter().map(|it| self.tree(&it.form)).collect::<Result<_, _>>()?)
            }
            &Form::Blanks(count) => {
                Tree::List(std::mem::take(grow(&mut Tree::Blank, count, &mut self.values_left)?))
            }
            Form::Members(members) => Tree::Members(
                members
                    .iter()
                    .map(|it| Ok((it.0.to_string(), self.tree(&it.1.form)?)))
                    .collect::<Result<_, _>>()?,
            ),
            Form::Alternative(index, value) => Tree::Alternative(*index, Box::new(self.tree(&value.form)?)),
            Form::Sparse(..) => return Err(Problem::Expected("a checkpoint")),
            Form::Refused(problem) => return Err(Problem::clone(problem)),
        })
    }
}

/// Makes a tree a list of at least this length.
fn grow<'t>(tree: &'t mut Tree, length: u64, values_left: &mut u64) -> Result<&'t mut Vec<Tree>, Problem> {
    if !matches!(tree, Tree::List(_)) {
        *tree = Tree::List(Vec::new());
    }
    let Tree::List(items) = tree else { unreachable!("it was just made one") };
    let added = length.saturating_sub(items.len() as u64);
    *values_left = values_left.checked_sub(added).ok_or(Problem::TooLong(MAX_VALUES))?;
    items.resize_with(items.len() + added as usize, Tree::default);
    Ok(items)
}

fn child<'t>(tree: &'t mut Tree, step: Step, values_left: &mut u64) -> Result<&'t mut Tree, Problem> {
    match (step, tree) {
        (Step::Index(_), Tree::Alternative(_, value)) => Ok(value),
        (Step::Index(index), tree) => {
            Ok(&mut grow(tree, index.saturating_add(1), values_left)?[index as usize])
        }
        (Step::Label(label), Tree::Members(members)) => {
            let index = members.iter().rposition(|member| member.0 == label).unwrap_or(members.len());
            members.extend((index == members.len()).then(|| (label.to_owned(), Tree::Blank)));
            Ok(&mut members[index].1)
        }
        (Step::Label(_), tree) => {
            *tree = Tree::Members(Vec::new());
            child(tree, step, values_left)
        }
    }
}
