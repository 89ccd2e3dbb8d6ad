// How soon the editor redraws after a keystroke, with 100,000 values open. It fails if that takes over 100 ms.
import { launchChromium } from "../e2e/support/browsers.ts";
import { serveSite } from "../e2e/support/serve.ts";

const keystrokes = 21;
const boundMs = 100;

/** What probe.js adds to the page. */
declare const probe: { edit(label: string, text: string): Promise<number> };

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** A rover holds 13 values, and a waypoint 5. */
const rovers = lines(
  7700,
  (i) => `sim::Rover r${i};\nr${i}.leader = &r${(i + 1) % 7700};\nr${i}.battery = ${i / 7};`,
);
const cases = [
  {
    name: "One array of 100,000 `double`s",
    file: `double a[100000];\n${lines(100_000, (i) => `a[${i}] = ${i / 7};`)}`,
    opens: ["a[0…9999]", "a[0…99]"],
    field: "a[0]",
  },
  {
    name: "A vector of 20,000 waypoints",
    file: `sim::Mission m;\nRESIZE_STL m.route = 20000;\n${lines(20_000, (i) => `m.route[${i}].east = ${i / 7};`)}`,
    opens: [],
    field: "m.clock",
  },
  { name: "7,700 linked rovers", file: rovers, opens: ["r0"], field: "r0.battery" },
  { name: "The same, typing a string", file: rovers, opens: [], field: "r0.name" },
];

const [site, browser] = [await serveSite(), await launchChromium()];
const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
await page.addInitScript({ path: `${import.meta.dirname}/probe.js` });
await page.goto(site.url);
await page.getByRole("button", { name: "Open the sample" }).click();
await page.getByRole("tab", { name: "Live object" }).click();

console.log(`\nFrom a keystroke to the frame that shows it in the preview; medians of ${keystrokes}\n`);
console.log(
  "| Objects | Checkpoint | Object graph | JSON | Image | Bound | |\n|---|---|---|---|---|---|---|",
);
for (const { name, file, opens, field } of cases) {
  const upload = { name: "objects.chkpnt", mimeType: "text/plain", buffer: Buffer.from(file) };
  await page.getByLabel("Open checkpoint").setInputFiles(upload);
  for (const row of opens) await page.getByTitle(row, { exact: true }).locator(".fold").first().click();
  await page.getByRole("textbox", { name: field, exact: true }).click();
  const medians: number[] = [];
  for (const format of await page.locator(".formats button:has(small)").all()) {
    await format.click();
    const times: number[] = [];
    for (let key = 0; key < keystrokes; key++) {
      times.push(
        await page.evaluate(([label, text]) => probe.edit(label, text), [field, `${1001 + key}`] as const),
      );
      await page.waitForTimeout(100);
    }
    medians.push(times.toSorted((a, b) => a - b)[keystrokes >> 1] ?? NaN);
  }
  const holds = medians.every((time) => time <= boundMs);
  const cells = medians.map((time) => `${time.toFixed(0)} ms`).join(" | ");
  console.log(`| ${name} | ${cells} | ${boundMs} ms | ${holds ? "holds" : "MISSED"} |`);
  if (!holds) process.exitCode = 1;
}
await browser.close();
site.stop();
