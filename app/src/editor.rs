//! The editor and its compiler, which are scripts in app/compiler that are fetched on first use.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = cxxrayEditor)]
    fn import_editor() -> Promise;

    /// src/editor.ts.
    pub(crate) type Editor;
    #[wasm_bindgen(method, js_name = ofText)]
    pub(crate) fn of_text(this: &Editor, text: &str) -> JsValue;
    #[wasm_bindgen(method, js_name = ofFiles)]
    pub(crate) fn of_files(this: &Editor, sources: JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    pub(crate) fn restore(this: &Editor, stored: JsValue) -> JsValue;
    #[wasm_bindgen(method)]
    pub(crate) fn unzip(this: &Editor, zip: &web_sys::File, is_wanted: &Function) -> JsValue;

    /// src/project.ts.
    #[derive(Clone)]
    pub(crate) type Project;
    #[wasm_bindgen(method)]
    pub(crate) fn name(this: &Project) -> String;
    #[wasm_bindgen(method)]
    pub(crate) fn connect(this: &Project, tell: JsValue, is_new: bool) -> JsValue;
    #[wasm_bindgen(method)]
    pub(crate) fn show(this: &Project, element: &JsValue, targets: JsValue);
    #[wasm_bindgen(method)]
    pub(crate) fn cancel(this: &Project);
    #[wasm_bindgen(method)]
    pub(crate) fn add(this: &Project, sources: JsValue, is_meant: bool) -> JsValue;
    #[wasm_bindgen(method, js_name = setTarget)]
    pub(crate) fn set_target(this: &Project, target: &str);
    #[wasm_bindgen(method, js_name = keepDump)]
    pub(crate) fn keep_dump(this: &Project, is_wanted: bool);
    #[wasm_bindgen(method, js_name = setLines)]
    pub(crate) fn set_lines(this: &Project, lines: JsValue);
    #[wasm_bindgen(method)]
    pub(crate) fn mark(this: &Project, path: &str, line: u32);
    #[wasm_bindgen(method)]
    pub(crate) fn reveal(this: &Project, path: &str, line: u32) -> bool;
    #[wasm_bindgen(method, js_name = compileFor)]
    pub(crate) fn compile_for(this: &Project, target: &str) -> JsValue;
}

/// Calls into the editor, once it has been fetched.
pub(crate) async fn with_editor(call: &dyn Fn(&Editor) -> JsValue) -> Result<JsValue, String> {
    outcome(call(outcome(import_editor().into()).await?.unchecked_ref())).await
}

/// What a promise gives, or the message of its error.
pub(crate) async fn outcome(promise: JsValue) -> Result<JsValue, String> {
    Promise::resolve(&promise).await.map_err(|error| error.unchecked_into::<js_sys::Error>().message().into())
}
