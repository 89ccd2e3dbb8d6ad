//! The page as `cxxray open` serves it: with one input, which it follows as the headers change.
//!
//! The first line of `input.status` is the input's version, empty while there is none, and the rest is
//! the error of the latest compile. `input.cxxray` is the input, and `input/VERSION/` has its dumps and headers.
//! `run/N` is the first write of the followed file from number N on, after a line with its number and time.

use cxxray_protocol::run::AddWrite;
use cxxray_wire::Sources;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::database::{self, Transaction};
use super::intake::{fetch, source_of};
use super::{Entry, Notice, Workspace};
use crate::engine::site_address;
use crate::route::{Route, Tab};

const INPUT: &str = "input.cxxray";
const MILLISECONDS_BETWEEN_WRITES: u32 = 100;
const UNREADABLE: &str = "cxxray open could not read the file that it follows";
const MILLISECONDS_BETWEEN_POLLS: u32 = 1000;
const FAILED: &str = "cxxray open could not read its input";
const GONE: &str = "cxxray open has stopped";
const WAITING: &str = "Waiting for cxxray open to read its input";

/// The name of the input, if the page has one.
pub(super) fn input_name() -> Option<String> {
    parameter("input")
}

/// The name of the file that a program writes, if the page follows one.
pub(crate) fn followed_name() -> Option<String> {
    parameter("follow")
}

fn parameter(wanted: &str) -> Option<String> {
    let query = location().search().ok()?;
    let mut pairs = form_urlencoded::parse(query.trim_start_matches('?').as_bytes());
    pairs.find(|(name, _)| name == wanted).map(|(_, value)| value.into_owned())
}

/// Gives the project a store of its own. It takes over the work on an input of its name that belongs to no project.
pub(super) async fn choose_database(name: &str) {
    let Some(project) = fetch_text("input.project").await else { return };
    database::choose_project(&project);
    let taking_over = async {
        if !Transaction::start().await?.names().await?.is_empty() {
            return Ok(());
        }
        let common = Transaction::start_in_common().await?;
        let Some(record) = common.records().await?.into_iter().find(|it| it.name == name) else {
            return Ok(());
        };
        let model = common.model(name).await?.unwrap_or_default();
        let own = Transaction::start().await?;
        own.put(&record).and_then(|()| own.put_model(name, &model, &Default::default()))?;
        own.commit().await?;
        let common = Transaction::start_in_common().await?;
        common.delete(name)?;
        common.commit().await
    };
    // A store that refuses is reported when there is something to put in it.
    let _: Result<(), JsValue> = taking_over.await;
}

impl Entry {
    /// Whether it is the input of `cxxray open`, under whatever name.
    pub(super) fn is_served(&self) -> bool {
        matches!(self.fingerprint.split(' ').collect::<Vec<_>>()[..], [INPUT, _, "0"])
    }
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
                    self.notify(Notice { is_output: true, ..Notice::error(FAILED, error.trim()) });
                } else if version.is_empty() {
                    self.notify(Notice::news(WAITING, ""));
                }
            }
            if !version.is_empty()
                && version != loaded
                && let Ok(input) = fetch(INPUT).await
            {
                let (dumps, served) =
                    (vec![source_of(&input, INPUT)], Some(site_address(&format!("input/{version}/"))));
                self.take_input(&name, Sources { dumps, served, ..Sources::default() }, loaded.is_empty())
                    .await;
                version.clone_into(&mut loaded);
            }
            last_status = status;
            TimeoutFuture::new(MILLISECONDS_BETWEEN_POLLS).await;
        }
    }

    async fn take_input(self, name: &str, sources: Sources, is_first: bool) {
        let followers = self.followers();
        for entry in &followers {
            self.read_again(entry, sources.clone()).await;
        }
        if followers.is_empty()
            && let Err(message) = self.open(name, sources).await
        {
            return self.report(&format!("Could not open {name}"), message);
        }
        if !is_first {
            return;
        }
        if let Some(first) =
            self.followers().first().filter(|_| self.shown().is_none_or(|it| !it.is_served()))
        {
            self.show(&first.name, None);
        }
        if followed_name().is_some() {
            let route = self.router.get_untracked();
            if route == (Route { dump: route.dump.clone(), ..Route::default() }) {
                self.router.replace(Route { tab: Tab::Run, ..route });
            }
            spawn_local(self.follow_program());
        }
    }

    fn followers(self) -> Vec<Entry> {
        self.entries.read_untracked().iter().filter(|entry| entry.is_served()).cloned().collect()
    }

    async fn follow_program(self) {
        let (mut next, mut last_problem) = (0_u64, String::new());
        loop {
            let answer = match fetch(&format!("run/{next}")).await {
                Ok(blob) => gloo::file::futures::read_as_bytes(&blob.into()).await.unwrap_or_default(),
                Err(_) => {
                    TimeoutFuture::new(MILLISECONDS_BETWEEN_POLLS).await;
                    continue;
                }
            };
            let (line, rest) =
                answer.split_at(answer.iter().position(|&byte| byte == b'\n').map_or(0, |at| at + 1));
            let numbers: Vec<u64> =
                String::from_utf8_lossy(line).split_whitespace().flat_map(str::parse).collect();
            if let [number, time] = numbers[..] {
                for entry in self.followers() {
                    _ = self.engine.ask(entry.id, AddWrite { time, bytes: rest.to_vec() }).await;
                }
                self.written.notify();
                next = number + 1;
                continue;
            }
            let problem = String::from_utf8_lossy(rest).into_owned();
            if problem != last_problem {
                if problem.is_empty() {
                    self.withdraw(UNREADABLE)
                } else {
                    self.report(UNREADABLE, &problem)
                }
                last_problem = problem;
            }
            TimeoutFuture::new(MILLISECONDS_BETWEEN_WRITES).await;
        }
    }
}

async fn fetch_text(url: &str) -> Option<String> {
    fetch(url).await.ok()?.text().await.ok()?.as_string()
}
