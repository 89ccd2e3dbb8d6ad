// The service worker, which keeps the site's own files so that it works offline after one visit.
// The network goes first, so a new release is never hidden behind an old one.
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const site = scope.registration.scope;
const cacheName = `cxxray ${site}`;
/** The compiler puts itself there on its first use. */
const compilerCacheName = `${cacheName}clang/`;

/** The files that index.html does not link to. */
const unlinked = [
  "worker.js",
  "cxxray-worker.js",
  "cxxray-worker_bg.wasm",
  "samples/rover.json.gz",
  "samples/rover.hpp",
];

/**
 * Replaces the kept files with those of the present release, all together or not at all.
 * @returns {Promise<void>}
 */
async function keepSite() {
  const page = await (await fetch(site, { cache: "no-cache" })).text();
  const linked = Array.from(page.matchAll(/<link[^>]* href="?\.\/([^" >]+)/g), (match) => match[1] ?? "");
  const urls = new Set([site, ...linked, ...unlinked].map((url) => new URL(url, site).href));
  const cache = await caches.open(cacheName);
  const keptPage = await (await cache.match(site, { ignoreVary: true }))?.text();
  if (keptPage !== page && (await caches.has(compilerCacheName))) {
    // The editor's scripts must be of the page's release.
    const compiler = await caches.open(compilerCacheName);
    const scripts = (await compiler.keys()).filter(({ url }) => url.endsWith(".js"));
    await compiler.addAll(scripts.map(({ url }) => new Request(url, { cache: "no-cache" })));
  }
  await cache.addAll(Array.from(urls, (url) => new Request(url, { cache: "no-cache" })));
  const stale = (await cache.keys()).filter(({ url }) => !urls.has(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function respond(request) {
  try {
    // The page and its worker must be of one release, whatever the host lets browsers cache.
    return await fetch(request, { cache: "no-cache" });
  } catch {
    const isPage = request.mode === "navigate" && !request.url.startsWith(`${site}manual/`);
    const kept = await caches.match(isPage ? site : request.url, {
      cacheName: request.url.startsWith(`${site}clang/`) ? compilerCacheName : cacheName,
      ignoreSearch: true,
      ignoreVary: true,
    });
    return kept ?? Response.error();
  }
}

scope.addEventListener("install", (event) => {
  event.waitUntil(keepSite().then(() => scope.skipWaiting()));
});

scope.addEventListener("activate", (event) => {
  event.waitUntil(scope.clients.claim());
});

scope.addEventListener("fetch", (event) => {
  event.respondWith(respond(event.request));
  if (event.request.mode === "navigate") {
    // Offline, the files that are kept stay as they are.
    event.waitUntil(keepSite().catch(() => undefined));
  }
});
