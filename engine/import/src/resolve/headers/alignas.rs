//! Reads the type in `alignas(Type)` from a header, and resolves it where it was written.

use cxxray_model::{Argument, Decl, Location, TypeId};

use super::library::Library;
use super::source::{Macro, logical_lines, split_word};
use crate::dump::{Flags, Kind, Node, NodeIndex};
use crate::resolve::Resolver;
use crate::resolve::lookup::Entity;
use crate::resolve::syntax::words;
use crate::resolve::type_strings::Site;

/// An attribute's operand is nowhere near this long.
const MAX_CALL_BYTES: usize = 4096;

impl<'a> Resolver<'a> {
    pub(super) fn aligned_like(
        &mut self,
        owner: NodeIndex,
        attribute: NodeIndex,
        library: &mut Library,
    ) -> Option<TypeId> {
        let expansion = self.unit[attribute].location?;
        let spelling = self.unit.child(attribute, Kind::Spelling).and_then(|(_, node)| node.location);
        library.unchanged(expansion.file)?;
        let ty =
            operand(library, expansion, spelling).zip(self.bindings_at(owner)).map(|(text, bindings)| {
                let site = Site { pattern: None, bindings: &bindings, ..self.site_of(owner) };
                let ty = self.type_from_text(&text, site);
                self.completed(ty)
            });
        let ty = ty.filter(|&ty| self.is_resolved(ty));
        if ty.is_none() {
            library.note(format!(
                "At {}, the type in alignas could not be worked out.",
                self.model.place(expansion)
            ));
        }
        ty
    }

    /// The template parameters in force at a declaration, innermost first, or `None` if their names are not known.
    fn bindings_at(&self, owner: NodeIndex) -> Option<Vec<(&'a str, Argument)>> {
        let unit = self.unit;
        let mut bindings = Vec::new();
        for record in unit.ancestors(owner) {
            if unit[record].kind == Kind::FunctionTemplate {
                return None;
            }
            let Some(pattern) = self.patterns.of(unit, record).filter(|_| unit[record].kind.is_record())
            else {
                continue;
            };
            // A member class defined outside its template may call the parameters by other names.
            if unit[record].kind == Kind::Record && !unit[unit[pattern].parent].has(Flags::PATTERN) {
                return None;
            }
            if let Some(&Entity::Type(Decl::Record(id))) = self.entities.get(&unit[record].id)
                && let Some(specialization) = &self.model[id].specialization
            {
                bindings.extend(self.bind(pattern, &specialization.arguments));
            }
        }
        Some(bindings)
    }

    /// A partial specialization's parameter is deduced only where it is a whole argument.
    fn bind(&self, pattern: NodeIndex, arguments: &[Argument]) -> Vec<(&'a str, Argument)> {
        let unit = self.unit;
        let is_partial = unit[pattern].kind == Kind::PartialSpecialization;
        let written: Vec<&str> = (unit.children_of_kind(pattern, |kind| kind == Kind::TemplateArgument))
            .map(|(_, argument)| &unit[argument.ty])
            .collect();
        let parameters = unit.template_parameters(if is_partial { pattern } else { unit[pattern].parent });
        let depth = unit
            .ancestors(unit[pattern].parent)
            .filter(|&outer| matches!(unit[outer].kind, Kind::ClassTemplate | Kind::PartialSpecialization));
        let depth = depth.count();
        let bind = |(index, (_, parameter)): (usize, (_, &Node))| {
            let canonical = format!("type-parameter-{depth}-{index}");
            let position =
                if is_partial { written.iter().position(|&it| it == canonical) } else { Some(index) };
            let argument =
                position.and_then(|position| arguments.get(position)).filter(|_| !parameter.has(Flags::PACK));
            (&unit[parameter.name], argument.cloned().unwrap_or(Argument::Opaque(None)))
        };
        parameters.enumerate().map(bind).collect()
    }
}

/// The text in the brackets of an `alignas`, spaced as clang would. One macro around it is seen through.
pub(super) fn operand(
    library: &mut Library,
    expansion: Location,
    spelling: Option<Location>,
) -> Option<String> {
    let written = library.unchanged(expansion.file)?;
    // In C, `alignas` is itself a macro of <stdalign.h>, which is seldom among the headers.
    let text = match spelling.filter(|at| !library.files[at.file].is_system) {
        _ if let Some(text) = aligned_to(written.from(expansion)) => text,
        Some(keyword) => {
            let source = library.unchanged(keyword.file)?;
            let text = aligned_to(source.from(keyword))?;
            let definition = source.line_at(keyword).and_then(Macro::of)?;
            substituted(text, &definition, written.from(expansion))?
        }
        None => {
            let (macros, call) = (library.macros(), written.from(expansion));
            let start = String::from_utf8_lossy(&call[..call.len().min(MAX_CALL_BYTES)]);
            let name = split_word(&start).0;
            let (body, parameters) = macros.aligning.get(name)?;
            let text = aligned_to(&body.as_bytes()[body.find("alignas")?..])?;
            substituted(
                text,
                &Macro { name, parameters: parameters.iter().map(String::as_str).collect(), body },
                call,
            )?
        }
    };
    let macros = library.macros();
    if words(&text).any(|word| macros.all.contains(word)) {
        return None;
    }
    // An array is aligned like its elements, so its bounds need no evaluating.
    let element = text
        .split_once('[')
        .filter(|(element, _)| !element.contains(['<', '(']))
        .map_or(text.as_str(), |it| it.0);
    let spaced = element.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(
        [(" <", "<"), (" >", ">"), (" :: ", "::")]
            .iter()
            .fold(spaced, |text, (loose, tight)| text.replace(loose, tight)),
    )
}

/// The operand of the `alignas` that `bytes` start with.
fn aligned_to(bytes: &[u8]) -> Option<String> {
    call_at(bytes).filter(|(keyword, _)| matches!(keyword.as_str(), "alignas" | "_Alignas")).map(|it| it.1)
}

/// An operand in the body of a macro, as it is at the use that `call` starts with.
fn substituted(text: String, definition: &Macro, call: &[u8]) -> Option<String> {
    if !words(&text).any(|word| word == "__VA_ARGS__" || definition.parameters.contains(&word)) {
        return Some(text);
    }
    let (name, argument) = call_at(call)?;
    let is_whole_operand = definition.parameters == [text.trim()]
        || definition.parameters == ["..."] && text.trim() == "__VA_ARGS__";
    (name == definition.name && is_whole_operand).then_some(argument)
}

/// The name and the bracketed text of the `name(...)` that `bytes` start with.
fn call_at(bytes: &[u8]) -> Option<(String, String)> {
    let lines = logical_lines(&String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_CALL_BYTES)]));
    let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    let (name, rest) = split_word(&text);
    let inside = rest.trim_start().strip_prefix('(')?;
    let mut depth = 1;
    let end = inside.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    })?;
    Some((name.to_owned(), inside[..end].to_owned()))
}
