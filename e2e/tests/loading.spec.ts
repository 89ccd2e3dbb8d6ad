import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { dumpSource } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

const point = "struct Point { char tag; double x; };";

test("bad files get their cause and the command, and what was open stays", async ({
  explorer,
  page,
  dir,
}) => {
  const good = readFileSync(dumpSource(dir, "point", point));
  const text = execFileSync("clang++-19", ["-fsyntax-only", "-Xclang", "-ast-dump", "point.hpp"], {
    cwd: dir,
  });
  const cases: [string, string | Buffer, RegExp][] = [
    ["empty.json", "", /empty/],
    ["package.json", '{"name": "other"}', /not a clang/],
    ["cut.json", good.subarray(0, good.length - 200), /cut off|ends/],
    ["text.json", text, /text/],
  ];
  await explorer.openSample();
  for (const [name, contents, cause] of cases) {
    writeFileSync(path.join(dir, name), contents);
    await explorer.pick(path.join(dir, name));
    await expect(page.getByRole("alert")).toContainText(`Could not open ${name}`);
    await expect(page.getByRole("alert").locator("p").first()).toContainText(cause);
    await expect(page.getByRole("alert")).toContainText("-ast-dump=json");
    await expect(explorer.member("battery")).toBeVisible();
  }
  await page.getByRole("button", { name: "Dismiss" }).click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await explorer.show("sim::Wheel");
});

test("a dump of a failed compile opens, flagged", async ({ explorer, page, dir }) => {
  expect(() => dumpSource(dir, "broken", `${point} struct Broken { Missing member; };`)).toThrow();
  expect(existsSync(path.join(dir, "broken.json"))).toBe(true);
  await explorer.open(path.join(dir, "broken.json"));
  await explorer.show("Point");
  await expect(page.getByRole("alert")).toContainText("failed compile");
});

test("a dropped file opens beside the others, and closes alone", async ({ explorer, page, dir }) => {
  await explorer.openSample();
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "point.json"));
      return transfer;
    },
    readFileSync(dumpSource(dir, "point", point), "utf8"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(explorer.heading()).toHaveText("point.json");
  await explorer.show("Point");

  await page.getByRole("link", { name: "rover.json" }).click();
  await explorer.show("sim::Wheel");
  await page.getByRole("button", { name: "Close rover.json" }).click();
  await expect(explorer.heading()).toHaveText("point.json");
  await page.getByRole("button", { name: "Close point.json" }).click();
  await expect(page.getByRole("region", { name: "Drop zone" })).toBeVisible();
});

test("an address waits for its dump", async ({ explorer, page, dir }) => {
  await page.goto(`${page.url()}#dump=point.json&type=Point`);
  await expect(page.getByText("Drop point.json here")).toBeVisible();
  await explorer.pick(dumpSource(dir, "point", point));
  await expect(explorer.member("tag")).toBeVisible();
});

test("dumps open as people save them", async ({ explorer, page, dir }) => {
  const source = "struct Größe { char tag; double x; }; static_assert(sizeof(Größe) == 16);";
  const text = readFileSync(dumpSource(dir, "clean", source), "utf8");
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const other = readFileSync(dumpSource(dir, "point", point), "utf8");
  const forms: Record<string, string | Buffer> = {
    "windows.json": windows,
    "powershell.json": Buffer.from(windows, "utf16le"),
    "big-endian.json": Buffer.from(windows, "utf16le").swap16(),
    "packed.json.gz": gzipSync(text),
    "compact.json": JSON.stringify(JSON.parse(text)),
    "tabs.json": JSON.stringify(JSON.parse(text), null, "\t"),
    "escaped.json": text.replaceAll("ö", "\\u00f6"),
    "two-units.json": other + text,
  };
  for (const [name, contents] of Object.entries(forms)) {
    writeFileSync(path.join(dir, name), contents);
    await explorer.open(path.join(dir, name));
    await explorer.show("Größe");
    await expect(page.locator(".facts")).toContainText(/clean\.hpp:1.*16 bytes.*computed/);
  }
});

test("loading shows progress, leaves the page usable and can be cancelled", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.openSample();
  const dump = dumpSource(dir, "slow", point);
  writeFileSync(dump, readFileSync(dump, "utf8").replace("{", `{${" ".repeat(60_000_000)}`));
  // A slow disk: the test must not race the reader.
  const [worker] = page.workers();
  await worker?.evaluate(() => {
    const read = Reflect.get(ReadableStreamBYOBReader.prototype, "read");
    ReadableStreamBYOBReader.prototype.read = async function <T extends ArrayBufferView>(
      view: T,
    ): Promise<ReadableStreamReadResult<T>> {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return read.bind(this)(view);
    };
    const cancel = Reflect.get(ReadableStreamBYOBReader.prototype, "cancel");
    ReadableStreamBYOBReader.prototype.cancel = function (): Promise<void> {
      Reflect.set(self, "wasCancelled", true);
      return cancel.call(this);
    };
  });

  await explorer.pick(dump);
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /^[1-9]/);
  await explorer.show("sim::Wheel");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => worker?.evaluate(() => "wasCancelled" in self)).toBe(true);
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText(["rover.json"]);
  await expect(explorer.heading()).toHaveText("sim::Wheel");
});

test("a dead worker is reported, and the dumps come back with their settings", async ({ explorer, page }) => {
  const kill = async (): Promise<void> => {
    const worker = page.workers().at(-1);
    const closing = new Promise((resolve) => worker?.once("close", resolve));
    await worker?.evaluate(() => void setTimeout(() => void Promise.reject(new Error("out of memory")), 50));
    await closing;
  };
  await explorer.openSample();
  await explorer.chooseTarget("i386-linux-gnu");
  await explorer.stored();
  await kill();
  await expect(page.getByRole("alert")).toContainText(/engine stopped.*out of memory.*started again/s);
  await expect(explorer.member("battery")).toBeVisible();
  await expect(explorer.target()).toContainText("i386-linux-gnu");

  await kill();
  await page.getByRole("button", { name: "Open the dumps again" }).click();
  await expect(explorer.heading()).toHaveText("rover.json");
  explorer.errors.length = 0;
});

test("an engine that cannot be fetched is reported", async ({ explorer, page, context }) => {
  await context.route("**/cxxray-worker_bg.wasm", (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("engine stopped");
  await context.unrouteAll();
  await explorer.openSample();
  explorer.errors.length = 0;
});
