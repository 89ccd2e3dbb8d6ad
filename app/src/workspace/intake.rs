//! Tells apart the files that the user gives, and decides what each is for.

use cxxray_protocol::compare::FindKin;
use cxxray_protocol::dump::Summarize;
use cxxray_protocol::settings::InheritSettings;
use cxxray_protocol::source::UsesAny;
use cxxray_wire::{Source, Sources};
use js_sys::{Array, Reflect};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DataTransfer, File, FileList, FilePropertyBag, Response};

use super::loading::joint_name;
use super::{Entry, Notice, Workspace, folders};
use crate::format::counted;
use crate::route::Route;

const SOURCE_ENDINGS: [&str; 17] = [
    "h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tpp", "tcc", "inc", "def", "c", "cc", "cpp", "cxx",
    "cu",
];

/// That of a file that the page has made of bytes.
const NO_DATE: f64 = 0.0;

impl Workspace {
    /// Takes the files of an `<input>`.
    pub(crate) fn open_list(self, files: Option<FileList>) {
        spawn_local(self.take(files.as_ref().map(listed).unwrap_or_default()));
    }

    /// Takes text that was pasted: a dump, or code.
    pub(crate) fn open_pasted(self, text: String) {
        if text.trim_start().starts_with('{') && text.contains("\"TranslationUnitDecl\"") {
            spawn_local(self.take(vec![source_of(&text.into(), "pasted.json")]));
        } else {
            self.open_text(text);
        }
    }

    /// Takes dropped files and folders.
    pub(crate) fn open_dropped(self, transfer: &DataTransfer) {
        let listing = folders::list(transfer);
        spawn_local(async move {
            match listing.await {
                Ok(files) => self.take(files).await,
                Err(message) => self.report("Could not read the folder", message),
            }
        });
    }

    async fn take(self, files: Vec<Source>) {
        if files.is_empty() {
            return;
        }
        self.notices.write().clear();
        let Some(files) = self.unzipped(files).await else { return };
        let (mut sources, mut in_folders) = (Sources::default(), Vec::new());
        for source in files {
            if source.path.contains('/') && may_be_dump(&source.path) {
                in_folders.push(Source { path: source.file.name(), ..source });
            } else if source.path.contains('/') {
                sources.headers.extend(may_be_header(&source.path).then_some(source));
            } else if is_source_code(&source.path) {
                sources.headers.push(source);
            } else if is_layout_text(&source.file).await {
                sources.layout_texts.push(source);
            } else {
                sources.dumps.push(source);
            }
        }
        if sources.dumps.is_empty() {
            sources.dumps = self.dumps_meant(in_folders, &sources.headers).await;
        }
        match self.shown() {
            _ if !sources.dumps.is_empty() => self.open_dumps(sources, None).await,
            _ if sources.layout_texts.is_empty() => self.take_headers(sources).await,
            Some(entry) if !self.has_code(&entry).await => self.add_evidence(entry, sources).await,
            // The engine says what layout text is good for.
            _ => self.open_dumps(Sources { dumps: sources.layout_texts, ..Sources::default() }, None).await,
        }
    }

    /// Headers go to the open code or dump that they belong to, the shown one first. Others are compiled by themselves.
    async fn take_headers(self, sources: Sources) {
        if sources.headers.is_empty() {
            return self.report("Nothing was added", "There are no headers in that folder.");
        }
        let shown = self.shown();
        for entry in shown.iter().chain(self.entries.get_untracked().iter().rev()) {
            let is_shown = shown.as_ref().is_some_and(|it| it.id == entry.id);
            let Ok(summary) = self.engine.ask(entry.id, Summarize).await else { continue };
            if summary.has_code {
                if is_shown && self.add_code(entry.id, &sources.headers, false).await {
                    return;
                }
            } else if is_shown && summary.doubted.is_some() || self.uses_any(entry, &sources.headers).await {
                self.show(&entry.name, None);
                return self.add_evidence(entry.clone(), sources).await;
            }
        }
        self.open_code(&sources.headers).await;
    }

    async fn has_code(self, entry: &Entry) -> bool {
        self.engine.ask(entry.id, Summarize).await.is_ok_and(|it| it.has_code)
    }

