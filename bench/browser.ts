// The page in Chromium, beside JSON.parse. It prints a table, and fails if a row misses its bound.
// Usage: tsx bench/browser.ts DUMPS_DIR
import { statSync } from "node:fs";
import path from "node:path";
import { launchChromium, type Page } from "../e2e/support/browsers.ts";
import { serveSite } from "../e2e/support/serve.ts";
import { maxSiteBytes, siteBytes } from "../e2e/support/site-size.ts";

const rounds = Number(process.env.ROUNDS ?? 7);
/** The bound on a search keystroke, and on opening a type. */
const maxStepMs = 100;
const searches = ["Module", "basic block", "smallvector", "getelemptr", "e"];
const types = [
  "llvm::Module",
  "llvm::Value",
  "llvm::Function",
  "llvm::DataLayout",
  "llvm::BasicBlock",
  "llvm::GlobalVariable",
];

/** What probe.js adds to the page. Times are in milliseconds. */
interface Probe {
  firstHit(name: string): Promise<number>;
  longestTask(): number;
  type(text: string): Promise<number>;
  open(key: string): Promise<number>;
  parse(): Promise<number>;
}
declare const probe: Probe;

const dumpsDir = process.argv[2] ?? "";
const dump = path.join(dumpsDir, "module14.json");
const site = await serveSite();
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const ms = (value: number): string => `${value.toFixed(0)} ms`;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;

/** Runs `measure` in a new browser with the page open. */
async function inPage<T>(measure: (page: Page) => Promise<T>): Promise<T> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
    await page.addInitScript({ path: path.join(import.meta.dirname, "probe.js") });
    await page.goto(site.url);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    // A user takes longer than this to find a file, and the browser is still starting.
    await page.waitForTimeout(2000);
    return await measure(page);
  } finally {
    await browser.close();
  }
}

async function open(page: Page, file: string, typeName: string): Promise<number> {
  const opening = page.evaluate((name) => probe.firstHit(name), typeName);
  await page.locator("input[type=file]").first().setInputFiles(file);
  return opening;
}

async function parse(page: Page): Promise<number> {
  const parsing = page.evaluate(() => probe.parse());
  await page.locator("#peer").setInputFiles(dump);
  return parsing;
}

const prefixes = searches.flatMap((text) => Array.from(text, (_, index) => text.slice(0, index + 1)));
const saved = path.join(dumpsDir, "module14.cxxray");
const times = { dump: [] as number[], peer: [] as number[], saved: [] as number[], task: [] as number[] };
const steps = new Map<string, number[]>();

/** Times one of a user's steps, after the moment that a quick user takes between two. */
async function step(page: Page, name: string, measure: () => Promise<number>): Promise<void> {
  await page.waitForTimeout(200);
  steps.set(name, [...(steps.get(name) ?? []), await measure()]);
}

for (let round = 0; round < rounds; round++) {
  await inPage(async (page) => {
    times.dump.push(await open(page, dump, "Module"));
    await page.getByText("Stored in this browser.").waitFor();
    times.task.push(await page.evaluate(() => probe.longestTask()));
    for (const text of prefixes)
      await step(page, `typing ${text}`, () => page.evaluate((it) => probe.type(it), text));
    for (const key of types)
      await step(page, `opening ${key}`, () => page.evaluate((it) => probe.open(it), key));
    const downloading = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await (await downloading).saveAs(saved);
  });
  times.peer.push(await inPage(parse));
  times.saved.push(await inPage((page) => open(page, saved, "Module")));
}
const hugeDump = path.join(dumpsDir, "huge.json");
const hugeTime = await inPage((page) => open(page, hugeDump, "LastType"));
site.stop();

function row(work: string, measured: string, bound: string, holds: boolean): void {
  console.log(`| ${work} | ${measured} | ${bound} | ${holds ? "holds" : "MISSED"} |`);
  if (!holds) process.exitCode = 1;
}

function slowest(kind: string, work: string): void {
  const medians = [...steps]
    .filter(([name]) => name.startsWith(kind))
    .map(([name, all]) => ({ name, time: median(all) }));
  const worst = medians.reduce((a, b) => (b.time > a.time ? b : a));
  const usual = median(medians.map(({ time }) => time));
  row(
    work,
    `${ms(usual)} as a rule, ${ms(worst.time)} at worst (${worst.name})`,
    ms(maxStepMs),
    worst.time <= maxStepMs,
  );
}

const [ours, peer, again, task] = [
  median(times.dump),
  median(times.peer),
  median(times.saved),
  Math.max(...times.task),
];
const hugeBytes = statSync(hugeDump).size;
console.log(`\nChromium, on a dump of ${megabytes(statSync(dump).size)}; medians of ${rounds} rounds\n`);
console.log("| Work | Measured | Bound | |\n|---|---|---|---|");
row(
  "Drop to first search hit",
  `${ms(ours)}, ${(ours / peer).toFixed(2)} of JSON.parse's ${ms(peer)}`,
  "0.5",
  ours <= peer / 2,
);
row("Longest main-thread task while loading", task > 0 ? ms(task) : "under 50 ms", "100 ms", task <= 100);
slowest("typing", "A search keystroke");
slowest("opening", "Opening a type");
row(
  `A dump of ${megabytes(hugeBytes)}`,
  `opens in ${(hugeTime / 1000).toFixed(1)} s`,
  "over 4 GiB",
  hugeBytes > 2 ** 32,
);
const download = siteBytes();
row(
  "The site, gzipped, without the samples, the manual and the compiler",
  megabytes(download),
  megabytes(maxSiteBytes),
  download <= maxSiteBytes,
);

const speedUp = `${ms(again)} to the first hit, ${(ours / again).toFixed(1)} times as fast as its dump`;
console.log(`\nThe same model as a .cxxray file of ${megabytes(statSync(saved).size)}: ${speedUp}.`);
