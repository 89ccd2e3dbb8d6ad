//! Bounds the text and lists that a template builds. Fuel counts steps only, and one step can double a string.

use std::fmt::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use super::instrument::{INSPECT, SPEND, STORE, WEIGH};

const MIB: usize = 1 << 20;
/// The most that one string, list or file may take.
const LARGEST_VALUE: usize = 64 * MIB;
/// The most that a run may build, counting a value each time that it is copied.
const TOTAL: usize = 512 * MIB;
const BYTES_PER_ITEM: usize = 8;
const MAX_NESTING: usize = 32;
const MAX_WIDTH: u16 = 60_000;

#[derive(Clone, Default)]
pub(super) struct Budget(Arc<AtomicUsize>);

impl Budget {
    /// Defines what instrumented templates call, and makes printing count.
    pub(super) fn install(&self, environment: &mut Environment) {
        let budget = self.clone();
        environment.add_filter(WEIGH, move |value: Value| {
            budget.spend(weight(&value))?;
            budget.inspect(value, false)
        });
        for name in [INSPECT, STORE] {
            let budget = self.clone();
            environment.add_filter(name, move |value: Value| budget.inspect(value, name == STORE));
        }
        // A chain of maps would keep each of them, out of sight.
        let chain = Value::from_function(filters::chain);
        environment.add_filter("chain", move |state: &State, arguments: Rest<Value>| {
            let chained = chain.call(state, &arguments)?;
            let entries = chained
                .as_object()
                .filter(|_| chained.kind() == ValueKind::Map)
                .and_then(|it| it.try_iter_pairs());
            Ok::<_, Error>(entries.map_or(chained.clone(), Value::from_iter))
        });
        let budget = self.clone();
        environment.add_function(SPEND, move |bytes: usize| budget.spend(bytes));
        let budget = self.clone();
        environment.set_formatter(move |output, _, value| {
            let text = printed(value)?;
            budget.spend(text.len())?;
            Ok(output.write_str(&text)?)
        });

        // These can return far more than they take, so their result is paid for before it is made.
        type Growth = fn(&[Value]) -> usize;
        let growing: [(&str, Value, Growth); 6] = [
            ("format", Value::from_function(filters::format), |it| format_growth(text(it, 0), it.get(1))),
            ("replace", Value::from_function(filters::replace), |it| {
                text(it, 0).matches(text(it, 1)).count().saturating_mul(text(it, 2).len())
            }),
            ("indent", Value::from_function(filters::indent), |it| {
                text(it, 0).lines().count().saturating_mul(number(it, 1).max(width(it)))
            }),
            ("join", Value::from_function(filters::join), |it| {
                let items = it.first().and_then(|list| list.try_iter().ok()).into_iter().flatten();
                items.fold(0, |sum: usize, item| sum.saturating_add(weight(&item) + text(it, 1).len()))
            }),
            ("batch", Value::from_function(filters::batch), |it| {
                number(it, 1).saturating_mul(BYTES_PER_ITEM)
            }),
            ("slice", Value::from_function(filters::slice), |it| {
                number(it, 1).saturating_mul(BYTES_PER_ITEM)
            }),
        ];
        for (name, filter, growth) in growing {
            let budget = self.clone();
            environment.add_filter(name, move |state: &State, arguments: Rest<Value>| {
                budget.spend(growth(&arguments))?;
                filter.call(state, &arguments)
            });
        }
    }

    /// Refuses a value that would take too much to print or to free. A lazy list, which may hide any number of others,
    /// becomes a plain one.
    fn inspect(&self, value: Value, is_stored: bool) -> Result<Value, Error> {
        if value.as_object().is_none() {
            return Ok(value);
        }
        let mut walk = Walk { is_stored, bytes: 0, items: 0 };
        walk.visit(&value, 0)?;
        self.spend(walk.items)?;
        Ok(if value.kind() == ValueKind::Iterable { value.try_iter()?.collect() } else { value })
    }

    pub(super) fn spend(&self, bytes: usize) -> Result<(), Error> {
        check_size(bytes)?;
        if self.0.fetch_add(bytes, Ordering::Relaxed) + bytes > TOTAL {
            return Err(refusal(format!(
                "the generator has built over {} MiB of text and lists, and was stopped. Look for a loop \
                 that repeats too often.",
                TOTAL / MIB
            )));
        }
        Ok(())
    }
}

