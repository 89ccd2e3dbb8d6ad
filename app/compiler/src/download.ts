// Fetches the compiler from the site, and keeps it for use offline.
import { gunzip } from "./files.ts";
import type { Tools } from "./messages.ts";

export interface Asset {
  /** It holds a hash of the contents. */
  name: string;
  bytes: number;
}

/** tools/build.ts puts this in. */
declare const ASSETS: { clang: Asset; headers: Asset };

/** Is told how many bytes have come, of how many. */
export type Progress = (done: number, all: number) => void;

const site = new URL(".", document.baseURI).href;
/** public/offline.js serves the scripts from this cache when there is no network. */
const CACHE = `cxxray ${site}clang/`;
const SCRIPTS = ["editor.js", "worker.js"];
const address = (name: string): string => `${site}clang/${name}`;

export async function download(progress: Progress, signal: AbortSignal): Promise<[Tools, Blob]> {
  const cache = await openCache();
  let done = 0;
  const asset = async ({ name, bytes }: Asset): Promise<Blob> => {
    const kept = await (await cache?.match(address(name)))?.blob();
    if (kept?.size === bytes) return kept;
    const count = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller): void {
        progress((done += chunk.length), ASSETS.clang.bytes + ASSETS.headers.bytes);
        controller.enqueue(chunk);
      },
    });
    const blob = await new Response((await get(address(name), signal)).body?.pipeThrough(count)).blob();
    // With a full store the compiler still works, and is fetched again next time.
    await cache?.put(address(name), new Response(blob)).catch(() => undefined);
    return blob;
  };
  const file = async (url: string): Promise<Blob> => (await get(url, signal)).blob();
  const [clang, headers, engine, engineScript, script] = await Promise.all([
    asset(ASSETS.clang).then((blob) => compile(gunzip(blob))),
    asset(ASSETS.headers),
    file(`${site}cxxray-worker_bg.wasm`).then(compile),
    file(`${site}cxxray-worker.js`),
    file(address("worker.js")),
  ]);
  if (cache) await keepScripts(cache).catch(() => undefined);
  return [{ clang, headers, engine, engineScript }, script];
}

/** There is none over plain HTTP. `cxxray open` needs none, and has another address each time. */
async function openCache(): Promise<Cache | undefined> {
  const isServed = new URLSearchParams(location.search).has("input");
  return isSecureContext && !isServed ? caches.open(CACHE).catch(() => undefined) : undefined;
}

async function keepScripts(cache: Cache): Promise<void> {
  await cache.addAll(SCRIPTS.map(address));
  const wanted = [...SCRIPTS, ASSETS.clang.name, ASSETS.headers.name].map(address);
  const stale = (await cache.keys()).filter(({ url }) => !wanted.includes(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
}

async function get(url: string, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { cache: "no-cache", signal });
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response;
}

function compile(bytes: BodyInit): Promise<WebAssembly.Module> {
  return WebAssembly.compileStreaming(
    new Response(bytes, { headers: { "Content-Type": "application/wasm" } }),
  );
}
