//! Writes the fields of a record as source code.

use cxxray_model::{
    Access, AlignmentRequest, Attributes, Builtin, Constant, Decl, Field, Language, Model, RecordId,
    RecordKind, Type,
};

use crate::Layouts;

const INDENT: &str = "    ";
/// Unnamed types are written out in place, down to this depth.
const MAX_DEPTH: usize = 32;

/// The declarations of the fields at the positions in `order`, with access labels where they are needed.
pub(super) fn members(model: &Model, layouts: &Layouts, id: RecordId, order: &[usize]) -> String {
    let mut writer = Writer { model, layouts, text: String::new() };
    writer.fields(id, order.iter().map(|&index| &model.fields(id)[index]).collect(), 1);
    writer.text
}

/// The unnamed record or enum that a field's declaration defines.
pub(super) fn unnamed_type(model: &Model, field: &Field) -> Option<Decl> {
    let core = std::iter::successors(Some(field.ty), |&ty| model[ty].parts().next()).last()?;
    match model[core] {
        Type::Record(id) if model[id].header.name.is_empty() && model[id].typedef_name.is_none() => {
            Some(Decl::Record(id))
        }
        Type::Enum(id) if model[id].header.name.is_empty() && model[id].typedef_name.is_none() => {
            Some(Decl::Enum(id))
        }
        _ => None,
    }
}

struct Writer<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    text: String,
}

impl Writer<'_> {
    fn fields(&mut self, id: RecordId, fields: Vec<&Field>, depth: usize) {
        let model = self.model;
        let is_mixed =
            model[id].kind == RecordKind::Class || fields.iter().any(|field| field.access != Access::Public);
        let mut access = None;
        let share_type = |a: &&Field, b: &&Field| {
            unnamed_type(model, a).is_some_and(|ty| unnamed_type(model, b) == Some(ty))
        };
        for declaration in fields.chunk_by(share_type) {
            let first = declaration[0];
            if is_mixed && access.replace(first.access) != Some(first.access) {
                self.text += &format!("{}{}:\n", INDENT.repeat(depth - 1), first.access.keyword());
            }
            self.text += &(INDENT.repeat(depth) + &self.prefix(&first.attributes));
            self.text += if first.is_mutable { "mutable " } else { "" };
            match unnamed_type(model, first).filter(|_| depth < MAX_DEPTH) {
                Some(unnamed) => self.with_unnamed_type(unnamed, declaration, depth),
                None => {
                    self.text +=
                        &self.declarator(first, &first.spelling.replace("(anonymous namespace)::", ""))
                }
            }
            self.text += ";\n";
        }
    }

    fn with_unnamed_type(&mut self, unnamed: Decl, fields: &[&Field], depth: usize) {
        let model = self.model;
        let attributes = &model.header(unnamed).attributes;
        let head =
            self.prefix(attributes) + if attributes.is_packed { "__attribute__((packed)) " } else { "" };
        self.text += if model.qualifiers(fields[0].ty).is_const { "const " } else { "" };
        match unnamed {
            Decl::Record(id) => {
                self.text += &format!("{} {head}{{\n", model[id].kind.keyword());
                self.fields(id, model.fields(id).iter().collect(), depth + 1);
                self.text += &(INDENT.repeat(depth) + "}");
            }
            Decl::Enum(id) => {
                let fixed =
                    model[id].fixed_type.map(|ty| format!(": {} ", model.type_name(ty))).unwrap_or_default();
                let values: Vec<String> =
                    model[id].enumerators.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
                self.text += &format!("enum {head}{fixed}{{ {} }}", values.join(", "));
            }
            Decl::Alias(_) => {}
        }
        // What follows the type's name, which ends in a column number and a bracket.
        let rest = |field: &Field| {
            let spelling = &field.spelling;
            let mut ends = spelling
                .match_indices(')')
                .filter(|&(at, _)| spelling[..at].ends_with(|it: char| it.is_ascii_digit()));
            self.declarator(field, ends.next_back().map_or("", |(at, _)| &spelling[at + 1..]))
        };
        let declarators: Vec<String> = fields.iter().map(|field| rest(field).trim().to_owned()).collect();
        self.text += format!(" {}", declarators.join(", ")).trim_end();
    }

    fn prefix(&self, attributes: &Attributes) -> String {
        let keyword = if self.model.origin().language == Language::C { "_Alignas" } else { "alignas" };
        let alignment = |request: &AlignmentRequest| match *request {
            AlignmentRequest::Bytes(bytes) => format!("{keyword}({bytes}) "),
            AlignmentRequest::Largest => format!("{keyword}({}) ", self.layouts.target().largest_align),
            AlignmentRequest::OfType(ty) => format!("{keyword}({}) ", self.model.type_name(ty)),
            AlignmentRequest::OfUnsaidType(_) => format!("{keyword}(/* as before */) "),
        };
        let overlap = attributes.has_no_unique_address.then(|| "[[no_unique_address]] ".to_owned());
        overlap.into_iter().chain(attributes.alignments.iter().map(alignment)).collect()
    }

    fn declarator(&self, field: &Field, spelling: &str) -> String {
        let (before, after) = spelling.split_at(name_position(spelling));
        let space = if before.ends_with(['*', '&', ' ']) || field.name.is_empty() { "" } else { " " };
        let width = field.bit_width.map(|width| format!(" : {width}")).unwrap_or_default();
        let packed = if field.attributes.is_packed { " __attribute__((packed))" } else { "" };
        let initializer =
            field.initializer.as_ref().map(|value| self.initializer(field, value)).unwrap_or_default();
        format!("{before}{space}{}{after}{width}{packed}{initializer}", field.name)
    }

    /// The dump has an initializer's value and not its text, so only the plainest are written.
    fn initializer(&self, field: &Field, value: &Constant) -> String {
        match (value, self.model.shape(field.ty)) {
            (Constant::Integer(value), Type::Builtin(Builtin::Bool)) => format!(" = {}", *value != 0),
            (Constant::Integer(value), Type::Builtin(_)) if i32::try_from(*value).is_ok() => {
                format!(" = {value}")
            }
            (&Constant::Float(value), Type::Builtin(Builtin::Float)) if value.is_finite() => {
                format!(" = {:?}f", value as f32)
            }
            (Constant::Float(value), Type::Builtin(_)) if value.is_finite() => format!(" = {value:?}"),
            (Constant::Null, _) => " = nullptr".to_owned(),
            (Constant::Default, _) => "{}".to_owned(),
            _ => " /* keep its initializer */".to_owned(),
        }
    }
}

/// Where the name goes in a type such as `int (*)[4]`: at the first bracket that does not group a pointer.
fn name_position(spelling: &str) -> usize {
    let mut depth = 0_usize;
    for (position, character) in spelling.char_indices() {
        let (before, rest) = spelling.split_at(position);
        let is_operand =
            || before.ends_with(|it: char| it.is_alphanumeric() || it == '_') || before.ends_with("typeof ");
        let opens_group = || {
            rest[1..]
                .trim_start_matches(|it: char| it.is_alphanumeric() || "_:".contains(it))
                .starts_with(['*', '&'])
        };
        match character {
            '<' => depth += 1,
            '(' if depth > 0 || is_operand() => depth += 1,
            '(' if opens_group() => {}
            '>' | ')' if depth > 0 => depth -= 1,
            '(' | ')' | '[' if depth == 0 => return position,
            _ => {}
        }
    }
    spelling.len()
}
