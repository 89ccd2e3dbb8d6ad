//! Taking a binary checkpoint apart, by its catalog alone.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::xxh64;

use super::STORAGES;
use crate::facts::binary::{BIG_ENDIAN_UNIONS, FIRST_LINK, MAGIC, NULL_LINK, TEXT_LINK, VERSION};
use crate::facts::{HEAP_PREFIX, MAX_BRACKETS, MAX_ELEMENTS};
use crate::formats::catalog::{Catalog, Definition, Number, Part, Shape};
use crate::formats::statement::{Action, Declaration, Declared, Document, Fault, Form, Literal, Statement};
use crate::formats::{MAX_VALUES, Source};
use crate::objects::{Iteration, Problem, Storage, float_text, generated_storage};

/// Refuses a file that is of a later version, cut short or damaged.
pub(in crate::formats) fn check(file: &[u8]) -> Result<(), Fault> {
    let (body, checksum) = file.split_last_chunk().ok_or(Problem::Checksum)?;
    if (Cursor { bytes: body, at: MAGIC.len() }).number(4).is_ok_and(|version| version > VERSION.into()) {
        return Err(Fault::new(MAGIC.len(), Problem::LaterVersion));
    }
    if xxh64(body, 0) == u64::from_le_bytes(*checksum) { Ok(()) } else { Err(Problem::Checksum.into()) }
}

pub(in crate::formats) fn parse(file: &[u8], source: Source) -> Result<Document<'_>, Fault> {
    check(file)?;
    let body = &file[..file.len() - size_of::<u64>()];
    let mut cursor = Cursor { bytes: body, at: MAGIC.len() + size_of_val(&VERSION) };
    let has_big_endian_unions = cursor.number(4)? & u128::from(BIG_ENDIAN_UNIONS) != 0;
    let (at, text) = (cursor.at, cursor.text()?);
    let catalog = Catalog::parse(text, at)?;
    let mut decoder = Decoder {
        cursor,
        catalog: &catalog,
        names: Vec::new(),
        is_empty: FxHashMap::default(),
        values_left: if source == Source::Stored { u64::MAX } else { MAX_VALUES },
        source,
    };
    let (declarations, shapes): (Vec<_>, Vec<_>) = decoder.headings()?.into_iter().unzip();
    let mut statements = Vec::new();
    for (index, shape) in shapes.into_iter().enumerate() {
        let value = decoder.value(shape, 0)?;
        statements.push(Statement {
            at: value.at,
            path: decoder.names[index].clone(),
            action: Action::Assign { value, units: None },
        });
    }
    if decoder.cursor.at < body.len() {
        return Err(decoder.cursor.damaged("more follows its last object"));
    }
    let catalogs = vec![(0..usize::MAX, catalog)];
    Ok(Document {
        declarations,
        statements,
        catalogs,
        is_binary: true,
        has_big_endian_unions,
        ..Document::default()
    })
}

struct Cursor<'t> {
    bytes: &'t [u8],
    at: usize,
}

impl<'t> Cursor<'t> {
    fn damaged(&self, cause: &'static str) -> Fault {
        Fault::new(self.at, Problem::Damaged(cause))
    }

    fn left(&self) -> u64 {
        self.bytes.len().saturating_sub(self.at) as u64
    }

    fn take(&mut self, size: u64) -> Result<&'t [u8], Fault> {
        let taken = usize::try_from(size).ok().and_then(|size| self.bytes.get(self.at..)?.get(..size));
        taken.inspect(|it| self.at += it.len()).ok_or_else(|| self.damaged("a value runs past its end"))
    }

    fn number(&mut self, size: usize) -> Result<u128, Fault> {
        Ok(self.take(size as u64)?.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    /// A varying number, which is less than `limit`.
    fn below(&mut self, limit: u64) -> Result<u64, Fault> {
        let mut number = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.number(1)? as u64;
            number |= (byte & 0x7f) << shift;
            if byte < 0x80 && number < limit {
                return Ok(number);
            } else if byte < 0x80 {
                break;
            }
        }
        Err(self.damaged("a count or an index is out of range"))
    }

    fn text(&mut self) -> Result<&'t [u8], Fault> {
        self.below(u64::MAX).and_then(|size| self.take(size))
    }

    fn name(&mut self) -> Result<&'t str, Fault> {
        str::from_utf8(self.text()?).map_err(|_| self.damaged("a name is not UTF-8"))
    }
}

