//! Which dumps are open or loading, and what the user should hear of. The dumps themselves are in the worker.

mod backup;
mod code;
mod database;
mod folders;
mod intake;
mod links;
mod loading;
mod sample;
mod served;
mod storing;
mod upkeep;

use std::cell::RefCell;
use std::rc::Rc;

use cxxray_protocol::compare::Other;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::USUAL_CACHE_LINE_BYTES;
use cxxray_wire::{CallId, Sources};
use leptos::prelude::*;
use leptos::task::spawn_local;
pub(crate) use links::SHARED;
pub(crate) use sample::SAMPLE_NAME;
pub(crate) use served::followed_name;
pub(crate) use storing::Storage;

use crate::engine::{Engine, News};
use crate::route::Router;

#[derive(Clone, Copy)]
pub(crate) struct Workspace {
    pub(crate) engine: Engine,
    router: Router,
    /// Fires when any dump has been laid out again.
    pub(crate) relaid: Trigger,
    /// Fires when the program that is followed has written its file.
    pub(crate) written: Trigger,
    /// The size of a cache line in every byte map.
    pub(crate) cache_line_bytes: RwSignal<u64>,
    /// Whether the offsets of every layout are hexadecimal.
    pub(crate) is_hex: RwSignal<bool>,
    /// The file in the editor, and the line of it that is pointed at.
    pub(crate) edited_path: RwSignal<String>,
    pub(crate) pointed_line: RwSignal<Option<u32>>,
    /// Where the member that is pointed at in a layout is declared.
    pub(crate) marked_place: RwSignal<Option<(String, u32)>>,
    last_id: StoredValue<u32>,
    pub(crate) entries: RwSignal<Vec<Entry>, LocalStorage>,
    pub(crate) loads: RwSignal<Vec<Load>>,
    pub(crate) notices: RwSignal<Vec<Notice>, LocalStorage>,
    /// Whether the dump in the address may still come from the store.
    pub(crate) is_restoring: RwSignal<bool>,
    pub(crate) storage: Storage,
}

/// A dump that is open.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) id: DumpId,
    /// The name on its chip, which no other entry has.
    pub(crate) name: String,
    /// Chips stand in this order.
    order: f64,
    /// What it was read from. After a reload that is only the headers and layout text that it needed.
    sources: Rc<Sources>,
    /// The names, sizes and dates of those dumps, by which they are known when they are dropped again.
    fingerprint: String,
    backup: Rc<backup::Backup>,
    project: Rc<RefCell<Option<code::Opening>>>,
}

/// Files that are being read.
#[derive(Clone)]
pub(crate) struct Load {
    pub(crate) call: CallId,
    dump: DumpId,
    pub(crate) name: String,
    pub(crate) bytes: u64,
    pub(crate) bytes_read: ArcRwSignal<u64>,
}

/// A message, shown until it is dismissed or other files are opened.
#[derive(Clone)]
pub(crate) struct Notice {
    pub(crate) is_error: bool,
    pub(crate) title: String,
    pub(crate) detail: String,
    /// Whether the detail is a compiler's, whose marks stand under their columns.
    pub(crate) is_output: bool,
    /// Buttons, each of which also dismisses it.
    pub(crate) actions: Vec<Action>,
}

/// A button's label, and what it does.
pub(crate) type Action = (&'static str, Rc<dyn Fn()>);

impl Notice {
    fn error(title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::news(title, detail) }
    }

    fn news(title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            is_error: false,
            title: title.into(),
            detail: detail.into(),
            is_output: false,
            actions: Vec::new(),
        }
    }

    fn with_action(mut self, label: &'static str, action: impl Fn() + 'static) -> Self {
        self.actions.push((label, Rc::new(action)));
        self
    }
}