    /// Which of the files that lay in folders to open. A folder that has the open dump's headers is there for those.
    async fn dumps_meant(self, candidates: Vec<Source>, headers: &[Source]) -> Vec<Source> {
        let (saved, others): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|it| it.path.ends_with(".cxxray"));
        let mut dumps = Vec::new();
        for source in others {
            let head = legible(&source.file, 0.0, 512.0).await.unwrap_or_default();
            dumps.extend(
                (source.path.ends_with(".gz") || head.contains("\"TranslationUnitDecl\"")).then_some(source),
            );
        }
        match self.shown() {
            Some(entry) if self.uses_any(&entry, headers).await => {
                dumps.retain(|it| {
                    entry.fingerprint.lines().any(|line| line == fingerprint(std::slice::from_ref(it)))
                });
                if fingerprint(&dumps) == entry.fingerprint && !is_readable(&entry.sources) {
                    dumps
                } else {
                    Vec::new()
                }
            }
            _ if dumps.is_empty() => saved,
            _ => dumps,
        }
    }

    async fn uses_any(self, entry: &Entry, headers: &[Source]) -> bool {
        self.engine.ask(entry.id, UsesAny(headers.iter().map(|it| it.path.clone()).collect())).await
            == Ok(true)
    }

    pub(super) async fn open_dumps(self, mut sources: Sources, first_type: Option<&str>) {
        sources.dumps.sort_by(|left, right| left.path.cmp(&right.path));
        let print = fingerprint(&sources.dumps);
        // A `.cxxray` file holds work of its own, which the open one must not hide.
        let same = self.entry_where(|entry| entry.fingerprint == print).filter(|_| is_readable(&sources));
        if let Some(entry) = same {
            if self.read_again(&entry, with_evidence_of(&entry, sources)).await {
                self.show(&entry.name, first_type);
            }
            return;
        }
        let name = joint_name(sources.dumps.iter().map(|source| source.path.as_str()));
        let earlier = self.entry_where(|entry| entry.name == name).or(self.shown_without_types().await);
        match self.open(&name, sources.clone()).await {
            Ok(Some(opened)) => {
                self.show(&opened, first_type);
                if is_readable(&sources) {
                    self.follow_earlier(earlier, opened, sources).await;
                }
            }
            Ok(None) => {}
            Err(message) => {
                let notice = Notice::error(format!("Could not open {name}"), message.to_string());
                let notice = self.offer_compile(notice, sources.headers.clone());
                let is_lone = sources.dumps.len() == 1;
                let open_apart = move || spawn_local(self.open_apart(sources.clone()));
                self.notify(if is_lone { notice } else { notice.with_action("Open them apart", open_apart) });
            }
        }
    }

    /// The dump being shown, if only the work on it could be read.
    async fn shown_without_types(self) -> Option<Entry> {
        let entry = self.shown()?;
        let summary = self.engine.ask(entry.id, Summarize).await.ok()?;
        (summary.units == 0 && !summary.has_code).then_some(entry)
    }

    fn open_apart(self, sources: Sources) -> futures::future::LocalBoxFuture<'static, ()> {
        Box::pin(async move {
            for dump in sources.dumps.clone() {
                self.open_dumps(Sources { dumps: vec![dump], ..sources.clone() }, None).await;
            }
        })
    }

    /// Gives a new dump the headers and settings of its earlier version, if one is open.
    async fn follow_earlier(self, namesake: Option<Entry>, opened: String, sources: Sources) -> Option<()> {
        let entry = self.entry_where(|entry| entry.name == opened)?;
        let earlier = match &namesake {
            Some(namesake) => namesake.clone(),
            None => self.entry(self.engine.ask(entry.id, FindKin { key: None }).await.ok()??)?,
        };
        let with_headers = with_evidence_of(&earlier, sources.clone());
        let has_headers = with_headers.headers.len() > sources.headers.len()
            && self.engine.ask(entry.id, Summarize).await.ok()?.doubted.is_some()
            && self.read_again(&entry, with_headers).await;
        let has_settings = self.engine.ask(entry.id, InheritSettings(earlier.id)).await.ok()?;
        if has_settings {
            self.store_after(entry.id, async { self.relaid.notify() }).await;
        }
        let detail = match (has_headers, has_settings) {
            (true, true) => {
                "It took that one's headers and settings. If a header has changed, drop it again."
            }
            (true, false) => "It took that one's headers. If a header has changed, drop it again.",
            (false, true) => "It took that one's settings.",
            (false, false) => "",
        };
        let changes = Route::to_changes(Some(opened.clone()), Some(earlier.name.clone()));
        let notice = Notice::news(format!("Opened beside the earlier {}", earlier.name), detail);
        let notice = notice.with_action("Show what changed", move || self.router.go(changes.clone()));
        self.notify(if namesake.is_some() {
            self.offer_replacement(notice, earlier, opened, sources)
        } else {
            notice
        });
        Some(())
    }

    /// A new dump of the same name may be meant for a comparison, or as an update.
    fn offer_replacement(
        self,
        mut notice: Notice,
        earlier: Entry,
        opened: String,
        sources: Sources,
    ) -> Notice {
        notice.detail =
            format!("{} Replacing the earlier one keeps its settings and objects.", notice.detail)
                .trim()
                .to_owned();
        notice.with_action("Replace it", move || {
            let (opened, sources) = (opened.clone(), sources.clone());
            let Some(earlier) = self.entry(earlier.id) else { return };
            spawn_local(async move {
                if self.read_again(&earlier, with_evidence_of(&earlier, sources)).await {
                    self.show(&earlier.name, None);
                    self.entry_where(|entry| entry.name == opened)
                        .inspect(|entry| self.remove(entry.id, true));
                }
            });
        })
    }

    /// Reads a dump again with headers or clang's layout text.
    async fn add_evidence(self, entry: Entry, evidence: Sources) {
        let added = match (evidence.headers.len() as u64, evidence.layout_texts.is_empty()) {
            (0, _) => "clang's layouts".to_owned(),
            (count, true) => counted(count, "source file"),
            (count, false) => format!("{} and clang's layouts", counted(count, "source file")),
        };
        let is_unused = evidence.layout_texts.is_empty() && !self.uses_any(&entry, &evidence.headers).await;
        let notice = match &evidence.headers[..] {
            [first, others @ ..] if is_unused => {
                let more = if others.is_empty() {
                    String::new()
                } else {
                    format!(" or the {} with it", counted(others.len() as u64, "file"))
                };
                Notice::news(
                    format!("{} has nothing from {}{more}", entry.name, first.path),
                    "To see what a header declares, have the page compile it.",
                )
            }
            _ => Notice::news(format!("Read {} again with {added}", entry.name), ""),
        };
        let notice = self.offer_compile(notice, evidence.headers.clone());
        // A header that declares nothing may still hold a `#pragma pack`.
        let sources = Sources { dumps: entry.sources.dumps.clone(), ..with_evidence_of(&entry, evidence) };
        let is_done = if is_readable(&sources) {
            self.read_again(&entry, sources).await
        } else {
            self.settle(&entry, sources).await
        };
        if is_done {
            self.notify(notice);
        }
    }
}

