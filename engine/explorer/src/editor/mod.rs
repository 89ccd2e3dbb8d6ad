//! The editor of live objects: what is open and selected, and what each thing that the user does means.

mod annotations;
mod details;
mod history;
mod image;
mod memory;
mod menus;
mod outline;
mod picture;
mod preview;
mod row;
mod saved;
pub mod stored;

use std::sync::Arc;

use cxxray_layout::Layouts;
use cxxray_model::{Model, TypeId};
use cxxray_protocol::Error;
use cxxray_protocol::live::{Act, Button, Refusal};
use cxxray_reflect::objects::{Command, Dictionary, Objects, Place, Problem, Value};
use cxxray_reflect::schema::{Kind, SideFile};
use history::History;
use rustc_hash::FxHashSet;

/// A file with no more objects than this opens with all of them expanded.
const FEW_OBJECTS: usize = 3;

/// Live objects with their history, as one page shows them.
pub struct Editor {
    objects: Objects,
    history: History,
    /// The rows that are open. They go by path, which outlasts an undo or a file that is opened again.
    expanded: FxHashSet<String>,
    selected: Option<String>,
    side_file: SideFile,
    preview: Option<preview::Rendering>,
    image: Option<image::Rendering>,
    /// The last file that was refused, if a part of it can be opened.
    refused_file: Option<Vec<u8>>,
}

impl Editor {
    /// An editor with no objects.
    pub fn new(model: Arc<Model>, layouts: Arc<Layouts>) -> Self {
        let side_file = SideFile::default();
        Self {
            objects: Objects::new(Dictionary::new(model, layouts, &side_file)),
            history: History::default(),
            expanded: FxHashSet::default(),
            selected: None,
            side_file,
            preview: None,
            image: None,
            refused_file: None,
        }
    }

    /// The annotations that the user has set.
    pub fn side_file(&self) -> &SideFile {
        &self.side_file
    }

    /// Replaces those annotations, and makes the objects again under them.
    pub fn set_side_file(&mut self, side_file: SideFile) {
        self.side_file = side_file;
        self.set_layouts(self.objects.dictionary.layouts.clone());
    }

    /// Makes the objects again for other layouts.
    pub fn set_layouts(&mut self, layouts: Arc<Layouts>) {
        let model = self.objects.dictionary.model.clone();
        self.objects = Objects::new(Dictionary::new(model, layouts, &self.side_file));
        (self.preview, self.image) = (None, None);
        self.history.replay(&mut self.objects);
    }

    /// Does what the user asked. `type_of` finds the type that has a key.
    pub fn act(&mut self, act: Act, type_of: impl Fn(&str) -> Result<TypeId, Error>) -> Result<(), Refusal> {
        let typed_in = if let Act::Enter { row, .. } = &act { self.objects.locate(row).ok() } else { None };
        let typed_in = typed_in.filter(|place| self.objects.is_plain(place));
        self.preview = self.preview.take().and_then(|it| it.outdated_at(typed_in.as_ref()?));
        self.image = self.image.take().filter(|it| typed_in.is_some_and(|place| it.can_follow(&place)));
        match act {
            Act::New(key) => {
                let ty = self.objects.dictionary.include(type_of(&key).map_err(refusal)?).map_err(refusal)?;
                let declaration =
                    self.objects.dictionary.schema.declaration(ty, &self.objects.fresh_name(ty));
                self.declare(declaration).map_err(refusal)?;
            }
            Act::Declare(declaration) => {
                self.declare(declaration.trim().trim_end_matches(';').to_owned()).map_err(refusal)?
            }
            Act::Enter { row, text, continues } => self.enter(row, text, continues).map_err(refusal)?,
            Act::Press(row, button) => self.press(row, button).map_err(refusal)?,
            Act::Toggle(row) => {
                if !self.expanded.remove(&row) {
                    self.expanded.insert(row.clone());
                }
                self.selected = Some(row);
            }
            Act::Select(row) => match self.objects.locate(&row) {
                Ok(place) => self.reveal(&place),
                Err(_) => self.selected = Some(row),
            },
            Act::SelectAt(index) => self.selected = self.rows(index..index + 1).rows.pop().map(|row| row.id),
            Act::Pick(format, offset) => self.pick(format, offset),
            Act::Open { bytes, continues } => {
                if let Err(error) = self.history.open(&mut self.objects, &bytes, continues) {
                    let may_skip = !continues && self.history.may_open_leniently(&mut self.objects, &bytes);
                    self.refused_file = may_skip.then_some(bytes);
                    return Err(Refusal {
                        message: error.to_string(),
                        line: Some(error.excerpt).filter(|line| !line.is_empty()),
                        may_skip,
                    });
                }
                self.expand_if_few();
            }
            Act::OpenTheRest => {
                // The second click of a double one finds no file.
                if let Some(file) = self.refused_file.take() {
                    self.history.open_leniently(&mut self.objects, &file).map_err(refusal)?;
                    self.expand_if_few();
                }
            }
            Act::Undo => self.history.undo(&mut self.objects),
            Act::Redo => self.history.redo(&mut self.objects),
        }
        Ok(())
    }

    fn edit(&mut self, command: Command, continues: bool) -> Result<(), Problem> {
        self.history.edit(&mut self.objects, command, continues)
    }

