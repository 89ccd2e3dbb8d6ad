//! A record's annotations as a form, and the side file's lines that a change to the form makes.

use cxxray_model::{Model, RecordId};
use cxxray_protocol::Error;
use cxxray_protocol::annotations::{Annotate, AnnotationTable, MemberAnnotations, Notes};
use cxxray_reflect::objects::name_length;
use cxxray_reflect::schema::units::Units;
use cxxray_reflect::schema::{
    Annotatable, Annotations, Io, Kind, Ownership, Reason, SideFile, evaluate_length,
};

use super::Editor;

impl Editor {
    /// The annotations of each data member that a record declares, reflected or not.
    pub fn annotations(&mut self, record: RecordId) -> AnnotationTable {
        let model = self.objects.dictionary.model.clone();
        let whole = self.objects.dictionary.include(model[record].header.ty);
        let schema = &self.objects.dictionary.schema;
        let info = whole.as_ref().ok().and_then(|&ty| self.objects.dictionary.shape_of(ty));
        let members = info.map_or(&[][..], |shape| &schema[shape.record].members);
        let describe = |declared: Annotatable| {
            let kind = members.iter().find(|it| it.name == declared.name).map(|it| &schema[it.ty]);
            let omissions = schema.omissions().iter();
            let reason = omissions.rev().find(|it| it.record == record && it.name == declared.name);
            let reason = reason.map(|omission| omission.reason);
            let annotations = self.side_file.annotate(&model, record, declared.name, declared.comment);
            MemberAnnotations {
                name: declared.name.to_owned(),
                type_name: model.type_name(declared.ty),
                omission: reason.map(|reason| reason.to_string()),
                is_set_here: self.side_file.has(&SideFile::key(&model, record, declared.name)),
                takes_length: reason == Some(Reason::UnknownLength)
                    || matches!(kind, Some(Kind::Pointer(it)) if matches!(it.ownership, Ownership::Raw | Ownership::UniqueArray)),
                takes_tag: declared.is_in_union,
                takes_defined: reason == Some(Reason::UndefinedStatic) || annotations.is_defined,
                notes: notes_of(&annotations),
            }
        };
        AnnotationTable {
            members: Annotatable::all(&model, record).into_iter().map(describe).collect(),
            side_file: self.side_file.to_string(),
        }
    }

    /// Changes the side file. `record_of` finds the record that has a key.
    pub fn annotate(
        &mut self,
        change: Annotate,
        record_of: impl Fn(&str) -> Result<RecordId, Error>,
    ) -> Result<(), Error> {
        let parse = |text: &str| {
            let checked = |it: SideFile| it.check(&self.objects.dictionary.model).map(|()| it);
            SideFile::parse(text)
                .and_then(checked)
                .map_err(|cause| Error::SideFile { cause: cause.to_string() })
        };
        let side_file = match change {
            Annotate::Member { key, member, notes } => self.with_notes(record_of(&key)?, &member, notes)?,
            Annotate::SideFile(text) => parse(&text)?,
            Annotate::AddSideFile(text) => {
                let mut both = self.side_file.clone();
                both.extend(parse(&text)?);
                both
            }
        };
        self.set_side_file(side_file);
        Ok(())
    }

    fn with_notes(&self, record: RecordId, member: &str, notes: Option<Notes>) -> Result<SideFile, Error> {
        let model = &self.objects.dictionary.model;
        let members = Annotatable::all(model, record);
        let declared = members.iter().find(|it| it.name == member).ok_or(Error::NoSuchMember)?;
        let (key, mut side_file) = (SideFile::key(model, record, member), self.side_file.clone());
        let current = side_file.annotate(model, record, member, declared.comment);
        side_file.set(&key, "");
        if let Some(notes) = notes {
            let wanted = annotations_of(notes, &current)?;
            check_siblings(model, record, &wanted, &current)?;
            side_file.set(
                &key,
                &wanted.changes_from(&side_file.annotate(model, record, member, declared.comment)),
            );
            let got = side_file.annotate(model, record, member, declared.comment);
            if got != (Annotations { has_other_units: got.has_other_units, ..wanted }) {
                return Err(Error::UnclosedBracket);
            }
        }
        Ok(side_file)
    }
}

/// Checks the members that a new length or tag names.
fn check_siblings(
    model: &Model,
    record: RecordId,
    new: &Annotations,
    old: &Annotations,
) -> Result<(), Error> {
    let mut names = Vec::from_iter(new.tag.clone().filter(|_| new.tag != old.tag));
    if let Some(length) = new.length.as_ref().filter(|_| new.length != old.length) {
        let mut note = |path: &str| {
            names.push(path[..name_length(path.as_bytes())].to_owned());
            Some(1.0)
        };
        evaluate_length(length, &mut note).ok_or(Error::BadLength)?;
    }
    let mut classes = vec![record];
    while let Some(class) = classes.pop() {
        let members = Annotatable::all(model, class);
        names.retain(|name| members.iter().all(|member| member.name != name));
        classes.extend(model.bases(class).map(|(base, _)| base));
    }
    let owner = &model[record].header.qualified_name;
    names
        .first()
        .map_or(Ok(()), |name| Err(Error::NoSuchSibling { owner: owner.clone(), name: name.clone() }))
}

fn notes_of(annotations: &Annotations) -> Notes {
    Notes {
        units: annotations.units.clone().unwrap_or_default(),
        description: annotations.description.clone(),
        length: annotations.length.clone().unwrap_or_default(),
        tag: annotations.tag.clone().unwrap_or_default(),
        is_hidden: annotations.is_hidden,
        is_read_only: annotations.is_read_only || !annotations.io.input,
        is_saved: annotations.io.save,
        is_restored: annotations.io.restore,
        is_defined: annotations.is_defined,
    }
}

/// The form has one box for both ways to be read-only, and none for `io.output`, so `current` decides those.
fn annotations_of(notes: Notes, current: &Annotations) -> Result<Annotations, Error> {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let given = |text: &str| Some(words(text)).filter(|text| !text.is_empty());
    let units = given(&notes.units);
    if let Some(unknown) = units.as_ref().filter(|it| units != current.units && Units::parse(it).is_none()) {
        return Err(Error::UnknownUnits { units: unknown.clone() });
    }
    let input = current.io.input || !notes.is_read_only;
    Ok(Annotations {
        allocator: current.allocator.clone(),
        former_names: current.former_names.clone(),
        units,
        has_other_units: current.has_other_units,
        description: words(&notes.description),
        io: Io { input, save: notes.is_saved, restore: notes.is_restored, ..current.io },
        is_hidden: notes.is_hidden,
        is_read_only: notes.is_read_only && (input || current.is_read_only),
        is_defined: notes.is_defined,
        length: given(&notes.length),
        tag: given(&notes.tag),
    })
}
