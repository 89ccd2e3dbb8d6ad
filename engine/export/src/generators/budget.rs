//! Bounds the text and lists that a template builds. Fuel counts steps only, and one step can double a string.

use std::fmt::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use super::instrument::{SPEND, WEIGH};

const MIB: usize = 1 << 20;
/// The most that one string, list or file may take.
const LARGEST_VALUE: usize = 64 * MIB;
/// The most that a run may build, counting a value each time that it is copied.
const TOTAL: usize = 512 * MIB;
const BYTES_PER_ITEM: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Budget(Arc<AtomicUsize>);

impl Budget {
    /// Defines what instrumented templates call, and makes printing count.
    pub(super) fn install(&self, environment: &mut Environment) {
        let budget = self.clone();
        environment.add_filter(WEIGH, move |value: Value| budget.spend(weight(&value)).map(|()| value));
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
        let growing: [(&str, Value, Growth); 5] = [
            ("replace", Value::from_function(filters::replace), |it| {
                text(it, 0).matches(text(it, 1)).count().saturating_mul(text(it, 2).len())
            }),
            ("indent", Value::from_function(filters::indent), |it| {
                text(it, 0).lines().count().saturating_mul(number(it, 1))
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