/// The files of an `<input>`.
pub(super) fn listed(files: &FileList) -> Vec<Source> {
    let source = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        Source { path: path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name()), file }
    };
    (0..files.length()).filter_map(|index| files.get(index)).map(source).collect()
}

/// `sources`, with the headers and layout text that an entry has been given.
fn with_evidence_of(entry: &Entry, sources: Sources) -> Sources {
    let mut all = Sources { dumps: Vec::new(), ..(*entry.sources).clone() };
    // Layouts of other dumps would be reported as disagreements, and a stored header may have changed since.
    if !sources.dumps.is_empty() && fingerprint(&sources.dumps) != entry.fingerprint {
        all.layout_texts.clear();
        all.headers.retain(|header| header.file.last_modified() != NO_DATE);
    }
    all.extend(sources);
    all
}

/// Whether the dumps themselves are at hand, and not only the models that were made from them.
fn is_readable(sources: &Sources) -> bool {
    !sources.dumps.is_empty() && sources.dumps.iter().all(|source| !source.path.ends_with(".cxxray"))
}

pub(super) fn fingerprint(dumps: &[Source]) -> String {
    let line = |Source { path, file }: &Source| {
        format!("{path} {} {}", file.size() as u64, file.last_modified() as u64)
    };
    let mut lines: Vec<String> = dumps.iter().map(line).collect();
    lines.sort();
    lines.join("\n")
}

fn is_source_code(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, ending)| SOURCE_ENDINGS.iter().any(|it| it.eq_ignore_ascii_case(ending)))
}

/// Whether to keep a file that lies in a folder. Some libraries' headers have no ending.
pub(super) fn may_be_header(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    !path.contains("/.") && (is_source_code(name) || !name.contains('.'))
}

pub(super) fn may_be_dump(path: &str) -> bool {
    !path.contains("/.") && [".json", ".json.gz", ".cxxray"].iter().any(|ending| path.ends_with(ending))
}

/// A part of a file as text, UTF-16 included.
async fn legible(file: &File, start: f64, end: f64) -> Option<String> {
    Some(file.slice_with_f64_and_f64(start, end).ok()?.text().await.ok()?.as_string()?.replace('\0', ""))
}

/// Whether a file is the output of `-fdump-record-layouts`, with no dump after it.
async fn is_layout_text(file: &File) -> bool {
    legible(file, 0.0, 128.0).await.is_some_and(|head| head.contains("*** Dumping AST Record Layout"))
        && legible(file, -16.0, file.size()).await.is_some_and(|tail| !tail.trim_end().ends_with('}'))
}

/// Makes a file of a blob or a byte array.
pub(super) fn source_of(contents: &JsValue, name: &str) -> Source {
    let options = FilePropertyBag::new();
    options.set_last_modified(NO_DATE);
    let file = File::new_with_blob_sequence_and_options(&Array::of1(contents), name, &options);
    Source { path: name.to_owned(), file: file.expect("the contents are bytes") }
}

/// Gets one of the site's own files.
pub(super) async fn fetch(url: &str) -> Result<Blob, JsValue> {
    let response: Response = window().fetch_with_str(url).await?.unchecked_into();
    if !response.ok() {
        return Err(response.status().into());
    }
    Ok(response.blob()?.await?.unchecked_into())
}