struct Decoder<'t, 'c> {
    cursor: Cursor<'t>,
    catalog: &'c Catalog,
    names: Vec<Cow<'t, str>>,
    is_empty: FxHashMap<&'c str, bool>,
    values_left: u64,
    source: Source,
}

impl<'t, 'c> Decoder<'t, 'c> {
    fn headings(&mut self) -> Result<Vec<(Declaration<'t>, &'c Shape)>, Fault> {
        let (mut headings, mut spellings, mut heap_count) = (Vec::new(), Vec::new(), 0);
        for _ in 0..self.cursor.below(self.cursor.left())? {
            let (at, heading) =
                (self.cursor.at, self.cursor.below((spellings.len() as u64 + 1) * 4)? as usize);
            if heading / 4 == spellings.len() {
                spellings.push(self.cursor.name().map(|it| (it, self.catalog.declared(it)))?);
            }
            let ((type_name, declared), storage) = (spellings[heading / 4], STORAGES[heading % 4]);
            let key: Cow<str> = match storage {
                Storage::Adopted => format!("{HEAP_PREFIX}{heap_count}").into(),
                _ => self.cursor.name()?.into(),
            };
            if storage != Storage::Adopted
                && (heap_count > 0 || generated_storage(&key) == Some(Storage::Adopted))
            {
                return Err(self.cursor.damaged("its heap objects do not come last"));
            }
            heap_count += usize::from(storage == Storage::Adopted);
            let is_listed = matches!(storage, Storage::Extern | Storage::Static);
            let shape =
                if is_listed { self.catalog.objects.get(&*key).map(|it| &it.shape) } else { declared };
            let shape = shape.ok_or_else(|| self.undescribed())?;
            self.names.push(key.clone());
            let subject =
                Declared::Object { name: Some(key.clone()), key, type_name: type_name.into(), storage };
            headings.push((Declaration { at, subject }, shape));
        }
        Ok(headings)
    }

    fn undescribed(&self) -> Fault {
        self.cursor.damaged("a value has a type that its catalog does not describe")
    }

    /// Whether a value of this shape takes no bytes.
    fn is_empty(&mut self, shape: &'c Shape, depth: usize) -> bool {
        match (shape, self.catalog.definition(shape)) {
            _ if depth > MAX_BRACKETS => false,
            (Shape::Array(..), _) if self.source == Source::Stored => false,
            (Shape::Array(0, _) | Shape::Bytes(0, _), _) => true,
            (Shape::Array(_, inner) | Shape::Ticks(_, inner), _) => self.is_empty(inner, depth + 1),
            (Shape::Tuple(shapes), _) => shapes.iter().all(|it| self.is_empty(it, depth + 1)),
            (Shape::Pair(parts), _) => parts.iter().all(|it| self.is_empty(&it.shape, depth + 1)),
            (Shape::Named(name), _) if let Some(&known) = self.is_empty.get(name.as_str()) => known,
            (Shape::Named(name), Some(Definition::Record { is_union, parts })) => {
                let is_empty = parts.iter().all(|it| !is_union && self.is_empty(&it.shape, depth + 1));
                *self.is_empty.entry(name).or_insert(is_empty)
            }
            _ => false,
        }
    }

