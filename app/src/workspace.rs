//! Which dumps are open or loading, and what went wrong. The dumps themselves are in the worker.

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::USUAL_CACHE_LINE_BYTES;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, FileList, Response};

use crate::engine::{Engine, News};
use crate::route::{Route, Router};

const SAMPLE_NAME: &str = "rover.json";
const SAMPLE_URL: &str = "samples/rover.json.gz";
const SAMPLE_TYPE: &str = "sim::Rover";

#[derive(Clone, Copy)]
pub(crate) struct Workspace {
    pub(crate) engine: Engine,
    router: Router,
    /// Fires when any dump has been laid out again.
    pub(crate) relaid: Trigger,
    /// The size of a cache line in every byte map.
    pub(crate) cache_line_bytes: RwSignal<u64>,
    next_id: StoredValue<u32>,
    pub(crate) entries: RwSignal<Vec<Entry>, LocalStorage>,
    pub(crate) problems: RwSignal<Vec<Problem>, LocalStorage>,
}

/// A dump that is open or on its way.
#[derive(Clone, PartialEq)]
pub(crate) struct Entry {
    pub(crate) id: DumpId,
    /// The file's name, numbered if another entry has it.
    pub(crate) name: String,
    pub(crate) file: File,
    pub(crate) bytes_read: ArcRwSignal<u64>,
    pub(crate) is_loaded: bool,
}

/// Something that went wrong, shown until it is dismissed or another file is opened.
#[derive(Clone)]
pub(crate) struct Problem {
    pub(crate) title: String,
    pub(crate) detail: String,
    /// The files that were lost with the worker and can be opened again.
    pub(crate) lost_files: Vec<File>,
}

impl Workspace {
    pub(crate) fn start(router: Router) -> Self {
        let entries = RwSignal::new_local(Vec::<Entry>::new());
        let problems = RwSignal::new_local(Vec::new());
        let engine = Engine::start(Callback::new(move |news| match news {
            News::Progress(id, bytes) => {
                let entries = entries.read_untracked();
                entries.iter().filter(|entry| entry.id == id).for_each(|entry| entry.bytes_read.set(bytes));
            }
            News::Died(cause) => {
                let lost_files = entries.write().drain(..).map(|entry| entry.file).collect();
                let title = "The engine stopped, and the open dumps were closed".to_owned();
                problems.write().push(Problem { title, detail: format!("Cause: {cause}"), lost_files });
            }
        }));
        let workspace = Self {
            engine,
            router,
            relaid: Trigger::new(),
            cache_line_bytes: RwSignal::new(USUAL_CACHE_LINE_BYTES),
            next_id: StoredValue::new(0),
            entries,
            problems,
        };
        if router.get_untracked().dump.as_deref() == Some(SAMPLE_NAME) {
            workspace.open_sample();
        }
        workspace
    }

    /// The workspace of the page. Call this while building a view.
    pub(crate) fn current() -> Self {
        expect_context()
    }

    pub(crate) fn loaded(self) -> Vec<Entry> {
        self.entries.read().iter().filter(|entry| entry.is_loaded).cloned().collect()
    }

    /// The loaded dump of that name.
    pub(crate) fn find(self, name: &str) -> Option<DumpId> {
        self.entries.read().iter().find(|entry| entry.is_loaded && entry.name == name).map(|entry| entry.id)
    }

    pub(crate) fn open_list(self, files: Option<FileList>) {
        let Some(files) = files else { return };
        self.open_files((0..files.length()).filter_map(|index| files.get(index)).collect());
    }

    pub(crate) fn open_files(self, files: Vec<File>) {
        self.problems.write().clear();
        for file in files {
            spawn_local(self.load(file, None));
        }
    }

    pub(crate) fn open_sample(self) {
        self.problems.write().clear();
        spawn_local(async move {
            match fetch_sample().await {
                Ok(file) => self.load(file, Some(SAMPLE_TYPE)).await,
                Err(_) => self.report("Could not fetch the sample", format!("{SAMPLE_URL} did not arrive.")),
            }
        });
    }

    /// Closes a dump, or cancels its loading.
    pub(crate) fn close(self, id: DumpId) {
        let shown = self.router.get_untracked().dump.and_then(|name| untrack(|| self.find(&name)));
        self.engine.close(id);
        self.entries.write().retain(|entry| entry.id != id);
        if shown == Some(id) {
            let next = self.loaded().pop();
            self.router.go(next.map(|entry| Route::to_dump(&entry.name)).unwrap_or_default());
        }
    }

    pub(crate) fn report(self, title: &str, detail: String) {
        self.problems.write().push(Problem { title: title.to_owned(), detail, lost_files: Vec::new() });
    }

    async fn load(self, file: File, first_type: Option<&str>) {
        self.next_id.update_value(|id| *id += 1);
        let id = DumpId(self.next_id.get_value());
        let name = self.unused_name(&file.name());
        let bytes_read = ArcRwSignal::new(0);
        let entry = Entry { id, name: name.clone(), file: file.clone(), bytes_read, is_loaded: false };
        self.entries.write().push(entry);

        let outcome = self.engine.load(id, file).await;
        // The entry is gone if the user cancelled or the worker died.
        let Some(index) = self.entries.read_untracked().iter().position(|entry| entry.id == id) else {
            return;
        };
        if let Err(message) = outcome {
            self.entries.write().remove(index);
            return self.report(&format!("Could not open {name}"), message);
        }
        self.entries.write()[index].is_loaded = true;
        // An address that names this dump was waiting for it.
        if self.router.get_untracked().dump.as_ref() != Some(&name) {
            self.router.go(Route { type_key: first_type.map(str::to_owned), ..Route::to_dump(&name) });
        }
    }

    fn unused_name(self, file_name: &str) -> String {
        let entries = self.entries.read_untracked();
        let numbered = (2..).map(|number| format!("{file_name} ({number})"));
        let mut names = std::iter::once(file_name.to_owned()).chain(numbered);
        names.find(|name| entries.iter().all(|entry| entry.name != *name)).unwrap_or_default()
    }
}

async fn fetch_sample() -> Result<File, JsValue> {
    let response: Response = window().fetch_with_str(SAMPLE_URL).await?.unchecked_into();
    if !response.ok() {
        return Err(response.status().into());
    }
    File::new_with_blob_sequence(&js_sys::Array::of1(&response.blob()?.await?), SAMPLE_NAME)
}
