//! The control, text and buttons that fit a value.

use cxxray_protocol::live::{Button, Control, Row};
use cxxray_reflect::objects::{Node, Objects, Place, Storage, Target, Value, strings};
use cxxray_reflect::schema::{Kind, Ownership};

use super::menus::{self, Menus};

/// A summary of a closed value ends about here.
const MAX_SUMMARY: usize = 48;
/// Longer text is not put in a field.
const MAX_TEXT: u64 = 1 << 16;
/// The range of an integer with no more bits than this is worth showing.
const SMALL_RANGE: u128 = u8::MAX as u128;

/// Whether the row's field holds the object's name. That of a number or a string holds its value.
pub(super) fn shows_name(objects: &Objects, place: &Place, node: Node) -> bool {
    is_variable(objects, place) && !node.is_text() && matches!(node.kind(), Kind::Record(_) | Kind::Array(..))
}

fn is_variable(objects: &Objects, place: &Place) -> bool {
    let storage = objects.object(place.object).map(|object| object.storage);
    place.steps.is_empty() && matches!(storage, Some(Storage::Local | Storage::Extern))
}

pub(super) fn describe(objects: &Objects, menus: &mut Menus, place: &Place, node: Node) -> Row {
    let (control, text) = control(objects, menus, place, node);
    let holder = place.split().and_then(|(holder, _)| objects.node(&holder));
    let is_null_string = node.is_text() && *node.value == Value::NULL;
    let buttons = [
        (Button::Fill, place.steps.is_empty() && node.has_parts()),
        (Button::Delete, is_variable(objects, place)),
        (Button::Add, node.kind().is_resizable() && !node.is_text() && !is_full(node)),
        (Button::Remove, holder.is_some_and(|holder| holder.kind().is_resizable())),
        (Button::Null, node.is_text() && matches!(node.value, Value::Pointer(_)) && !is_null_string),
    ];
    let editing =
        buttons.into_iter().filter(|button| button.1 && node.rules.is_editable).map(|button| button.0);
    Row {
        control: if node.rules.is_editable { control } else { Control::None },
        text,
        placeholder: if is_null_string { menus::NULL } else { "" }.to_owned(),
        note: note(objects, place, node),
        warning: warning(objects, place, node).map(|(short, full)| (short.to_owned(), full)),
        description: node.member.map(|member| member.annotations.description.clone()).unwrap_or_default(),
        buttons: node.value.address().map(|_| Button::Follow).into_iter().chain(editing).collect(),
        ..Row::default()
    }
}

/// What would go wrong in a program, or differ there, in short and in full.
fn warning(objects: &Objects, place: &Place, node: Node) -> Option<(&'static str, String)> {
    if node.ownership() == Some(Ownership::Reference) && *node.value == Value::NULL {
        return Some((
            "needs a target",
            "A program cannot restore a reference that leads nowhere.".to_owned(),
        ));
    }
    let target = node.value.address().and_then(|address| objects.object(address.place.object));
    if menus::is_freed(node) && target.is_some_and(|it| it.storage != Storage::Adopted) {
        let full = "Its class frees what it leads to, which another holder would free again. Choose `new` here, or \
            have the target held by its pointers.";
        return Some(("freed twice", full.to_owned()));
    }
    if let Some(address) = node.value.address()
        && let Some(length) = objects.annotated_length(place)
        && let available = objects.elements_from(&address.place)
        && length > available as f64
    {
        let full = format!("Its [Length] is {length}, but only {available} can be reached through it.");
        return Some(("target too short", full));
    }
    let not_run = Vec::from_iter(place.steps.is_empty().then(|| node.dictionary.not_run(node.ty))?);
    let full = format!("The page cannot run {}. What that would set starts from zero.", not_run.join(", "));
    (!not_run.is_empty()).then_some(("constructor not run", full))
}

fn is_full(node: Node) -> bool {
    matches!(node.kind(), Kind::Optional(_)) && node.len() == Some(1)
}

