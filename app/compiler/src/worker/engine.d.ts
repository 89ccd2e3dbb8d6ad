/** What the script that wasm-bindgen generates from app/worker gives. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  probe(): string;
  Importer: new (
    command: string,
    probed: string,
    folders: string,
    isLibraryBundled: boolean,
  ) => {
    push(chunk: Uint8Array): void;
    finish(
      read: (path: string) => Uint8Array | undefined,
      ask: (questions: string) => string,
      locate: (path: string) => string,
    ): Uint8Array<ArrayBuffer>;
    free(): void;
  };
};

declare function importScripts(address: string): void;
