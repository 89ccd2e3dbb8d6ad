//! What can be told of the memory that a raw pointer leads to.

use cxxray_model::{Builtin, Field, Model, RecordId, Type, Usage};
use heck::ToSnakeCase;

use super::Annotations;

/// The words that make an integer's name that of a count.
const COUNT_WORDS: [&str; 10] =
    ["n", "nb", "num", "number", "count", "cnt", "size", "length", "len", "capacity"];
/// The names of pointers that a bare `size` beside them counts.
const BLOCK_WORDS: [&str; 8] = ["data", "buffer", "buf", "array", "ptr", "storage", "block", "list"];

/// How the class that holds a pointer gets the memory for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Allocator {
    /// Nothing suggests that the class frees it.
    #[default]
    Unowned,
    /// The class may free it, in a way that the dump does not show.
    Unknown,
    /// `new`.
    New,
    /// `new[]`.
    ArrayNew,
    /// `malloc` and its kin.
    Malloc,
}

impl Allocator {
    pub(super) const ANNOTATIONS: [(Self, &str); 3] =
        [(Self::New, "new"), (Self::ArrayNew, "new[]"), (Self::Malloc, "malloc")];

    fn shown_by(usage: Usage) -> Self {
        match (usage.has_new, usage.has_array_new, usage.has_malloc || usage.has_strdup || usage.has_free) {
            (true, false, false) => Self::New,
            (false, true, false) => Self::ArrayNew,
            (false, false, true) => Self::Malloc,
            (false, false, false) if !usage.may_be_released => Self::Unowned,
            _ => Self::Unknown,
        }
    }
}

/// What the dump and the annotations say of a member's raw pointers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PointerFacts {
    /// Where its memory comes from.
    pub allocator: Allocator,
    /// Why it seems to lead to an array, as a clause.
    pub array_sign: Option<String>,
    /// The integer beside it that is named like its count.
    pub count: Option<String>,
}

impl PointerFacts {
    pub(super) fn annotated(annotations: &Annotations) -> Self {
        Self { allocator: annotations.allocator().unwrap_or_default(), ..Self::default() }
    }

    pub(super) fn of(model: &Model, record: RecordId, field: &Field, annotations: &Annotations) -> Self {
        let mut unread = Usage::default();
        unread.may_be_released = model.traits(record).has_user_destructor;
        let usage = field.usage.unwrap_or(unread);
        let allocator = annotations.allocator().unwrap_or(Allocator::shown_by(usage));
        let Type::Pointer(pointee) = *model.shape(field.ty) else {
            return Self { allocator, ..Self::default() };
        };
        let is_text = *model.shape(pointee) == Type::Builtin(Builtin::Char)
            && (annotations.allocator().is_some() || (usage.has_strdup && !usage.has_malloc));
        if is_text || allocator == Allocator::New {
            return Self { allocator, ..Self::default() };
        }
        let links_to_itself = |id: RecordId| {
            let leads_back = |it: &Field| matches!(*model.shape(it.ty), Type::Pointer(to) if model.as_record(to) == Some(id));
            model.fields(id).iter().any(leads_back)
        };
        let is_linked = model.as_record(pointee).is_some_and(links_to_itself);
        let counts = |it: &&Field| is_integer(model, it) && is_count_of(&it.name, &field.name, is_linked);
        let count = model.fields(record).iter().find(counts).map(|it| it.name.clone());
        let signs = [
            (usage.has_array_new, "it is given to new[] or delete[]"),
            (usage.is_indexed, "it is indexed or stepped"),
            (usage.has_malloc, "it comes from malloc"),
        ];
        let shown = signs.into_iter().find(|sign| sign.0).map(|sign| sign.1.to_owned());
        let array_sign = shown.or_else(|| Some(format!("{} is named like its count", count.as_ref()?)));
        Self { allocator, array_sign, count }
    }
}

fn is_integer(model: &Model, field: &Field) -> bool {
    use Builtin::{Bool, Double, Float, LongDouble};
    matches!(model.shape(field.ty), Type::Builtin(it) if !matches!(it, Bool | Float | Double | LongDouble))
}

/// The words of a name, without a prefix such as `m_`.
fn words(name: &str) -> Vec<String> {
    let name = name.to_snake_case();
    name.split('_').filter(|word| !["", "m", "p", "of"].contains(word)).map(str::to_owned).collect()
}

fn singular(word: &str) -> String {
    let endings = [("children", "child"), ("indices", "index"), ("ices", "ex"), ("ies", "y"), ("xes", "x")];
    let irregular =
        endings.iter().find_map(|(plural, one)| Some(format!("{}{one}", word.strip_suffix(plural)?)));
    let is_singular = ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending));
    irregular.unwrap_or_else(|| word.strip_suffix('s').filter(|_| !is_singular).unwrap_or(word).to_owned())
}

/// The `size` beside the `head` of a linked list counts nodes, and not elements.
fn is_count_of(integer: &str, pointer: &str, is_linked: bool) -> bool {
    let (integer, pointer) = (words(integer), words(pointer).concat());
    let (counting, subject): (Vec<&str>, Vec<&str>) =
        integer.iter().map(String::as_str).partition(|word| COUNT_WORDS.contains(word));
    let is_it = |subject: &str| !subject.is_empty() && singular(subject) == singular(&pointer);
    let subject = subject.concat();
    if counting.is_empty() {
        return ["n", "num"].iter().filter_map(|prefix| subject.strip_prefix(prefix)).any(is_it);
    }
    let is_block = singular(&pointer) != pointer || BLOCK_WORDS.contains(&pointer.as_str());
    is_it(&subject) || (subject.is_empty() && is_block && !is_linked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_told_by_their_names() {
        let counts = [
            ("m_vertexCount", "m_vertices"),
            ("num_bodies", "bodies"),
            ("nitems", "items"),
            ("n_children", "children"),
            ("name_length", "name"),
            ("size_", "data_"),
            ("count", "wheels"),
        ];
        for (integer, pointer) in counts {
            assert!(is_count_of(integer, pointer, false), "{integer} {pointer}");
        }
        for (integer, pointer) in
            [("size", "head"), ("count", "owner"), ("step_count", "bodies"), ("n", "status")]
        {
            assert!(!is_count_of(integer, pointer, false), "{integer} {pointer}");
        }
        assert!(!is_count_of("size", "nodes", true));
    }
}
