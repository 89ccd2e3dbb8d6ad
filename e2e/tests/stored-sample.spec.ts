// What version 1 kept in IndexedDB. The samples are never made again: if this fails, the store needs a migration.
import { readFileSync } from "node:fs";
import path from "node:path";
import { repositoryDir } from "../support/clang.ts";
import { Explorer, expect, test } from "../support/explorer.ts";

const sample = (part: string): number[] => [
  ...readFileSync(path.join(repositoryDir, "e2e", "samples", `stored-1-${part}.bin`)),
];

/** Runs in the browser. */
function storeAsVersion1({ model, work }: { model: number[]; work: number[] }): Promise<unknown> {
  const name = "cart.json";
  const record = { name, stamp: 0.5, time: 1e12, fingerprint: `${name} 6557 0`, work: new Uint8Array(work) };
  const opening = indexedDB.open("cxxray", 1);
  opening.onupgradeneeded = (): void => {
    opening.result.createObjectStore("records").put(record, name);
    opening.result.createObjectStore("models").put(new Uint8Array(model), name);
  };
  return new Promise((resolve) => (opening.onsuccess = resolve));
}

test("a workspace that version 1 stored opens whole", async ({ page }) => {
  const [site, explorer] = [process.env.SITE_URL ?? "", new Explorer(page)];
  // Any address of the site will do that does not start the page.
  await page.goto(`${site}worker.js`);
  await page.evaluate(storeAsVersion1, { model: sample("model"), work: sample("work") });

  await page.goto(`${site}#dump=cart.json&type=Cart&tab=live`);
  await expect(explorer.target()).toContainText("i386-linux-gnu");
  await expect(page.getByLabel("cart.wheels", { exact: true })).toHaveValue("6");
  await explorer.tab("Annotations");
  await expect(page.getByLabel("Units of mass")).toHaveValue("kg");
  await page.goto(`${site}#dump=cart.json&generator=mine`);
  await expect(page.getByRole("region", { name: "Output" })).toHaveText("All of Cart");
  expect(explorer.errors).toEqual([]);
});
