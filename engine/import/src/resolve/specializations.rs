//! Template arguments: those that specializations have, and finding the specialization that a name gives.
//!
//! The true specialization is always in the dump. So a comparison may say "perhaps", and one
//! candidate left is the answer.

use cxxray_model::{Argument, Constant, RecordId, TemplateId, Type, TypeId, UnresolvedCause};

use super::Resolver;
use super::lookup::{Entity, Region, Viewpoint, Wanted};
use super::names::Meaning;
use super::syntax::{self, ArgumentForm, ArgumentSyntax, Expression, Syntax};
use super::type_strings::{Reading, Site};
use crate::dump::{Flags, Kind, Node, NodeIndex};

const UNKNOWN: Argument = Argument::Opaque(None);

impl<'a> Resolver<'a> {
    /// Reads the arguments of every specialization.
    pub(super) fn resolve_specializations(&mut self) {
        let specializations = self.specializations();
        for &(id, template) in &specializations {
            let arguments = self.dumped_arguments(self.records[id].source.node);
            if let Some(&Argument::Type(first)) = arguments.first() {
                self.by_first_argument.entry((template, first)).or_default().push(id);
            }
            self.set_arguments(id, arguments);
        }
        // This can look up other specializations, so it waits until all have arguments.
        for (id, template) in specializations {
            let mut arguments = self.arguments_of(id).to_vec();
            if arguments.iter().any(|argument| !matches!(argument, Argument::Type(_))) {
                self.complete_arguments(id, template, &mut arguments);
                self.set_arguments(id, arguments);
            }
        }
    }

    /// Notes for each specialization which trailing arguments are the defaults.
    pub(super) fn drop_default_arguments(&mut self) {
        for (id, template) in self.specializations() {
            let arguments = self.arguments_of(id).to_vec();
            let mut count = arguments.len().min(self.records[id].printed_arguments.unwrap_or(usize::MAX));
            while let Some(last) = count.checked_sub(1)
                && let Some(default) = self.default_argument(template, &arguments[..last])
                && self.agree(&default, &arguments[last]) == Some(true)
            {
                count = last;
            }
            if let Some(specialization) = &mut self.model.records[id].specialization {
                specialization.significant = count;
            }
        }
    }

    fn specializations(&self) -> Vec<(RecordId, TemplateId)> {
        self.model
            .records()
            .filter_map(|(id, record)| Some((id, record.specialization.as_ref()?.template)))
            .collect()
    }

    fn arguments_of(&self, id: RecordId) -> &[Argument] {
        self.model[id].specialization.as_ref().map_or(&[], |specialization| &specialization.arguments)
    }

    fn set_arguments(&mut self, id: RecordId, arguments: Vec<Argument>) {
        if let Some(specialization) = &mut self.model.records[id].specialization {
            specialization.significant = arguments.len();
            specialization.arguments = arguments;
        }
    }

    fn dumped_arguments(&self, specialization: NodeIndex) -> Vec<Argument> {
        let unit = self.unit;
        let arguments = |parent| unit.children_of_kind(parent, |kind| kind == Kind::TemplateArgument);
        let flattened = arguments(specialization).flat_map(|(index, node)| {
            arguments(index).chain((!node.has(Flags::PACK)).then_some((index, node)))
        });
        let argument = |(index, node): (NodeIndex, &Node)| match unit[node.value].parse() {
            _ if node.has(Flags::NULL_POINTER) => Argument::Null,
            Ok(value) => Argument::Integer { value, ty: None },
            Err(_) => self.argument_type(index).map_or(UNKNOWN, Argument::Type),
        };
        flattened.map(argument).collect()
    }

    /// Gives integers the types of their parameters, and takes what the dump omits from the specialization's spelling.
    fn complete_arguments(&mut self, id: RecordId, template: TemplateId, arguments: &mut [Argument]) {
        let spelled = if arguments.contains(&UNKNOWN) { self.spelled_arguments(id) } else { None };
        for position in 0..arguments.len() {
            arguments[position] = match arguments[position] {
                Argument::Integer { value, .. } => {
                    let ty = self.parameter_type(template, &arguments[..position]);
                    Argument::Integer {
                        value: ty.and_then(|ty| self.wrapped(value, ty)).unwrap_or(value),
                        ty,
                    }
                }
                UNKNOWN if let Some(written) = spelled.as_ref().and_then(|spelled| spelled.get(position)) => {
                    let site = self.site_of(self.records[id].source.node).read_as(Reading::Canonical);
                    match self.argument(written, site) {
                        template @ Argument::Template(_) => template,
                        _ => Argument::Opaque(Some(written.text.to_owned())),
                    }
                }
                _ => continue,
            };
        }
    }

