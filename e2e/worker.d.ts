/** What the script that wasm-bindgen generates gives to public/worker.js. */
declare function wasm_bindgen(options: { module_or_path: Response }): Promise<unknown>;
