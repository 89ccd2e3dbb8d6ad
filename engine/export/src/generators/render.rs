//! Runs one generator's template.

use cxxray_model::Language;
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value, context};

use super::budget::{Budget, refusal};
use super::built_in::PARTIALS;
use super::effects::{Collector, Effects};
use super::file_names::FileNames;
use super::instrument::{MAX_CHAIN, as_written, instrument};
use super::{Choice, Generator, Place, Types, view};
use crate::bundle::{Bundle, text};

const MAX_TEMPLATE_BYTES: usize = 1 << 20;
/// The steps that any run may take, and how many more for each class, member and enumerator.
const BASE_FUEL: u64 = 10_000_000;
const FUEL_PER_ITEM: u64 = 2_000;
/// In minijinja's units, where a macro's call costs about 6. It has to fit the worker's stack.
const RECURSION_LIMIT: usize = 400;
const MAIN: &str = "<generator>";

pub(super) fn run(generator: &Generator, types: &Types, bundle: &Bundle, names: &mut FileNames) -> Effects {
    let collector = Collector::new(&generator.name, std::mem::take(names));
    let source = generator.source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut environment = environment(types, &collector);
    let mut instrumented = String::new();
    let metered = (source.len() <= MAX_TEMPLATE_BYTES).then(|| instrument(&source));
    let too_long = metered.as_ref().and_then(|it| it.as_ref().err().copied());
    let outcome = accept(metered).and_then(|metered| {
        // Syntax errors are found in the template as it was written.
        environment.template_from_named_str(MAIN, &source)?;
        instrumented = metered;
        environment.add_template_owned(MAIN, instrumented.clone())?;
        let text = environment.get_template(MAIN)?.render(variables(generator, types, bundle, &collector))?;
        if text.trim().is_empty() { Ok(()) } else { collector.write(&generator.default_path(), &text) }
    });
    if let Err(error) = &outcome {
        let line = error.line().filter(|_| error.name() == Some(MAIN)).or(too_long);
        collector.report(true, line.map_or(Place::Generator, Place::Template), explain(error, &instrumented));
    }
    let mut effects;
    (effects, *names) = collector.finish();
    if outcome.is_err() {
        (effects.files, effects.insertions) = Default::default();
    }
    effects
}

fn accept(metered: Option<Result<String, usize>>) -> Result<String, Error> {
    metered.ok_or_else(|| refusal("a template can be 1 MiB long at most."))?.map_err(|_| {
        refusal(format!(
            "an expression or a list of `elif` goes on for more than {MAX_CHAIN} steps. Split it with `set`."
        ))
    })
}

fn environment(types: &Types, collector: &Collector) -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_debug(false);
    environment.set_recursion_limit(RECURSION_LIMIT);
    environment.set_fuel(Some(BASE_FUEL + FUEL_PER_ITEM * types.item_count().min(500_000) as u64));
    environment.set_loader(|name| Ok(PARTIALS.iter().find(|it| it.0 == name).map(|it| it.1.to_owned())));

    type Convert = fn(&str) -> String;
    let conversions: [(&str, Convert); 7] = [
        ("hide_macros", hide_macros),
        ("quoted", text::quoted),
        ("comment", text::comment),
        ("identifier", text::identifier),
        ("snake_case", str::to_snake_case),
        ("camel_case", str::to_lower_camel_case),
        ("pascal_case", str::to_upper_camel_case),
    ];
    for (name, convert) in conversions {
        environment.add_filter(name, move |value: &Value| {
            if value.is_undefined() || value.is_none() {
                return Err(refusal(format!("`{name}` takes text, and got {}.", value.kind())));
            }
            Ok(convert(&value.to_string()))
        });
    }
    environment.remove_global("debug");
    environment.add_filter("with_parts", view::with_parts);
    Budget::default().install(&mut environment);
    collector.install(&mut environment);
    environment
}

/// A header may define a macro that is named like an enumerator or a member.
fn hide_macros(code: &str) -> String {
    let words = text::words_in(code, |word| word.starts_with("__"));
    let hidden = words.iter().map(|word| format!("#pragma push_macro(\"{word}\")\n#undef {word}\n"));
    let restored = words.iter().map(|word| format!("#pragma pop_macro(\"{word}\")\n"));
    hidden.chain([code.to_owned()]).chain(restored).collect()
}

fn variables(generator: &Generator, types: &Types, bundle: &Bundle, collector: &Collector) -> Value {
    let model = types.model();
    for name in &generator.picked {
        if !types.records().any(|id| model[id].header.qualified_name == *name) {
            let message = format!("{name} is picked, but the export has no such class.");
            collector.report(false, Place::Generator, message);
        }
    }
    let choice = Choice::of(generator, model);
    context! {
        classes => types.classes(|id| choice.standing(id).is_some()),
        all_classes => types.classes(|_| true),
        enums => types.enums(|id| choice.has_enum(id)),
        all_enums => types.enums(|_| true),
        export_name => bundle.name,
        includes => bundle.includes,
        target => types.target(),
        is_c => model.origin().language == Language::C,
    }
}

fn explain(error: &Error, instrumented: &str) -> String {
    let culprit = error.range().filter(|_| error.name() == Some(MAIN)).and_then(|it| instrumented.get(it));
    let detail = error.detail().unwrap_or_default();
    match (error.kind(), culprit) {
        (ErrorKind::OutOfFuel, _) => {
            "the generator has taken too many steps, and was stopped. Look for a loop that repeats too often."
                .to_owned()
        }
        (ErrorKind::UndefinedError, Some(culprit)) => {
            format!("`{}` is not defined.", as_written(culprit).trim())
        }
        (ErrorKind::TemplateNotFound, _) => format!("{detail}. A generator can include only \"headers\"."),
        _ if detail == "recursion limit exceeded" => {
            "calls nest too deeply, so the generator was stopped. Look for a recursion with no end."
                .to_owned()
        }
        (ErrorKind::InvalidOperation, _) if !detail.is_empty() => detail.to_owned(),
        (kind, _) if detail.is_empty() => kind.to_string(),
        (kind, _) => format!("{kind}: {detail}"),
    }
}