    fn declare(&mut self, declaration: String) -> Result<(), Problem> {
        let names: Vec<String> = self
            .objects
            .dictionary
            .parse_declaration(&declaration)?
            .into_iter()
            .map(|it| it.1.to_owned())
            .collect();
        self.edit(Command::Create { declaration }, false)?;
        self.selected = names.last().cloned();
        self.expanded.extend(names);
        Ok(())
    }

    fn editable(&self, path: &str) -> Result<Place, Problem> {
        let place = self.objects.locate(path)?;
        if self.objects.existing(&place)?.rules.is_editable { Ok(place) } else { Err(Problem::ReadOnly) }
    }

    fn enter(&mut self, path: String, text: String, continues: bool) -> Result<(), Problem> {
        let place = self.editable(&path)?;
        let node = self.objects.existing(&place)?;
        let count = |text: &str| text.trim().parse().map_err(|_| Problem::Expected("a count"));
        self.selected = Some(path.clone());
        let command = match node.value {
            _ if row::shows_name(&self.objects, &place, node) => {
                return self.rename(path, text.trim().to_owned());
            }
            _ if node.is_scalar() || node.is_text() => Command::Set { path, text },
            Value::Pointer(_) => match text.trim() {
                menus::NULL | "nullptr" => Command::Point { path, target: None },
                text => match text.strip_prefix(menus::NEW) {
                    Some(type_name) => Command::PointToNew { path, type_name: type_name.to_owned() },
                    None => Command::Point { path, target: Some(text.trim_start_matches('&').to_owned()) },
                },
            },
            Value::Variant(..) => {
                Command::Select { index: count(text.split(':').next().unwrap_or_default())?, path }
            }
            _ => Command::Resize { path, length: count(&text)? },
        };
        self.edit(command.clone(), continues)?;
        match command {
            Command::PointToNew { .. } => self.expand_target(&place),
            Command::Select { path, .. } | Command::Resize { path, .. } => _ = self.expanded.insert(path),
            _ => {}
        }
        Ok(())
    }

    fn expand_target(&mut self, pointer: &Place) {
        let target = self.objects.node(pointer).and_then(|node| node.value.address());
        self.expanded.extend(target.map(|target| self.objects.path(&Place::of(target.place.object))));
    }

    fn rename(&mut self, name: String, new_name: String) -> Result<(), Problem> {
        self.edit(Command::Rename { name: name.clone(), new_name: new_name.clone() }, false)?;
        let renamed = |row: String| match row.strip_prefix(&name) {
            Some(rest) if rest.is_empty() || rest.starts_with(['.', '[']) => format!("{new_name}{rest}"),
            _ => row,
        };
        self.expanded = self.expanded.drain().map(renamed).collect();
        self.selected = Some(new_name);
        Ok(())
    }

    fn press(&mut self, path: String, button: Button) -> Result<(), Problem> {
        if button == Button::Follow {
            let node = self.objects.existing(&self.objects.locate(&path)?)?;
            let target = node.value.address().ok_or(Problem::ThroughNull)?.place.clone();
            self.reveal(&target);
            return Ok(());
        }
        let place = self.editable(&path)?;
        let holder =
            place.split().filter(|_| button == Button::Remove).map(|(holder, _)| self.objects.path(&holder));
        self.selected = Some(holder.unwrap_or_else(|| path.clone()));
        if matches!(button, Button::Add | Button::Fill) {
            self.expanded.insert(path.clone());
        }
        let command = match button {
            Button::Add => Command::Add { path },
            Button::Remove => Command::Remove { path },
            Button::Fill => Command::Fill { path, seed: self.history.len() as u64 * 7 },
            Button::Delete => Command::Delete { name: path },
            Button::Null | Button::Follow => Command::Point { path, target: None },
        };
        self.edit(command, false)?;
        let list =
            self.objects.node(&place).filter(|node| button == Button::Add && !node.kind().orders_elements());
        if let Some(last) = list.and_then(|list| list.len()?.checked_sub(1)).map(|last| place.child(last)) {
            self.reveal(&last);
            self.expanded.extend(self.selected.clone());
        }
        Ok(())
    }

    fn expand_if_few(&mut self) {
        let entries = &self.objects.roster().entries;
        if entries.len() <= FEW_OBJECTS {
            self.expanded.extend(entries.iter().map(|entry| entry.1.to_string()));
        }
    }

    /// Selects a value, or the nearest one around it that has a row, and opens the rows on the way.
    fn reveal(&mut self, place: &Place) {
        let mut shown = Place::of(place.object);
        for &step in &place.steps {
            let Some(node) = self.objects.node(&shown) else { break };
            let is_hidden =
                |part: cxxray_reflect::objects::Node| part.member.is_some_and(|it| it.annotations.is_hidden);
            if node.child(step).is_none_or(is_hidden) || matches!(node.kind(), Kind::Pointer(_)) {
                break;
            }
            let path = self.objects.path(&shown);
            self.expanded.extend(outline::groups_around(&path, node.len().unwrap_or(0), step));
            self.expanded.insert(path);
            shown.steps.push(step);
        }
        self.selected = Some(self.objects.path(&shown));
    }

    fn selected_place(&self) -> Option<Place> {
        self.objects.locate(self.selected.as_ref()?).ok()
    }
}

fn refusal(cause: impl ToString) -> Refusal {
    Refusal { message: cause.to_string(), line: None, may_skip: false }
}