/// Measures a value with all that it holds. What it holds twice counts twice, as it would be printed.
struct Walk {
    /// Whether it goes into a namespace, which is the only way for a value to come to hold itself.
    is_stored: bool,
    bytes: usize,
    items: usize,
}

impl Walk {
    fn visit(&mut self, value: &Value, depth: usize) -> Result<(), Error> {
        self.items += 1;
        self.bytes += value.as_str().map_or(BYTES_PER_ITEM, str::len);
        check_size(self.bytes)?;
        let Some(object) = value.as_object().filter(|_| value.kind() != ValueKind::Plain) else {
            return Ok(());
        };
        if depth == MAX_NESTING {
            return Err(refusal(format!(
                "lists or maps are nested more than {MAX_NESTING} deep, so the generator was stopped."
            )));
        }
        match object.type_name().rsplit("::").next() {
            Some("Namespace") if self.is_stored => Err(refusal(
                "a namespace cannot be stored in a namespace. Store a map such as {\"count\": 1}.",
            )),
            // What is stored in a namespace has been inspected.
            Some("Namespace" | "Loop") if depth == 0 => Ok(()),
            _ if value.kind() == ValueKind::Map => {
                object.try_iter_pairs().into_iter().flatten().try_for_each(|(key, item)| {
                    self.visit(&key, depth + 1).and_then(|()| self.visit(&item, depth + 1))
                })
            }
            _ => object.try_iter().into_iter().flatten().try_for_each(|item| self.visit(&item, depth + 1)),
        }
    }
}

/// The room that a format's widths and precisions ask for, and its named values, which it may repeat.
fn format_growth(format: &str, named: Option<&Value>) -> usize {
    let growth = |specifier: &str| {
        let (key, rest) =
            specifier.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or(("", specifier));
        let digits =
            rest.split(char::is_alphabetic).next().unwrap_or_default().split(|it: char| !it.is_ascii_digit());
        // Rust cannot format much wider.
        let numbers = digits
            .filter(|it| !it.is_empty())
            .map(|it| it.parse::<u16>().ok().filter(|&it| it < MAX_WIDTH).map_or(TOTAL, usize::from));
        let value = named.filter(|_| !key.is_empty()).and_then(|it| it.get_attr(key).ok());
        numbers.chain(value.map(|it| it.to_string().len())).fold(0, usize::saturating_add)
    };
    let mut total: usize = 0;
    for specifier in format.split("%%").flat_map(|piece| piece.split('%').skip(1)) {
        total = total.saturating_add(growth(specifier));
        if total > LARGEST_VALUE {
            break;
        }
    }
    total
}

fn width(arguments: &[Value]) -> usize {
    arguments.last().and_then(|options| options.get_attr("width").ok()?.as_usize()).unwrap_or(0)
}

pub(super) fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes > LARGEST_VALUE {
        return Err(refusal(format!(
            "a text or list has grown past {} MiB, so the generator was stopped.",
            LARGEST_VALUE / MIB
        )));
    }
    Ok(())
}

/// An error that is reported at the template's line.
pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message.into())
}

fn weight(value: &Value) -> usize {
    let items = || value.len().unwrap_or(0).saturating_mul(BYTES_PER_ITEM).min(TOTAL);
    value.as_str().map_or_else(items, str::len)
}

fn text(arguments: &[Value], index: usize) -> &str {
    arguments.get(index).and_then(Value::as_str).unwrap_or_default()
}

fn number(arguments: &[Value], index: usize) -> usize {
    arguments.get(index).and_then(Value::as_usize).unwrap_or(0)
}

/// A value as C++ would have it. `none` in generated code is always a mistake.
fn printed(value: &Value) -> Result<String, Error> {
    struct Bounded(String);

    impl Write for Bounded {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            check_size(self.0.len()).map_err(|_| fmt::Error)
        }
    }

    match value.kind() {
        ValueKind::None => Err(refusal("this is none, which cannot be printed. Test for it with `is none`.")),
        ValueKind::Bool => Ok(value.is_true().to_string()),
        _ => {
            let mut text = Bounded(String::new());
            // If that fails, the text is too long, which the caller reports.
            let _ = write!(text, "{value}");
            Ok(text.0)
        }
    }
}
