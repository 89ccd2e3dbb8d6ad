// Clang in the page, beside native clang. It prints a table, and fails if a row misses its bound.
// Usage: tsx bench/editor.ts
import { execFileSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { launchChromium, type Page } from "../e2e/support/browsers.ts";
import { dumpArguments } from "../e2e/support/clang.ts";
import { serveSite } from "../e2e/support/serve.ts";

const rounds = Number(process.env.ROUNDS ?? 7);
const [maxEditMs, maxRatio] = [500, 6];
const plain = (name: string): string =>
  `#include <stdint.h>\nstruct Packet { uint8_t kind; uint32_t ${name}; };`;
const containers =
  "#include <string>\n#include <vector>\nstruct Crew { std::string name; std::vector<int> shifts; };";

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
const ms = (value: number): string => `${value.toFixed(0)} ms`;
const dir = mkdtempSync(path.join(tmpdir(), "cxxray-bench-"));
const dump = path.join(dir, "dump.json");

/** The time from a paste into an element until the frame that shows a member. */
function paste(page: Page, selector: string, text: string, member: string): Promise<number> {
  return page.evaluate(`(async () => {
    const [start, clipboardData] = [performance.now(), new DataTransfer()];
    clipboardData.setData("text/plain", ${JSON.stringify(text)});
    const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
    document.querySelector("${selector}").dispatchEvent(event);
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(".member-row [title=${member}]"));
    return performance.now() - start;
  })()`);
}

function native(library: string): number {
  const [output, start] = [openSync(dump, "w"), performance.now()];
  execFileSync("clang++-19", [...dumpArguments, `-stdlib=${library}`, "-"], {
    input: containers,
    stdio: ["pipe", output],
  });
  closeSync(output);
  return performance.now() - start;
}

const site = await serveSite();
const times = { first: [] as number[], edit: [] as number[], open: [] as number[] };
const peers = new Map(
  ["libc++", "libstdc++"].map((library) => [library, { times: [] as number[], bytes: 0 }]),
);
for (let round = 0; round < rounds; round++) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  await page.goto(site.url);
  await page.waitForTimeout(2000);
  times.first.push(await paste(page, "body", plain("first"), "first"));
  for (const name of ["a", "b", "c", "d", "e"]) {
    await page.waitForTimeout(500);
    await page.locator(".cm-content").press("Control+a");
    times.edit.push(await paste(page, ".cm-content", plain(name), name));
  }
  await page.waitForTimeout(500);
  times.open.push(await paste(page, "body", containers, "shifts"));
  await browser.close();
  for (const [library, peer] of peers) {
    peer.times.push(native(library));
    peer.bytes = statSync(dump).size;
  }
}
site.stop();
rmSync(dir, { recursive: true });

function row(work: string, measured: string, bound: string, holds: boolean): void {
  console.log(`| ${work} | ${measured} | ${bound} | ${holds ? "holds" : "MISSED"} |`);
  if (!holds) process.exitCode = 1;
}

console.log(`\nChromium; medians of ${rounds} rounds\n\n| Work | Measured | Bound | |\n|---|---|---|---|`);
const [edit, slowest, open] = [median(times.edit), Math.max(...times.edit), median(times.open)];
row(
  "An edit to a plain header",
  `${ms(edit)}, and ${ms(slowest)} at worst`,
  ms(maxEditMs),
  edit <= maxEditMs,
);
for (const [library, peer] of peers) {
  const time = median(peer.times);
  const measured = `${ms(open)}, ${(open / time).toFixed(1)} times native clang's ${ms(time)} for ${(peer.bytes / 1e6).toFixed(0)} MB`;
  row(`<string> and <vector>, beside ${library}`, measured, String(maxRatio), open <= maxRatio * time);
}
console.log(`\nThe first paste, with the compiler fetched over loopback: ${ms(median(times.first))}.`);
