//! The page as `cxxray open` serves it: with one input, which it follows as the headers change.
//!
//! The first line of `input.status` is the input's version, empty while there is none, and the rest is
//! the error of the latest compile. `input.cxxray` is the input.

use cxxray_wire::Sources;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

use super::intake::{fetch, source_of};
use super::{Notice, Workspace};

const MILLISECONDS_BETWEEN_POLLS: u32 = 1000;
const FAILED: &str = "cxxray open could not read its input";
const GONE: &str = "cxxray open has stopped";
const WAITING: &str = "Waiting for cxxray open to read its input";

/// The name of the input, if the page has one.
pub(super) fn input_name() -> Option<String> {
    let query = location().search().ok()?;
    let mut pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
    pairs.find(|(name, _)| name == "input").map(|(_, value)| value.into_owned())
}

impl Workspace {
    pub(super) async fn follow_server(self, name: String) {
        let (mut last_status, mut loaded) = (Some("\n\n".to_owned()), String::new());
        loop {
            let status = fetch_text("input.status").await;
            let (version, error) =
                status.as_deref().map_or(("", ""), |it| it.split_once('\n').unwrap_or((it, "")));
            // Only a change is announced, so that a notice can be dismissed.
            if status != last_status {
                [FAILED, GONE, WAITING].into_iter().for_each(|title| self.withdraw(title));
                if status.is_none() {
                    self.notify(Notice::news(
                        GONE,
                        "The page still works, but no longer follows your headers.",
                    ));
                } else if !error.trim().is_empty() {
                    self.notify(Notice::error(FAILED, error.trim()));
                } else if version.is_empty() {
                    self.notify(Notice::news(WAITING, ""));
                }
            }
            if !version.is_empty()
                && version != loaded
                && let Ok(input) = fetch("input.cxxray").await
            {
                let sources =
                    Sources { dumps: vec![source_of(&input, "input.cxxray")], ..Sources::default() };
                self.take_input(&name, sources, loaded.is_empty()).await;
                version.clone_into(&mut loaded);
            }
            last_status = status;
            TimeoutFuture::new(MILLISECONDS_BETWEEN_POLLS).await;
        }
    }

    async fn take_input(self, name: &str, sources: Sources, is_first: bool) {
        match self.entry_where(|entry| entry.name == name) {
            Some(entry) => _ = self.read_again(&entry, sources).await,
            None => {
                if let Err(message) = self.open(name, sources).await {
                    return self.report(&format!("Could not open {name}"), message);
                }
            }
        }
        if is_first {
            self.show(name, None);
        }
    }
}

async fn fetch_text(url: &str) -> Option<String> {
    fetch(url).await.ok()?.text().await.ok()?.as_string()
}
