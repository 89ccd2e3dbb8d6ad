//! Opens the type that a shared link carries in its fragment.

use std::hash::{DefaultHasher, Hash, Hasher};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cxxray_wire::Sources;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Workspace;
use super::intake::{fingerprint, source_of};
use crate::route::Route;

/// The part of an address that holds a `.cxxray` file.
pub(crate) const SHARED: &str = "types";
const DAMAGED: &str =
    "It may have been cut short on its way to you. Ask for it again, or for a file from Save.";

impl Workspace {
    /// A link that is pasted over this page's address does not load the page again.
    pub(super) fn follow_links(self) {
        window_event_listener(leptos::ev::hashchange, move |_| {
            if !self.is_restoring.get_untracked() {
                spawn_local(self.open_link());
            }
        });
    }

    pub(super) async fn open_link(self) {
        let route = self.router.get_untracked();
        let Some(payload) = route.details.get(SHARED) else { return };
        let Ok(bytes) = BASE64_URL_SAFE_NO_PAD.decode(payload) else {
            return self.report("Could not open the link", DAMAGED);
        };
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let dumps = vec![source_of(&Uint8Array::from(&bytes[..]), &format!("{:x}.cxxray", hasher.finish()))];
        let print = fingerprint(&dumps);
        let name = format!("{} (shared)", route.type_key.as_deref().unwrap_or("type"));
        let opened = match self.entry_where(|entry| entry.fingerprint == print) {
            Some(entry) => Ok(Some(entry.name)),
            None => self.open(&name, Sources { dumps, ..Sources::default() }).await,
        };
        match opened {
            Ok(dump) => self.router.replace(Route { dump, ..route.with_detail(SHARED, "") }),
            Err(error) => self.report("Could not open the link", format!("{DAMAGED}\n{error}")),
        }
    }
}
