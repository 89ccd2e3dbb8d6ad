//! Building the type page takes longer than changing it, above all while the browser has yet to compile its code.
//! So while no type is open, the page of some type waits outside the document.

use cxxray_protocol::list::RankWaste;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;

use crate::dump::Dump;
use crate::widgets::effect;

/// How long the view that is shown is left to itself first, in milliseconds.
const PAUSE: u32 = 300;

/// The key of the type that is `open`, or else of one that stands in for it.
pub(super) fn open_or_stand_in(open: Memo<Option<String>>) -> Memo<Option<String>> {
    let dump = Dump::current();
    let stand_in = RwSignal::new(None);
    effect(move || {
        // Leaving the document loses what was scrolled, so the page is emptied before it is used again.
        stand_in.set(None);
        if open.read().is_none() {
            spawn_local_scoped_with_cancellation(async move {
                TimeoutFuture::new(PAUSE).await;
                let ranking =
                    dump.ask(RankWaste { rows: 1, ..RankWaste::default() }).await.unwrap_or_default();
                stand_in.set(ranking.rows.into_iter().next().map(|row| row.record.key));
            });
        }
    });
    Memo::new(move |_| open.get().or(stand_in.get()))
}
