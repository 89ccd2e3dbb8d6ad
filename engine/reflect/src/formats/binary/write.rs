//! Writing a binary checkpoint.

use cxxray_model::Builtin;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::xxh64;

use super::STORAGES;
use crate::facts::binary::{
    BIG_ENDIAN_UNIONS, FIRST_LINK, MAGIC, NULL_LINK, STORED_VALUES, TEXT_LINK, VERSION,
};
use crate::formats::WriteError;
use crate::formats::catalog::Describer;
use crate::formats::output::Written;
use crate::objects::{List, Node, Storage, Target, Value, single_to_bits};
use crate::schema::Kind;

/// Stored values leave out the elements of a list that were never set, if there are more than this.
const MAX_UNSET: u64 = 64;

type Output<'a, 's> = crate::formats::output::Output<'a, 's, Vec<u8>>;

pub(in crate::formats) fn write(out: &mut Output) -> Written {
    let flags = if out.objects.dictionary.keeps_every_member { STORED_VALUES } else { 0 };
    let flags = flags | if out.objects.dictionary.byte_order().is_big { BIG_ENDIAN_UNIONS } else { 0 };
    out.text.extend([MAGIC, &VERSION.to_le_bytes(), &flags.to_le_bytes()].concat());
    let catalog: String = out.catalog().iter().flat_map(|entry| [entry, "\n"]).collect();
    text(out, catalog.as_bytes());
    let (objects, entries) = (out.objects, out.entries());
    let (mut numbers, mut spellings) = (FxHashMap::default(), FxHashMap::default());
    varying(out, entries.len() as u64);
    for (object, name) in entries.iter().filter_map(|(id, name)| Some((objects.object(*id)?, name))) {
        let storage = if object.storage == Storage::Owned { Storage::Adopted } else { object.storage };
        let known = spellings.len();
        let spell = || objects.dictionary.type_name(object.ty);
        let number = *numbers.entry(object.ty).or_insert_with(|| *spellings.entry(spell()).or_insert(known));
        varying(out, (number * 4 + STORAGES.iter().position(|it| *it == storage).unwrap_or(0)) as u64);
        if number == known {
            text(out, spell().as_bytes());
        }
        if storage != Storage::Adopted {
            text(out, name.as_bytes());
        }
    }
    entries.iter().try_for_each(|(id, _)| out.object(*id, value))?;
    out.text.extend(xxh64(&out.text, 0).to_le_bytes());
    Ok(())
}

/// Seven bits to a byte, the lowest first.
fn varying(out: &mut Output, mut number: u64) {
    while number >= 0x80 {
        out.text.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.text.push(number as u8);
}

fn text(out: &mut Output, bytes: &[u8]) {
    varying(out, bytes.len() as u64);
    out.text.extend(bytes);
}

fn value(out: &mut Output, node: Node) -> Written {
    match *node.value {
        Value::Integer(number) => {
            out.text.extend(&number.to_le_bytes()[..Describer::new(node.dictionary).number(node.ty).bytes()])
        }
        Value::Float(number) if *node.kind() == Kind::Float(Builtin::Float) => {
            out.text.extend((single_to_bits(number) as u32).to_le_bytes())
        }
        Value::Float(number) => out.text.extend(number.to_le_bytes()),
        Value::LongDouble(quad) => out.text.extend(quad.to_le_bytes()),
        Value::Bytes(ref bytes) => text(out, bytes),
        Value::Pointer(ref target) => link(out, target),
        Value::Variant(index, _) => varying(out, index),
        Value::List(ref list) => return elements(out, node, list.len()),
        Value::Parts(_) if node.is_raw_union() => {
            out.text.extend(node.raw_bytes(None).map_err(|it| out.fail(it))?)
        }
        Value::Parts(_) => members(out, node)?,
    }
    node.fixed_parts().try_for_each(|(step, part)| out.part(step, |out| value(out, part)))
}

fn link(out: &mut Output, target: &Target) {
    match target {
        Target::Null => varying(out, NULL_LINK),
        Target::Text(bytes) => {
            varying(out, TEXT_LINK);
            text(out, bytes);
        }
        Target::Object(address) => {
            let mut steps = String::new();
            out.objects.write_steps(address, &mut steps);
            let rank = out.objects.roster().rank(address.place.object).unwrap_or(0) as u64;
            varying(out, FIRST_LINK + rank * 2 + u64::from(!steps.is_empty()));
            if !steps.is_empty() {
                text(out, steps.as_bytes());
            }
        }
    }
}

fn members(out: &mut Output, record: Node) -> Written {
    let Some(shape) = record.shape() else { return Ok(()) };
    let is_union = record.dictionary.schema[shape.record].own_union().is_some();
    let mut selected = record.members().peekable();
    for (step, slot) in (0..).zip(&shape.slots) {
        let member = selected.next_if(|member| member.0 == step).map(|member| member.2);
        if !record.dictionary.io(&slot.member).round_trips() {
            continue;
        }
        if is_union || slot.union_tag.is_some() {
            out.text.push(member.is_some().into());
        }
        let Some(member) = member else { continue };
        out.part(step, |out| match record.is_raw_member(slot) {
            true => {
                record.raw_bytes(Some(slot)).map_err(|it| out.fail(it)).map(|bytes| out.text.extend(bytes))
            }
            false => value(out, member),
        })?;
    }
    Ok(())
}

fn elements(out: &mut Output, list: Node, length: u64) -> Written {
    if list.kind().is_resizable() {
        varying(out, length);
    }
    if !(list.dictionary.keeps_every_member && set_elements(out, list)?) {
        for (run, _) in out.runs(length) {
            list.elements(run).try_for_each(|(index, element)| out.part(index, |out| value(out, element)))?;
        }
    }
    if let Kind::Set(container, _) | Kind::Map(container, _) = list.kind() {
        let iteration = list
            .value
            .list()
            .and_then(|it| it.iteration.as_deref())
            .filter(|_| container.template.is_unordered);
        varying(out, iteration.map_or(0, |it| it.buckets));
        if let Some(iteration) = iteration {
            out.text.extend(iteration.max_load.to_le_bytes());
            iteration.order.iter().for_each(|&index| varying(out, index));
        }
    }
    Ok(())
}

/// Writes 0 for a list whose elements all follow. For any other, it writes one more than the number of those that were
/// set, the value of the rest, and each with its index. The result tells which.
fn set_elements(out: &mut Output, node: Node) -> Result<bool, WriteError> {
    let list = node.value.list().filter(|list| list.len() - list.stored().len() as u64 > MAX_UNSET);
    let Some(((list, fill), element)) =
        list.zip(list.and_then(List::fill)).zip(node.dictionary.element(node.ty))
    else {
        varying(out, 0);
        return Ok(false);
    };
    varying(out, list.stored().len() as u64 + 1);
    value(out, node.part(element, fill))?;
    for (index, set) in list.stored() {
        varying(out, index);
        value(out, node.part(element, set))?;
    }
    Ok(true)
}
