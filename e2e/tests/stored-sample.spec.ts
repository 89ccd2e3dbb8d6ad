// What version 1 kept in IndexedDB. The samples are never made again: if this fails, the store needs a migration.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "../support/browsers.ts";
import { dumpSource, repositoryDir } from "../support/clang.ts";
import { Explorer, expect, test } from "../support/explorer.ts";

/** One dump in the store, with its bytes in base 64. */
interface Stored {
  record: { name: string; stamp: number; time: number; fingerprint: string; work: string };
  model: string;
}

const sample = (name: string): Buffer => readFileSync(path.join(repositoryDir, "e2e", "samples", name));
const frozenFile = (name: string): string => path.join(repositoryDir, "engine/tests/stored/samples", name);
const everyVariant = JSON.parse(sample("stored-1-every-variant.json").toString()) as Stored[];
const site = (): string => process.env.SITE_URL ?? "";

/** Runs in the browser. */
function storeAsVersion1(dumps: Stored[]): Promise<unknown> {
  const opening = indexedDB.open("cxxray", 1);
  opening.onupgradeneeded = (): void => {
    const records = opening.result.createObjectStore("records");
    const models = opening.result.createObjectStore("models");
    for (const { record, model } of dumps) {
      const [work, types] = [record.work, model].map((text) =>
        Uint8Array.from(atob(text), (it) => it.charCodeAt(0)),
      );
      records.put({ ...record, work }, record.name);
      models.put(types, record.name);
    }
  };
  return new Promise((resolve) => (opening.onsuccess = resolve));
}

async function startWith(page: Page, dumps: Stored[]): Promise<Explorer> {
  // Any address of the site will do that does not start the page.
  await page.goto(`${site()}worker.js`);
  await page.evaluate(storeAsVersion1, dumps);
  return new Explorer(page);
}

/** Checks the work that the frozen samples have on `kept::Cart`. */
async function expectWork(explorer: Explorer, dump: string, mass: string): Promise<void> {
  const { page } = explorer;
  await page.goto(`${site()}#dump=${dump}&type=kept::Cart&tab=live`);
  await expect(explorer.target()).toContainText("x86_64-pc-windows-msvc");
  await expect(page.getByLabel("cart.mass", { exact: true })).toHaveValue(mass);
  await explorer.tab("Annotations");
  await expect(page.getByLabel("Units of mass")).toHaveValue("kg");
  await page.goto(`${site()}#dump=${dump}&generator=mine`);
  await expect(page.getByRole("region", { name: "Output" })).toHaveText("All of Cart");
}

test("a workspace that version 1 stored opens whole", async ({ page }) => {
  const [name, work] = ["cart.json", sample("stored-1-work.bin").toString("base64")];
  const record = { name, stamp: 0.5, time: 1e12, fingerprint: `${name} 6557 0`, work };
  const explorer = await startWith(page, [
    { record, model: sample("stored-1-model.bin").toString("base64") },
  ]);

  await page.goto(`${site()}#dump=cart.json&type=Cart&tab=live`);
  await expect(explorer.target()).toContainText("i386-linux-gnu");
  await expect(page.getByLabel("cart.wheels", { exact: true })).toHaveValue("6");
  await explorer.tab("Annotations");
  await expect(page.getByLabel("Units of mass")).toHaveValue("kg");
  await page.goto(`${site()}#dump=cart.json&generator=mine`);
  await expect(page.getByRole("region", { name: "Output" })).toHaveText("All of Cart");
  expect(explorer.errors).toEqual([]);
});

test("a store with every variant of version 1 opens whole, and again once it is stored anew", async ({
  page,
}) => {
  const explorer = await startWith(page, everyVariant);
  await expectWork(explorer, "every-1.cxxray", "13.5");
  await explorer.stored();
  await page.reload();
  await expectWork(explorer, "every-1.cxxray", "13.5");
  await page.goto(`${site()}#dump=every-1.cxxray&type=Typed`);
  await expect(explorer.offsetOf("d")).toHaveText("4");
  await page.goto(`${site()}#dump=flags-1.cxxray&type=InC`);
  await expect(explorer.offsetOf("d")).toHaveText("2");
  await page.goto(`${site()}#dump=confirmed-1.cxxray&type=Confirmed`);
  await expect(explorer.facts()).toContainText("confirmed");
  expect(explorer.errors).toEqual([]);
});

test("a file with every variant of version 1 opens whole", async ({ explorer }) => {
  await explorer.open(frozenFile("every-1.cxxray"));
  await expectWork(explorer, "every-1.cxxray", "12.5");
});

/** Gives a workspace that has lost its types a new dump. */
async function replaceTypes(explorer: Explorer, dir: string): Promise<void> {
  await expect(explorer.page.getByText("The types of this workspace are damaged")).toBeVisible();
  await explorer.open(dumpSource(dir, "cart", "namespace kept { struct Cart { double mass; }; }"));
  await explorer.page.getByRole("button", { name: "Replace it" }).click();
  await expect(explorer.dumps()).toHaveCount(1);
}

test("stored work outlives a stored model that is damaged", async ({ page, dir }) => {
  const damaged = everyVariant.filter(({ record }) => record.name === "every-1.cxxray");
  const explorer = await startWith(
    page,
    damaged.map(({ record, model }) => ({ record, model: model.slice(0, 400) })),
  );
  await page.goto(site());
  await replaceTypes(explorer, dir);
  await expectWork(explorer, "every-1.cxxray", "13.5");
  expect(explorer.errors).toEqual([]);
});

test("the work in a file that is cut off outlives a reload, and goes to a new dump", async ({
  explorer,
  dir,
}) => {
  const cut = path.join(dir, "cut.cxxray");
  writeFileSync(cut, readFileSync(frozenFile("every-2.cxxray")).subarray(0, -100));
  await explorer.open(cut);
  await explorer.stored();
  await explorer.page.reload();
  await replaceTypes(explorer, dir);
  await expectWork(explorer, "cut.cxxray", "12.5");
});
