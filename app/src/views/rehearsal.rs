//! Browsers compile each function at its first call, which would make the first type that is opened twice as slow as the next.
//! So one type is opened beforehand, outside the page.

use cxxray_protocol::list::RankWaste;
use gloo_timers::future::TimeoutFuture;
use leptos::mount::mount_to;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use wasm_bindgen::JsCast;

use super::layout::LayoutState;
use super::type_page::TypePage;
use crate::dump::Dump;
use crate::route::{Router, Tab};

/// How long the first view is left to itself, and how long the rehearsal lasts, in milliseconds.
const PAUSE: u32 = 300;

/// Does nothing if the user has gone on to a type by then.
pub(super) fn rehearse_type_page() {
    let (router, dump) = (Router::current(), Dump::current());
    spawn_local_scoped_with_cancellation(async move {
        TimeoutFuture::new(PAUSE).await;
        let route = router.get_untracked();
        if route.type_key.is_some() || route.tab != Tab::Layout {
            return;
        }
        let ranking = dump.ask(RankWaste { rows: 1, ..RankWaste::default() }).await.unwrap_or_default();
        let Some(row) = ranking.rows.into_iter().next() else { return };
        let Ok(stage) = document().create_element("div") else { return };
        let page = move || {
            let state = LayoutState::new(Memo::new(move |_| Some(row.record.key.clone())));
            view! { <TypePage state=state /> }.into_any()
        };
        let _mounted = mount_to(stage.unchecked_into(), page);
        TimeoutFuture::new(PAUSE).await;
    });
}
