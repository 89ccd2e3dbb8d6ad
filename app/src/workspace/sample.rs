//! The dump that comes with the site.

use cxxray_wire::{Call, Sources, ToWorker};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Workspace;
use super::intake::{fetch, source_of};

pub(crate) const SAMPLE_NAME: &str = "rover.json";
const SAMPLE_TYPE: &str = "sim::Rover";

impl Workspace {
    pub(crate) fn open_sample(self) {
        self.notices.write().clear();
        spawn_local(async move {
            match fetch_sample().await {
                Some(sources) => self.open_dumps(sources, Some(SAMPLE_TYPE)).await,
                None => {
                    self.report("Could not fetch the sample", "Check the connection to this site.".to_owned())
                }
            }
        });
    }

    /// Has an idle engine read the sample and forget it, so that the browser compiles the reader before a dump is dropped.
    pub(super) async fn warm_up(self) {
        let Some(sources) = fetch_sample().await else { return };
        let is_idle = self.entries.read_untracked().is_empty()
            && self.loads.read_untracked().is_empty()
            && self.notices.read_untracked().is_empty();
        if is_idle {
            let id = self.new_id();
            self.engine.call(id, Call::Load(SAMPLE_NAME.to_owned(), sources)).1.await;
            self.engine.tell(&ToWorker::Close(id));
        }
    }
}

async fn fetch_sample() -> Option<Sources> {
    let (dump, header) =
        futures::try_join!(fetch("samples/rover.json.gz"), fetch("samples/rover.hpp")).ok()?;
    let (dumps, headers) = (vec![source_of(&dump, SAMPLE_NAME)], vec![source_of(&header, "rover.hpp")]);
    Some(Sources { dumps, headers, ..Sources::default() })
}
