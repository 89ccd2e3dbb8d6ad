//! Dumps whose source is compiled in the page: starts them, and takes in what their editors tell.

use std::cell::Cell;

use cxxray_protocol::Request;
use cxxray_protocol::code::{AddTarget, KeepCode, KeepFiles, ListLackedTargets, ReadCode};
use cxxray_protocol::dump::DumpId;
use cxxray_wire::{Call, CallId, Evidence, Outcome, Source, Sources, ToWorker, encode};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use js_sys::{Function, Reflect, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use super::intake::{listed, may_be_header};
use super::{Entry, Notice, Workspace};
use crate::editor::{Editor, Project, outcome, with_editor};
use crate::route::Route;

const REFUSED: &str = "Could not open the code";

/// A dump's project, which is read from its work when it is first needed.
pub(super) type Opening = Shared<LocalBoxFuture<'static, Result<Project, String>>>;

impl Workspace {
    pub(crate) fn open_text(self, text: String) {
        self.notices.write().clear();
        spawn_local(async move { self.start_code(&|editor| editor.of_text(&text)).await });
    }

    pub(super) async fn open_code(self, files: &[Source]) {
        self.start_code(&|editor| editor.of_files(encode(&files))).await
    }

    /// Gives a notice a button that opens headers by themselves, if there are any.
    pub(super) fn offer_compile(self, notice: Notice, headers: Vec<Source>) -> Notice {
        if headers.is_empty() {
            return notice;
        }
        notice.with_action("Compile here", move || {
            let headers = headers.clone();
            spawn_local(async move { self.open_code(&headers).await });
        })
    }

    async fn start_code(self, make: &dyn Fn(&Editor) -> JsValue) {
        let Ok(project) = with_editor(make).await.inspect_err(|cause| self.report(REFUSED, cause)) else {
            return;
        };
        let (id, project) = (self.new_id(), project.unchecked_into::<Project>());
        let name = self.unused_name(&project.name(), &[]);
        self.engine.call(id, Call::Start(name.clone())).1.await;
        let name = self.add(id, &name, String::new(), Sources::default(), Evidence::default());
        let connecting = outcome(project.connect(self.listener(id), true));
        self.entry(id)
            .inspect(|entry| _ = entry.project.replace(Some(async { Ok(project) }.boxed_local().shared())));
        self.router.go(Route::to_dump(&name));
        if let Err(cause) = self.store_after(id, connecting).await {
            self.report("Could not store the code", cause);
        }
    }

    pub(crate) async fn project(self, id: DumpId) -> Result<Project, String> {
        let entry = self.entry(id).ok_or_else(String::new)?;
        let restore = async move {
            let stored = encode(&self.engine.ask(id, ReadCode).await.map_err(|error| error.to_string())?);
            let project: Project =
                with_editor(&|editor| editor.restore(stored.clone())).await?.unchecked_into();
            project.connect(self.listener(id), false);
            Ok(project)
        };
        let opening =
            entry.project.borrow_mut().get_or_insert_with(|| restore.boxed_local().shared()).clone();
        opening.await.inspect_err(|_| _ = entry.project.take())
    }

    /// Gives files to a dump's project. Unless they are meant for it, it may decline, and the result is then false.
    pub(super) async fn add_code(self, id: DumpId, files: &[Source], is_meant: bool) -> bool {
        let adding = async { outcome(self.project(id).await?.add(encode(&files), is_meant)).await };
        let added = self.store_after(id, adding).await;
        added.inspect_err(|cause| self.report("Could not add the files", cause)) != Ok(JsValue::FALSE)
    }

    /// `files`, with the headers of each zip in its place.
    pub(super) async fn unzipped(self, files: Vec<Source>) -> Option<Vec<Source>> {
        let mut all = Vec::new();
        for source in files {
            if !source.path.to_ascii_lowercase().ends_with(".zip") {
                all.push(source);
                continue;
            }
            let is_wanted = Closure::<dyn Fn(String) -> bool>::new(|path: String| may_be_header(&path));
            let headers =
                with_editor(&|editor| editor.unzip(&source.file, is_wanted.as_ref().unchecked_ref())).await;
            let headers =
                headers.inspect_err(|cause| self.report(&format!("Could not open {}", source.path), cause));
            all.extend(from_value::<Vec<Source>>(headers.ok()?).ok()?);
        }
        Some(all)
    }

    /// Has a dump's source compiled for a target, or for all. It stops when `report`, which is told of each target and
    /// of how many are left, returns false.
    pub(crate) async fn compile_for(
        self,
        id: DumpId,
        wanted: Option<String>,
        report: &dyn Fn(&str, usize) -> bool,
    ) -> Option<()> {
        loop {
            let lacked = self.engine.ask(id, ListLackedTargets(wanted.clone())).await.ok()?;
            let target = lacked.first().filter(|target| report(target, lacked.len()))?;
            let compiled = outcome(self.project(id).await.ok()?.compile_for(target)).await.ok()?;
            let compiled = match compiled.as_string() {
                Some(cause) => Err(cause),
                None => Ok(compiled.dyn_into::<Uint8Array>().ok()?.to_vec().into()),
            };
            self.engine.ask(id, AddTarget(target.clone(), compiled)).await.ok()?;
        }
    }

    /// The function through which a project tells the page.
    fn listener(self, id: DumpId) -> JsValue {
        let last_load = Cell::new(0);
        let listen = move |news: String, value| {
            _ = self.entry(id).map(|it| self.hear_code(it, &news, value, &last_load))
        };
        Closure::<dyn Fn(String, JsValue)>::new(listen).into_js_value()
    }

    fn hear_code(self, entry: Entry, news: &str, value: JsValue, last_load: &Cell<CallId>) -> Option<()> {
        let (id, route) = (entry.id, self.router.get_untracked());
        let keep = |request: Request| {
            let asking = self.engine.request(id, request);
            spawn_local(async move { _ = self.store_after(id, asking).await });
        };
        match news {
            "code" => keep(from_value::<KeepCode>(value).ok()?.into()),
            "files" => keep(from_value::<KeepFiles>(value).ok()?.into()),
            "compiled" | "confirmed" => {
                self.engine.tell(&ToWorker::Cancel(last_load.get()));
                let on_taken = Reflect::get(&value, &"onTaken".into()).ok()?.unchecked_into();
                last_load.set(self.take_compiled(
                    entry,
                    from_value(value).ok()?,
                    news == "compiled",
                    on_taken,
                ));
            }
            "given" => {
                let files = listed(value.unchecked_ref());
                spawn_local(async move {
                    if let Some(mut files) = self.unzipped(files).await {
                        files.retain(|it| !it.path.contains('/') || may_be_header(&it.path));
                        self.add_code(id, &files, true).await;
                    }
                });
            }
            _ if route.dump != Some(entry.name) => {}
            "opened" => self.edited_path.set(value.as_string()?),
            "pointed" => self.pointed_line.set(value.as_f64().map(|line| line as u32)),
            _ if route.export || route.type_key == value.as_string() => {}
            // With no type left to enter, the overview takes the place of the one that is gone.
            _ => self.router.replace(match value.as_string() {
                Some(key) => route.with_type(&key),
                None => Route { dump: route.dump, ..Route::default() },
            }),
        }
        Some(())
    }

    /// A model that is not new is the stored one, and storing it again would pass for a change in other tabs.
    fn take_compiled(self, entry: Entry, sources: Sources, is_new: bool, on_taken: Function) -> CallId {
        let (call, loading) = self.engine.call(entry.id, Call::Load(entry.name.clone(), sources.clone()));
        let taking = async move {
            match loading.await {
                Outcome::Opened(_) => {}
                Outcome::Failed(cause) => return self.report(REFUSED, cause),
                _ => return,
            }
            if let Some(entry) = self.entries.write_untracked().iter_mut().find(|it| it.id == entry.id) {
                entry.sources = sources.into();
                if is_new {
                    entry.fingerprint.clear();
                    entry.backup.forget_model(Evidence::default());
                }
            }
            _ = on_taken.call0(&JsValue::NULL);
            self.relaid.notify();
        };
        spawn_local(
            async move { if is_new { self.store_after(entry.id, taking).await } else { taking.await } },
        );
        call
    }
}
