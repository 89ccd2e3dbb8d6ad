// Starts the engine. Trunk's own loader would hide a failure from the page, which hears only of errors.
self.addEventListener("unhandledrejection", (event) => {
  reportError(event.reason);
});

/**
 * Gets a file of the present release, whatever the host lets browsers cache.
 * The page names the worker after the site, because the worker's own address is that of a blob.
 * @param {string} file
 * @returns {Promise<Response>}
 */
function fetchFresh(file) {
  return fetch(new URL(file, self.name), { cache: "no-cache" });
}

/** @returns {Promise<void>} */
async function start() {
  const [module, script] = await Promise.all([
    fetchFresh("cxxray-worker_bg.wasm"),
    fetchFresh("cxxray-worker.js").then((response) => response.blob()),
  ]);
  importScripts(URL.createObjectURL(script));
  await wasm_bindgen({ module_or_path: module });
}

void start();