fn control(objects: &Objects, menus: &mut Menus, place: &Place, node: Node) -> (Control, String) {
    let field = if objects.is_key(place) { Control::LateField } else { Control::Field };
    match (node.kind(), node.value) {
        _ if shows_name(objects, place, node) => (Control::Name, objects.path(place)),
        (Kind::Bool, _) => (Control::Flag, node.scalar_text()),
        (Kind::Enum(_), _) => (Control::Menu(menus.of(node, None)), node.scalar_text()),
        _ if node.is_scalar() => (field, node.scalar_text()),
        (_, Value::Pointer(Target::Null)) if node.is_text() => (field, String::new()),
        _ if let Some(text) = plain_text(node) => (field, text),
        // A pointer that no file holds could not name a heap object of its own.
        (_, Value::Pointer(_)) if node.rules.round_trips() && !node.is_text() => {
            let length = objects.annotated_length(place).map(|length| length as u64);
            (Control::Menu(menus.of(node, length)), summary(objects, node))
        }
        (_, &Value::Variant(index, _)) => {
            (Control::Menu(menus.of(node, None)), menus::alternative(node, index))
        }
        (kind @ Kind::Sequence(..), Value::List(list)) if !kind.orders_elements() => {
            (Control::LateField, list.len().to_string())
        }
        _ => (Control::None, summary(objects, node)),
    }
}

/// A string, unless a field could not show all of it and give it back unchanged.
fn plain_text(node: Node) -> Option<String> {
    let text = match node.value {
        Value::Bytes(bytes) | Value::Pointer(Target::Text(bytes)) => {
            String::from_utf8(bytes.to_vec()).ok()?
        }
        Value::List(list) if node.is_text() => {
            let units: Vec<i128> =
                list.range(0..MAX_TEXT).map_while(|(_, unit)| unit.integer().filter(|&it| it != 0)).collect();
            match node.child(0).and_then(Node::integer_range).map(|range| range.bits) {
                Some(8) => String::from_utf8(units.iter().map(|&unit| unit as u8).collect()).ok()?,
                Some(16) => char::decode_utf16(units.iter().map(|&unit| unit as u16))
                    .collect::<Result<_, _>>()
                    .ok()?,
                _ => units.iter().map(|&unit| char::from_u32(unit as u32)).collect::<Option<_>>()?,
            }
        }
        _ => return None,
    };
    ((text.len() as u64) < MAX_TEXT && !text.contains(['\n', '\r', '\0'])).then_some(text)
}

pub(super) fn units(node: Node<'_>) -> Option<&str> {
    node.member?.annotations.units.as_deref().filter(|it| !matches!(*it, "1" | "--"))
}

fn note(objects: &Objects, place: &Place, node: Node) -> String {
    let units = units(node);
    let range = node.integer_range().filter(|it| {
        matches!(node.kind(), Kind::Integer(_)) && (node.bit_width().is_some() || it.high() <= SMALL_RANGE)
    });
    let storage =
        match objects.object(place.object).filter(|_| place.steps.is_empty()).map(|object| object.storage) {
            Some(Storage::Extern) => "extern ",
            Some(Storage::Static) => "static ",
            _ => "",
        };
    let what = match (range, node.len().filter(|_| node.kind().is_resizable() && !node.is_text())) {
        (Some(range), _) => Some(format!("{} to {}", range.low(), range.high())),
        (_, Some(length)) if !place.steps.is_empty() => {
            Some(format!("{length} {}", if length == 1 { "item" } else { "items" }))
        }
        _ if units.is_some() && node.is_scalar() => None,
        _ => Some(format!("{storage}{}", node.dictionary.type_name(node.ty))),
    };
    let rule = if !node.rules.is_editable {
        Some("read-only")
    } else {
        (!node.rules.is_saved).then_some("not saved")
    };
    [what.as_deref(), units, rule].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// A value in a few words.
pub(super) fn summary(objects: &Objects, node: Node) -> String {
    let mut text = String::new();
    write_summary(objects, node, &mut text);
    text
}

fn write_summary(objects: &Objects, node: Node, out: &mut String) {
    match node.value {
        Value::Bytes(bytes) | Value::Pointer(Target::Text(bytes)) => {
            strings::quote(&bytes[..bytes.len().min(4 * MAX_SUMMARY)], out)
        }
        Value::Pointer(Target::Null) => out.push_str(menus::NULL),
        Value::Pointer(Target::Object(address)) => out.extend(["&", &objects.address_path(address)]),
        _ if node.is_scalar() => out.push_str(&node.scalar_text()),
        _ => {
            let members = node.members().map(|(.., member)| member);
            let parts =
                node.fixed_parts().chain(node.elements(0..u64::MAX)).map(|(_, part)| part).chain(members);
            out.push('{');
            for (index, part) in
                parts.filter(|part| part.member.is_none_or(|it| !it.annotations.is_hidden)).enumerate()
            {
                out.push_str(if index == 0 { "" } else { ", " });
                if out.len() > MAX_SUMMARY {
                    out.push('…');
                    break;
                }
                write_summary(objects, part, out);
            }
            out.push('}');
        }
    }
}
