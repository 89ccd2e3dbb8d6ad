//! A number or an enumerator of a file, as today's type is to read it.

use super::pairing::{Paired, Pairings, present_name, ticks_of};
use crate::formats::catalog::{Describer, Number};
use crate::objects::{Carry, Dictionary, Problem};
use crate::schema::{EnumRef, Kind};

impl Pairings<'_> {
    pub(super) fn number(
        &self,
        dictionary: &Dictionary,
        value: Paired,
        text: &str,
    ) -> Result<String, Problem> {
        let kind = dictionary.kind(value.ty);
        let enumeration = match *kind {
            Kind::Enum(id) if !dictionary.enumerators(id).is_empty() => Some(Enumeration { dictionary, id }),
            _ => None,
        };
        let Some((whole, (number, enumerators))) =
            value.shape.and_then(|it| Some((it, self.catalog.number(it.inner())?)))
        else {
            return enumeration.map_or(Ok(text), |it| it.undescribed(text)).map(str::to_owned);
        };
        let named = enumerators.iter().find(|it| it.0 == text).map(|it| it.1);
        if let Some(enumeration) = enumeration.filter(|_| !enumerators.is_empty()) {
            return named
                .or(text.parse().ok())
                .map_or(Ok(text.to_owned()), |old| Ok(enumeration.carry(enumerators, old)?.to_string()));
        }
        let text = &named.map_or_else(|| text.to_owned(), |it| it.to_string());
        let carry = Carry {
            dictionary,
            float_bytes: if let Number::Float(bytes) = number { Some(bytes) } else { None },
            ty: value.ty,
        };
        let (units, is_quantity) = (value.units, matches!(kind, Kind::Integer(_) | Kind::Float(_)));
        match ticks_of(whole).zip(dictionary.schema.adaptation(value.ty).and_then(|it| it.tick)) {
            Some((then, now)) if then != now => carry.in_ticks(text, then, now),
            None if is_quantity && units.converts() => match kind {
                Kind::Integer(_) if units.is_inherited => {
                    Err(Problem::InheritedUnits(units.then.to_owned(), units.now.to_owned()))
                }
                _ => carry.in_units(text, units.then, units.now),
            },
            // Only a binary file says that a `long double` is exact, and it may be from a target with a wider one.
            _ if number == Describer::new(dictionary).number(value.ty)
                && !(self.is_binary && number == Number::Float(16)) =>
            {
                Ok(text.clone())
            }
            _ => carry.exactly(text),
        }
    }

    /// Whether each old enumerator has the value that it had.
    pub(super) fn is_numbered_alike(dictionary: &Dictionary, id: EnumRef, old: &[(String, i128)]) -> bool {
        let enumeration = Enumeration { dictionary, id };
        old.iter().all(|(name, value)| enumeration.value_now(old, name) == Some(*value))
    }
}

#[derive(Clone, Copy)]
struct Enumeration<'a> {
    dictionary: &'a Dictionary,
    id: EnumRef,
}

impl<'a> Enumeration<'a> {
    fn name(self) -> String {
        self.dictionary.schema[self.id].name.clone()
    }

    fn renamed(self) -> impl Iterator<Item = (&'a str, &'a Vec<String>)> {
        let names = self.dictionary.enumerators(self.id).iter().map(|it| it.name.as_str());
        names.zip(&self.dictionary.schema[self.id].former_enumerators)
    }

    fn undescribed(self, text: &'a str) -> Result<&'a str, Problem> {
        match present_name(text, self.renamed(), |_| false) {
            now if now != text && self.renamed().any(|it| it.0 == text) => {
                Err(Problem::ReusedName(text.to_owned(), now.to_owned()))
            }
            now => Ok(now),
        }
    }

    fn value_now(self, old: &[(String, i128)], name: &'a str) -> Option<i128> {
        let name = present_name(name, self.renamed(), |now| old.iter().any(|it| it.0 == now));
        self.dictionary.enumerators(self.id).iter().find(|it| it.name == name).map(|it| it.value)
    }

    /// Any of the enumerators with this old value that is still there gives the new one.
    fn renumbered(self, old: &'a [(String, i128)], value: i128) -> Result<Option<i128>, Problem> {
        let mut names = old.iter().filter(|it| it.1 == value).map(|it| it.0.as_str()).peekable();
        let Some(&first) = names.peek() else { return Ok(None) };
        names
            .find_map(|name| self.value_now(old, name))
            .map(Some)
            .ok_or_else(|| Problem::UnknownEnumerator(self.name(), first.to_owned()))
    }

    /// A value with no name of its own can only be a set of flags.
    fn carry(self, old: &'a [(String, i128)], value: i128) -> Result<i128, Problem> {
        match self.renumbered(old, value)? {
            Some(named) => Ok(named),
            None if Pairings::is_numbered_alike(self.dictionary, self.id, old) => Ok(value),
            None => (0..128).map(|bit| 1_i128 << bit).filter(|flag| value & flag != 0).try_fold(
                0,
                |flags, flag| {
                    let now = self.renumbered(old, flag)?.filter(|now| now.count_ones() == 1);
                    Ok(flags | now.ok_or_else(|| Problem::Renumbered(value, self.name()))?)
                },
            ),
        }
    }
}