impl Workspace {
    pub(crate) fn start(router: Router) -> Self {
        let this = StoredValue::new(None::<Self>);
        let on_news = Callback::new(move |news| _ = this.get_value().map(|workspace| workspace.hear(news)));
        let route = router.get_untracked();
        let workspace = Self {
            engine: Engine::start(on_news),
            router,
            relaid: Trigger::new(),
            written: Trigger::new(),
            cache_line_bytes: RwSignal::new(USUAL_CACHE_LINE_BYTES),
            is_hex: RwSignal::new(false),
            edited_path: RwSignal::default(),
            pointed_line: RwSignal::default(),
            marked_place: RwSignal::default(),
            last_id: StoredValue::new(0),
            entries: RwSignal::new_local(Vec::new()),
            loads: RwSignal::new(Vec::new()),
            notices: RwSignal::new_local(Vec::new()),
            is_restoring: RwSignal::new(route.dump.is_some() || !route.detail(SHARED).is_empty()),
            storage: Storage::new(),
        };
        this.set_value(Some(workspace));
        workspace.follow_links();
        spawn_local(async move {
            if let Some(name) = served::input_name() {
                served::choose_database(&name).await;
            }
            workspace.restore_stored().await;
            spawn_local(workspace.watch_for_deletion());
            workspace.open_link().await;
            workspace.is_restoring.set(false);
            match served::input_name() {
                Some(name) => workspace.follow_server(name).await,
                None => workspace.start_as_site().await,
            }
        });
        workspace
    }

    /// The workspace of the page. Call this while building a view.
    pub(crate) fn current() -> Self {
        expect_context()
    }

    /// The id and name of each open dump, tracked.
    pub(crate) fn dumps(self) -> Vec<(DumpId, String)> {
        self.entries.read().iter().map(|entry| (entry.id, entry.name.clone())).collect()
    }

    /// The open dump of that name, tracked.
    pub(crate) fn find(self, name: &str) -> Option<DumpId> {
        self.entries.read().iter().find(|entry| entry.name == name).map(|entry| entry.id)
    }

    /// The name on a dump's chip, tracked.
    pub(crate) fn name_of(self, id: DumpId) -> Option<String> {
        self.entries.read().iter().find(|entry| entry.id == id).map(|entry| entry.name.clone())
    }

    /// `dump` as the other side for `own`. The one whose chip comes first is the old one.
    pub(crate) fn other(self, own: DumpId, dump: DumpId) -> Other {
        let position = |id| self.entries.read().iter().position(|entry| entry.id == id);
        Other { dump, is_older: position(dump) < position(own) }
    }

    pub(crate) fn report(self, title: &str, detail: impl ToString) {
        self.notify(Notice::error(title, detail.to_string()));
    }

    /// Shows a notice, in place of any with the same title.
    fn notify(self, notice: Notice) {
        self.withdraw(&notice.title);
        self.notices.write().push(notice);
    }

    pub(crate) fn withdraw(self, title: &str) {
        self.notices.write().retain(|notice| notice.title != title);
    }

    fn entry_where(self, is_wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
        self.entries.read_untracked().iter().find(|entry| is_wanted(entry)).cloned()
    }

    fn entry(self, id: DumpId) -> Option<Entry> {
        self.entry_where(|entry| entry.id == id)
    }

    fn shown(self) -> Option<Entry> {
        let name = self.router.get_untracked().dump?;
        self.entry_where(|entry| entry.name == name)
    }

    fn new_id(self) -> DumpId {
        self.last_id.update_value(|id| *id += 1);
        DumpId(self.last_id.get_value())
    }

    /// `wanted`, numbered if an entry has it or it is among `taken`.
    fn unused_name(self, wanted: &str, taken: &[String]) -> String {
        let numbered = (2..).map(|number| format!("{wanted} ({number})"));
        let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
        let is_free =
            |name: &String| !taken.contains(name) && self.entry_where(|it| it.name == *name).is_none();
        names.find(is_free).unwrap_or_default()
    }

    async fn start_as_site(self) {
        // There are no service workers for a page that arrived by plain HTTP, nor in some private windows.
        if !window().navigator().service_worker().is_undefined() {
            let registering = window().navigator().service_worker().register("offline.js");
            // Where the browser refuses, the page works as before while there is a network.
            spawn_local(async move { _ = registering.await });
        }
        if self.router.get_untracked().dump.as_deref() == Some(SAMPLE_NAME) && self.shown().is_none() {
            self.open_sample();
        } else if self.entries.read_untracked().is_empty() {
            self.warm_up().await;
        }
    }

    fn hear(self, news: News) {
        match news {
            News::Progress(call, bytes) => {
                let loads = self.loads.read_untracked();
                loads.iter().filter(|load| load.call == call).for_each(|load| load.bytes_read.set(bytes));
            }
            News::Died(cause) => self.recover(&cause),
        }
    }
}
