//! The reader of dumps, for the worker that runs clang. That worker has an instance of this module of its own.

#![expect(unreachable_pub, reason = "`#[wasm_bindgen]` exports only what is public")]

use cxxray_import::{Archive, Loader, front_end};
use cxxray_layout::Settings;
use cxxray_model::STAND_IN_LIBRARY;
use cxxray_model::paths::folder_text;
use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// The lines that make clang state its target.
#[wasm_bindgen]
pub fn probe() -> String {
    cxxray_import::probe::for_layouts()
}

/// Reads one dump as clang writes it.
#[wasm_bindgen]
pub struct Importer {
    loader: Loader,
    settings: Settings,
}

#[wasm_bindgen]
impl Importer {
    /// `command` has the words of clang's front end, and `folders` the include folders, each after a NUL.
    #[wasm_bindgen(constructor)]
    pub fn new(command: &str, probed: &str, folders: &str, is_library_bundled: bool) -> Self {
        let words: Vec<String> = command.split('\0').map(str::to_owned).collect();
        let mut compile = front_end::describe(&words, probed);
        compile.include_folders = folders.split('\0').skip(1).map(folder_text).collect();
        let settings = front_end::settings(&words);
        for (fact, holds) in [(STAND_IN_LIBRARY, is_library_bundled), ("enum_flag", settings.short_enums)] {
            compile.facts.extend(holds.then(|| (fact.to_owned(), 1)));
        }
        let mut loader = Loader::new();
        loader.assume_all_comments();
        loader.describe_compile(compile);
        Self { loader, settings }
    }

    /// Takes the next piece.
    pub fn push(&mut self, chunk: &[u8]) -> Result<(), String> {
        self.loader.push(chunk).map_err(|error| error.to_string())
    }

    /// The model as a `.cxxray` file. `read` gives a header, `ask` compiles more lines after the source, and `locate`
    /// gives a file's own path, which an include may have spelled in another case.
    pub fn finish(self, read: &Function, ask: &Function, locate: &Function) -> Result<Vec<u8>, String> {
        let call = |function: &Function, text: &str| function.call1(&JsValue::NULL, &text.into()).ok();
        let mut read = |path: &str| Some(call(read, path)?.dyn_into::<Uint8Array>().ok()?.to_vec());
        let mut ask = |lines: &str| call(ask, lines).and_then(|it| it.as_string()).unwrap_or_default();
        let opened = self.loader.open_asking(Some(&mut read), Some(&mut ask));
        let Archive { mut model, sections, .. } = opened.map_err(|error| error.to_string())?;
        for id in model.files.ids() {
            let path = &mut model.files[id].path;
            call(locate, path).and_then(|it| it.as_string()).into_iter().for_each(|own| *path = own);
        }
        Ok(Archive::write_uncompressed(&model, &self.settings, &sections))
    }
}
