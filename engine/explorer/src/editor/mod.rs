//! The editor of live objects: what is open and selected, and what each thing that the user does means.

mod annotations;
mod details;
mod history;
mod image;
pub(crate) mod memory;
mod menus;
mod outline;
mod picture;
mod pins;
mod preview;
mod row;
pub mod run;
mod saved;
mod selection;
pub mod stored;

use std::sync::Arc;

use cxxray_layout::Layouts;
use cxxray_model::{Model, TypeId};
use cxxray_protocol::Error;
use cxxray_protocol::live::{Act, Button, Holder, NEW, Refusal};
use cxxray_reflect::objects::{Command, Dictionary, Objects, Place, Problem, Storage, Value};
use cxxray_reflect::schema::{Allocator, SideFile};
use history::{Change, History};
use rustc_hash::FxHashSet;

/// Live objects with their history, as one page shows them.
pub struct Editor {
    objects: Objects,
    history: History,
    /// The rows that are open. They go by path, which outlasts an undo or a file that is opened again.
    expanded: FxHashSet<String>,
    selected: Option<String>,
    pins: pins::Pins,
    /// The old and new names of the object that was renamed last. The page may still send ids with the old one.
    renamed: Option<(String, String)>,
    unconverted: Option<saved::Unconverted>,
    side_file: SideFile,
    preview: Option<preview::Rendering>,
    image: Option<image::Rendering>,
    /// The last file that was refused, if a part of it can be opened.
    refused_file: Option<Vec<u8>>,
}

impl Editor {
    /// An editor with no objects.
    pub fn new(model: Arc<Model>, layouts: Arc<Layouts>, side_file: SideFile) -> Self {
        Self {
            objects: Objects::new(Dictionary::new(model, layouts, &side_file)),
            history: History::default(),
            expanded: FxHashSet::default(),
            selected: None,
            pins: pins::Pins::default(),
            renamed: None,
            unconverted: None,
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

    /// Replaces those annotations. The objects keep their values.
    pub fn set_side_file(&mut self, side_file: SideFile) {
        (self.side_file, self.unconverted) = (side_file, None);
        self.set_layouts(self.objects.dictionary.layouts.clone());
    }

    /// Carries the objects to other layouts.
    pub fn set_layouts(&mut self, layouts: Arc<Layouts>) {
        let (saved, model) = (self.saved(), self.objects.dictionary.model.clone());
        self.objects = Objects::new(Dictionary::new(model, layouts, &self.side_file));
        self.restore(&saved).expect("an editor reads what it has saved");
    }

    /// Does what the user asked. `type_of` finds the type that has a key.
    pub fn act(&mut self, act: Act, type_of: impl Fn(&str) -> Result<TypeId, Error>) -> Result<(), Refusal> {
        let act = self.aimed(act);
        let typed_in = if let Act::Enter { row, .. } = &act { self.place_of(row).ok() } else { None };
        let typed_in = typed_in.filter(|place| self.objects.is_plain(place));
        self.preview = self.preview.take().and_then(|it| it.outdated_at(typed_in.as_ref()?));
        self.image = self.image.take().filter(|it| typed_in.is_some_and(|place| it.can_follow(&place)));
        let changes_before = self.history.len();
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
            Act::Hold(name, holder) => self.hold(name, holder).map_err(refusal)?,
            Act::Toggle(row) => self.toggle(row),
            Act::Select(row) => self.select(row),
            Act::SelectAt(index) => self.selected = self.rows(index..index + 1).rows.pop().map(|row| row.id),
            Act::Pick(format, offset) => self.pick(format, offset),
            Act::Open(file) => self.open(file)?,
            Act::Type { text, continues } => {
                self.history.open(&mut self.objects, Change::Type(text), continues)?;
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
        self.unconverted.take_if(|_| self.history.len() != changes_before);
        Ok(())
    }

    fn open(&mut self, file: Vec<u8>) -> Result<(), Refusal> {
        if let Err(refusal) = self.history.open(&mut self.objects, Change::Open(file.clone()), false) {
            let may_skip = self.history.may_open_leniently(&mut self.objects, &file);
            self.refused_file = may_skip.then_some(file);
            return Err(Refusal { may_skip, ..refusal });
        }
        self.expand_if_few();
        Ok(())
    }

    fn hold(&mut self, name: String, holder: Holder) -> Result<(), Problem> {
        let storage = match holder {
            Holder::Manager => Storage::Local,
            Holder::Program => Storage::Extern,
            Holder::Pointer => Storage::Adopted,
        };
        let place = self.objects.locate(&name)?;
        self.edit(Command::Hold { name: name.clone(), storage }, false)?;
        self.follow_name(name, self.objects.path(&place));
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

    fn enter(&mut self, row: String, text: String, continues: bool) -> Result<(), Problem> {
        let path = self.pins.actual(&row);
        let place = self.editable(&path)?;
        let node = self.objects.existing(&place)?;
        let count = |text: &str| text.trim().parse().map_err(|_| Problem::Expected("a count"));
        self.selected = Some(row.clone());
        let command = match node.value {
            _ if row::shows_name(&self.objects, &place, node) => {
                return self.rename(path, text.trim().to_owned());
            }
            _ if node.is_scalar() || node.is_text() => Command::Set { path, text },
            Value::Pointer(_) => match text.trim() {
                menus::NULL | "nullptr" => Command::Point { path, target: None },
                text => match text.strip_prefix(NEW) {
                    Some(type_name) => {
                        let is_adopted = node.allocator() != Allocator::Unowned;
                        Command::PointToNew { path, type_name: type_name.to_owned(), is_adopted }
                    }
                    None => Command::Point { path, target: Some(text.trim_start_matches('&').to_owned()) },
                },
            },
            Value::Variant(..) => {
                Command::Select { index: count(text.split(':').next().unwrap_or_default())?, path }
            }
            _ => Command::Resize { path, length: count(&text)? },
        };
        self.edit(command.clone(), continues)?;
        self.pin_rows_around(&place);
        match command {
            Command::PointToNew { .. } => self.expand_target(&row),
            Command::Select { .. } | Command::Resize { .. } => _ = self.expanded.insert(row),
            _ => {}
        }
        Ok(())
    }

    fn rename(&mut self, name: String, new_name: String) -> Result<(), Problem> {
        self.edit(Command::Rename { name: name.clone(), new_name: new_name.clone() }, false)?;
        self.follow_name(name, new_name);
        Ok(())
    }

    fn press(&mut self, path: String, button: Button) -> Result<(), Problem> {
        if button == Button::Follow {
            return self.follow(&path);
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
            Button::Null => Command::Point { path, target: None },
            Button::Root => Command::MakeRoot { name: path },
            Button::Follow | Button::Plot | Button::Unplot => return Ok(()),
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
}

fn refusal(cause: impl ToString) -> Refusal {
    Refusal { message: cause.to_string(), line: None, may_skip: false }
}