    fn value(&mut self, shape: &'c Shape, depth: usize) -> Result<Literal<'t>, Fault> {
        let at = self.cursor.at;
        self.values_left =
            self.values_left.checked_sub(1).ok_or(Fault::new(at, Problem::TooLong(MAX_VALUES)))?;
        if depth >= MAX_BRACKETS {
            return Err(Fault::new(at, Problem::TooDeep));
        }
        let form = match (shape, self.catalog.definition(shape)) {
            _ if let Some((number, enumerators)) = self.catalog.number(shape) => {
                Form::Scalar(self.number(number, enumerators)?.into())
            }
            (Shape::String, _) => Form::Text(self.cursor.text()?.to_vec()),
            (Shape::Bytes(size, _), _) => Form::Bytes(self.cursor.take(*size)?.to_vec()),
            (Shape::Pointer(_) | Shape::Iterator, _) => self.link()?,
            (Shape::Maybe(inner) | Shape::Ticks(_, inner), _) => return self.value(inner, depth),
            (Shape::Variant(shapes), _) => {
                let index = self.cursor.below(shapes.len() as u64)?;
                Form::Alternative(index, Box::new(self.value(&shapes[index as usize], depth + 1)?))
            }
            (Shape::Tuple(shapes), _) => {
                Form::List(shapes.iter().map(|it| self.value(it, depth + 1)).collect::<Result<_, _>>()?)
            }
            (Shape::Pair(parts), _) => self.members(&parts[..], false, depth)?,
            (_, Some(Definition::Record { .. })) if self.is_empty(shape, 0) => Form::Members(Vec::new()),
            (_, Some(Definition::Record { is_union, parts })) => self.members(parts, *is_union, depth)?,
            _ => self.elements(shape, depth)?,
        };
        Ok(Literal { at, form })
    }

    fn number(&mut self, number: Number, enumerators: &[(String, i128)]) -> Result<String, Fault> {
        let (bits, spare) = (self.cursor.number(number.bytes())?, 128 - number.bytes() * 8);
        let value = if matches!(number, Number::Signed(_)) {
            bits.cast_signed() << spare >> spare
        } else {
            bits.cast_signed()
        };
        Ok(match (number, enumerators.iter().find(|it| it.1 == value)) {
            (_, Some(enumerator)) => enumerator.0.clone(),
            (Number::Bool, _) => (bits != 0).to_string(),
            (Number::Float(bytes), _) => float_text(bits, bytes),
            (Number::Signed(_), _) => value.to_string(),
            (Number::Unsigned(_), _) => bits.to_string(),
        })
    }

    fn link(&mut self) -> Result<Form<'t>, Fault> {
        Ok(match self.cursor.below(FIRST_LINK + self.names.len() as u64 * 2)? {
            NULL_LINK => Form::Null,
            TEXT_LINK => Form::Text(self.cursor.text()?.to_vec()),
            link => {
                let steps = if link % 2 == 1 { self.cursor.name()? } else { "" };
                if !(steps.is_empty() || steps.starts_with(['.', '['])) {
                    return Err(self.cursor.damaged("a pointer has no path"));
                }
                Form::Pointer(format!("{}{steps}", self.names[((link - FIRST_LINK) / 2) as usize]).into(), 0)
            }
        })
    }

    fn members(&mut self, parts: &'c [Part], is_union: bool, depth: usize) -> Result<Form<'t>, Fault> {
        let mut members = Vec::with_capacity(parts.len());
        for part in parts {
            if !(is_union || matches!(part.shape, Shape::Maybe(_))) || self.cursor.below(2)? == 1 {
                members.push((part.name.clone().into(), self.value(&part.shape, depth + 1)?));
            }
        }
        Ok(Form::Members(members))
    }

    fn elements(&mut self, list: &'c Shape, depth: usize) -> Result<Form<'t>, Fault> {
        let element = list.element().ok_or_else(|| self.undescribed())?;
        let count = match *list {
            Shape::Array(length, _) => length,
            Shape::Optional(_) => self.cursor.below(2)?,
            _ => self.cursor.below(MAX_ELEMENTS + 1)?,
        };
        if self.source == Source::Stored
            && let Some(set) = self.cursor.below(self.cursor.left() + 1)?.checked_sub(1)
        {
            let fill = self.value(element, depth + 1)?.into();
            let item = |_| Ok((self.cursor.below(count)?, self.value(element, depth + 1)?));
            let items = (0..set).map(item).collect::<Result<_, Fault>>()?;
            self.iteration(list, count)?;
            return Ok(Form::Sparse(count, fill, items));
        }
        let is_blank = self.is_empty(element, 0);
        let items = (0..if is_blank { 0 } else { count })
            .map(|_| self.value(element, depth + 1))
            .collect::<Result<_, _>>()?;
        Ok(match self.iteration(list, count)? {
            _ if is_blank => Form::Blanks(count),
            Some(iteration) => Form::Unordered(items, Box::new(iteration)),
            None => Form::List(items),
        })
    }

    fn iteration(&mut self, list: &Shape, count: u64) -> Result<Option<Iteration>, Fault> {
        if !matches!(list, Shape::Set(_) | Shape::Map(_)) {
            return Ok(None);
        }
        let buckets @ 1.. = self.cursor.below(MAX_ELEMENTS)? else { return Ok(None) };
        let max_load = self.cursor.number(4)? as u32;
        let order: Vec<u64> = (0..count).map(|_| self.cursor.below(count)).collect::<Result<_, _>>()?;
        let mut is_listed = vec![false; order.len()];
        if order.iter().any(|&index| std::mem::replace(&mut is_listed[index as usize], true)) {
            return Err(self.cursor.damaged("the order of a container has an element twice"));
        }
        Ok(Some(Iteration { buckets, max_load, order }))
    }
}
