// The worker that runs clang. The page ends it to stop a run, and the open dumps are safe in another.
import { unpack } from "../files.ts";
import { messageOf, stopped, type Job, type Tools } from "../messages.ts";
import { Compilation } from "./compile.ts";

async function start(tools: Tools): Promise<Compilation> {
  importScripts(URL.createObjectURL(tools.engineScript));
  await wasm_bindgen({ module_or_path: tools.engine });
  return new Compilation(tools.clang, await unpack(tools.headers));
}

// The engine listens to the worker's own messages once it has started, so jobs come through a port.
self.addEventListener(
  "message",
  ({ data, ports: [port] }: MessageEvent<Tools>) => {
    const starting = start(data);
    port?.addEventListener("message", ({ data: job }: MessageEvent<Job>) => {
      starting
        .then((compilation) => compilation.compile(job))
        .then(
          (outcome) => {
            port.postMessage({ outcome, isSpent: false });
          },
          (error: unknown) => {
            port.postMessage({ outcome: stopped(messageOf(error)), isSpent: true });
          },
        );
    });
    port?.start();
  },
  { once: true },
);
