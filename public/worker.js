// Starts the engine. Trunk's own loader would hide a failure from the page, which hears only of errors.
self.addEventListener("unhandledrejection", (event) => {
  reportError(event.reason);
});
importScripts("cxxray-worker.js");
void wasm_bindgen({ module_or_path: "cxxray-worker_bg.wasm" });