    /// The arguments in clang's own spelling of a specialization, from type nodes or a copy constructor.
    fn spelled_arguments(&self, id: RecordId) -> Option<Vec<ArgumentSyntax<'a>>> {
        let unit = self.unit;
        if let Some(Syntax::Named(name)) = syntax::parse(&unit[self.records[id].spelling]) {
            return name.last.arguments;
        }
        let constructors =
            unit.children_of_kind(self.records[id].source.node, |kind| kind == Kind::Constructor);
        constructors.filter(|(_, constructor)| constructor.has(Flags::IMPLICIT)).find_map(
            |(_, constructor)| {
                let copied = unit[constructor.ty].strip_prefix("void (const ")?.rsplit_once(" &)")?.0;
                let Syntax::Named(name) = syntax::parse(copied)? else { return None };
                name.last
                    .arguments
                    .filter(|_| name.last.head == syntax::Head::Identifier(&self.model[id].header.name))
            },
        )
    }

    fn parameters(&self, declaration: NodeIndex) -> impl Iterator<Item = NodeIndex> + use<'a> {
        self.unit.template_parameters(declaration).map(|(index, _)| index)
    }

    /// Reads a type string that stands in a template's declaration, given the arguments so far.
    fn type_in_template(
        &mut self,
        text: &str,
        declaration: NodeIndex,
        region: Region,
        arguments: &[Argument],
    ) -> TypeId {
        let unit = self.unit;
        let bind = |(parameter, argument): (NodeIndex, &Argument)| {
            (
                &unit[unit[parameter].name],
                if unit[parameter].has(Flags::PACK) { UNKNOWN } else { argument.clone() },
            )
        };
        let given = arguments.iter().chain(std::iter::repeat(&UNKNOWN));
        let bindings: Vec<_> = self.parameters(declaration).zip(given).map(bind).collect();
        // A member template of an instantiation is dumped before the namespace members that it can see.
        let viewpoint = match region {
            Region::Record(_) => self.site_of(declaration).viewpoint,
            _ => Viewpoint { user: declaration, written_at: declaration },
        };
        let site = Site {
            reading: Reading::Written,
            user: declaration,
            region,
            viewpoint,
            pattern: None,
            bindings: &bindings,
        };
        let ty = self.type_from_text(text, site);
        self.model.canonical(ty)
    }

    /// The type of the value parameter that follows `earlier`.
    fn parameter_type(&mut self, template: TemplateId, earlier: &[Argument]) -> Option<TypeId> {
        let declaration = *self.templates[template].declarations.first()?;
        let parameter = &self.unit[self.parameters(declaration).take(earlier.len() + 1).last()?];
        let ty = match self.entities.get(&parameter.target) {
            Some(&Entity::Type(alias)) => self.model.header(alias).ty,
            _ => self.type_in_template(
                &self.unit[parameter.ty],
                declaration,
                self.templates[template].region,
                earlier,
            ),
        };
        self.is_resolved(ty).then(|| self.model.unqualified(ty))
    }

    /// The default of the parameter that follows `earlier`, if it has one.
    fn default_argument(&mut self, template: TemplateId, earlier: &[Argument]) -> Option<Argument> {
        let unit = self.unit;
        let (declaration, default) =
            self.templates[template].declarations.iter().find_map(|&declaration| {
                let parameter = self.parameters(declaration).nth(earlier.len())?;
                Some((declaration, unit.child(parameter, Kind::TemplateArgument)?.0))
            })?;
        if !unit[default].ty.is_empty() {
            let region = self.templates[template].region;
            return Some(Argument::Type(self.type_in_template(
                &unit[unit[default].ty],
                declaration,
                region,
                earlier,
            )));
        }
        let values =
            self.parameters(declaration).zip(earlier).filter_map(|(parameter, argument)| match *argument {
                Argument::Integer { value, .. } => Some((unit[parameter].id, value)),
                _ => None,
            });
        match self.initializer(default, &values.collect::<Vec<_>>()) {
            Some(Constant::Integer(value)) => Some(Argument::Integer { value, ty: None }),
            _ => Some(UNKNOWN),
        }
    }

    fn with_defaults(&mut self, template: TemplateId, given: &[Argument]) -> Vec<Argument> {
        let mut arguments = given.to_vec();
        while let Some(default) = self.default_argument(template, &arguments) {
            arguments.push(default);
        }
        arguments
    }

    pub(super) fn arguments(&mut self, written: &[ArgumentSyntax], site: Site) -> Vec<Argument> {
        written
            .iter()
            .map(|argument| self.within_budget(|this| this.argument(argument, site)).unwrap_or(UNKNOWN))
            .collect()
    }

    fn argument(&mut self, written: &ArgumentSyntax, site: Site) -> Argument {
        let ty = match &written.form {
            ArgumentForm::Value(Expression::Null) => return Argument::Null,
            ArgumentForm::Value(expression) => {
                return integer_argument(self.evaluate_written(expression, site));
            }
            ArgumentForm::Type(Syntax::Named(name)) => {
                let meanings = self.meanings(name, Wanted::Anything, site);
                match meanings.as_slice() {
                    [Meaning::Template(template)] => return Argument::Template(*template),
                    [Meaning::Bound(argument)] => return argument.clone(),
                    [meaning @ Meaning::Value(_)] => return integer_argument(self.value_of(meaning)),
                    all if all.iter().all(|it| matches!(it, Meaning::Type(_))) => {
                        self.type_from_meanings(name, meanings)
                    }
                    _ => return UNKNOWN,
                }
            }
            ArgumentForm::Type(syntax) => self.type_from_syntax(syntax, site),
        };
        Argument::Type(self.model.canonical(ty))
    }

    /// The types that `template<given>` may be.
    pub(super) fn instances(
        &mut self,
        template: TemplateId,
        given: &[Argument],
        written: &[ArgumentSyntax],
    ) -> Vec<TypeId> {
        let unit = self.unit;
        let declaration = self.templates[template].declarations[0];
        if unit[declaration].kind == Kind::AliasTemplate
            && let Some((_, alias)) = unit.child(declaration, Kind::Typedef)
        {
            let arguments = self.with_defaults(template, given);
            return vec![self.type_in_template(
                &unit[alias.ty],
                declaration,
                self.templates[template].region,
                &arguments,
            )];
        }
        let mut candidates = self.candidates(template, given);
        if candidates.iter().skip(1).any(|&id| self.arguments_of(id).len() > given.len()) {
            let all = self.with_defaults(template, given);
            candidates.retain(|&id| self.starts_like(id, &all));
        }
        if candidates.len() > 1 {
            let mut spelled_so = candidates.clone();
            spelled_so.retain(|&id| self.is_spelled(id, written));
            if !spelled_so.is_empty() {
                candidates = spelled_so;
            }
        }
        if let [only] = candidates[..] {
            self.learn_arguments(only, given);
        }
        candidates.into_iter().map(|id| self.model[id].header.ty).collect()
    }

    fn is_spelled(&mut self, id: RecordId, written: &[ArgumentSyntax]) -> bool {
        if !self.argument_texts.contains_key(&id) {
            let texts = self.spelled_arguments(id).map(|all| all.iter().map(|it| it.text).collect());
            self.argument_texts.insert(id, texts);
        }
        self.argument_texts[&id].as_ref().is_some_and(|own| own.iter().eq(written.iter().map(|it| &it.text)))
    }

    fn candidates(&self, template: TemplateId, given: &[Argument]) -> Vec<RecordId> {
        let source = &self.templates[template];
        let parameters = || self.parameters(source.declarations[0]);
        let fixed = parameters().filter(|&parameter| !self.unit[parameter].has(Flags::PACK)).count();
        let fits = |&id: &RecordId| {
            self.arguments_of(id).len() == given.len().max(fixed) && self.starts_like(id, given)
        };
        let likely = match given.first() {
            Some(&Argument::Type(first)) => {
                self.by_first_argument.get(&(template, first)).filter(|_| self.is_resolved(first))
            }
            _ => None,
        };
        likely.unwrap_or(&source.specializations).iter().copied().filter(fits).collect()
    }

    fn starts_like(&self, id: RecordId, given: &[Argument]) -> bool {
        given
            .iter()
            .zip(self.arguments_of(id))
            .all(|(given, actual)| self.agree(given, actual) != Some(false))
    }

    /// A use of a specialization can name a template that the specialization's own node leaves out.
    fn learn_arguments(&mut self, id: RecordId, given: &[Argument]) {
        let known = self.model.records[id].specialization.iter_mut().flat_map(|it| &mut it.arguments);
        for (known, given) in known.zip(given) {
            if *known == UNKNOWN && matches!(given, Argument::Template(_)) {
                known.clone_from(given);
            }
        }
    }

    /// Whether two arguments are the same, or `None` if that cannot be told.
    fn agree(&self, given: &Argument, actual: &Argument) -> Option<bool> {
        match (given, actual) {
            (&Argument::Type(given), &Argument::Type(actual)) => match self.model[given] {
                Type::Unresolved(ref it) if let UnresolvedCause::Ambiguous(ref candidates) = it.cause => {
                    (!candidates.contains(&actual) && self.is_resolved(actual)).then_some(false)
                }
                _ => (self.is_resolved(given) && self.is_resolved(actual)).then_some(given == actual),
            },
            (&Argument::Integer { value: given, .. }, &Argument::Integer { value: actual, ty }) => {
                match ty.and_then(|ty| self.wrapped(given, ty)) {
                    Some(given) => Some(given == actual),
                    None if given == actual => None,
                    None if actual >= 0 => Some(false),
                    // The dump extends the sign of a value whose width we do not know.
                    None => {
                        [1, 8, 16, 32, 64].iter().all(|bits| given != actual + (1 << bits)).then_some(false)
                    }
                }
            }
            (Argument::Template(_), Argument::Template(_)) | (Argument::Null, Argument::Null) => {
                Some(given == actual)
            }
            (Argument::Integer { .. } | Argument::Null | Argument::Template(_), Argument::Type(_)) => {
                Some(false)
            }
            _ => None,
        }
    }
}

fn integer_argument(value: Option<i128>) -> Argument {
    value.map_or(UNKNOWN, |value| Argument::Integer { value, ty: None })
}
