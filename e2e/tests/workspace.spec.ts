// Merging, storing, saving and working offline.
import { dumpSource } from "../support/clang.ts";
import { runCli } from "../support/cli.ts";
import { Explorer, expect, test } from "../support/explorer.ts";
import { serveSite } from "../support/serve.ts";

const shared = "struct Shared { int i; };";

function twoDumps(dir: string): [string, string] {
  return [
    dumpSource(dir, "a", `${shared} struct OnlyA {}; struct Clash { int x; };`),
    dumpSource(dir, "b", `${shared} struct OnlyB {}; struct Clash { int x; int extra; };`),
  ];
}

test("dumps that are picked together merge, and their conflicts are shown", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.pick(...twoDumps(dir));
  await expect(explorer.heading()).toHaveText("a.json + b.json");
  await expect(explorer.types().locator(".label")).toContainText([
    "Clash",
    "Clash",
    "OnlyA",
    "OnlyB",
    "Shared",
  ]);
  await expect(explorer.types().filter({ hasText: "Shared" })).toHaveCount(1);
  await page.getByText(/^1 conflicting definition/).click();
  await expect(page.getByRole("region", { name: "Conflicting definitions" })).toContainText(
    /Clash has two definitions, at a\.hpp:1 and b\.hpp:1.*extra/,
  );
  await page.getByRole("link", { name: "Compare their layouts" }).click();
  await expect(page.getByRole("row", { name: "extra" })).toContainText("added");
});

test("open dumps merge on request, unless their targets differ", async ({ explorer, page, dir }) => {
  for (const dump of twoDumps(dir)) await explorer.open(dump);
  await page.getByRole("button", { name: "Merge" }).click();
  await expect(explorer.heading()).toHaveText("a.json + b.json");
  await explorer.show("OnlyA");
  await explorer.show("OnlyB");

  const dumpFor = (target: string): string =>
    dumpSource(dir, target, shared, [`--target=${target}-linux-gnu`]);
  await explorer.pick(dumpFor("aarch64"), dumpFor("i386"));
  await expect(page.getByRole("alert").first()).toContainText("cannot be merged");
  await page.getByRole("button", { name: "Open them apart" }).click();
  await expect(explorer.dumps()).toHaveText([
    "a.json",
    "b.json",
    "a.json + b.json",
    "aarch64.json",
    "i386.json",
  ]);
});

test("a newer dump of the same name can replace the earlier one", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "model", "struct S { int old; };"));
  await explorer.chooseTarget("i386-linux-gnu");
  await explorer.pick(dumpSource(dir, "model", "struct S { int young; };"));
  await expect(explorer.dumps()).toHaveText(["model.json", "model.json (2)"]);
  await page.getByRole("button", { name: "Replace it" }).click();
  await expect(explorer.dumps()).toHaveText(["model.json"]);
  await explorer.show("S");
  await expect(explorer.member("young")).toBeVisible();
  await expect(explorer.target()).toContainText("i386-linux-gnu");
});

test("closing a dump deletes it, and can be undone", async ({ explorer, page, dir }) => {
  for (const dump of twoDumps(dir)) await explorer.open(dump);
  await explorer.chooseTarget("i386-linux-gnu");
  await explorer.stored();
  await page.getByRole("button", { name: "Close a.json" }).click();
  await page.getByRole("button", { name: "Close b.json" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(explorer.target()).toContainText("i386-linux-gnu");
  await explorer.stored();
  await page.goto(process.env.SITE_URL ?? "");
  await expect(explorer.heading()).toHaveText("b.json");
  await expect(explorer.dumps()).toHaveText(["b.json"]);
});

test("stored data can be deleted, and what is open stays", async ({ explorer, page, dir }) => {
  await explorer.open(twoDumps(dir)[0]);
  await explorer.stored();
  await page.getByRole("button", { name: "Delete stored data" }).click();
  await expect(page.getByText("Deleted the stored data")).toBeVisible();
  await explorer.chooseTarget("i386-linux-gnu");
  await explorer.show("Shared");
  await page.reload();
  await expect(page.getByText("Drop a.json here")).toBeVisible();
});

for (const [change, tab, box, isTicked] of [
  ["a value", "Live object", "rover.parked", false],
  ["an annotation", "Annotations", "battery is hidden", true],
] as const) {
  test(`${change} that a busy engine has yet to take is not called stored, and leaving asks first`, async ({
    explorer,
    page,
  }) => {
    await explorer.openSample();
    await explorer.tab("Live object");
    await page.getByRole("button", { name: "New object" }).click();
    await explorer.tab(tab);
    const checkbox = page.getByRole("checkbox", { name: box });
    await checkbox.focus();
    await explorer.stored();

    const release = await explorer.holdEngine();
    await checkbox.setChecked(isTicked);
    await expect(page.getByRole("contentinfo")).toContainText("Storing…");
    const asking = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    expect((await asking).type()).toBe("beforeunload");
    await (await asking).dismiss();

    await release();
    await explorer.stored();
    page.on("dialog", (dialog) => {
      explorer.errors.push(new Error("The page asked, though all was stored."));
      void dialog.accept();
    });
    await page.reload();
    await expect(checkbox).toBeChecked({ checked: isTicked });
  });
}

test("a full store is reported and loses nothing that is open", async ({ explorer, page, context }) => {
  const session = await context.newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await explorer.openSample();
  await expect(page.getByRole("alert")).toContainText(/Could not store rover\.json.*is full/);
  await expect(page.getByRole("contentinfo")).toContainText("Not stored");
  await explorer.show("sim::Wheel");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await page.getByRole("button", { name: "Store again" }).click();
  await explorer.stored();
});

test("a refused store is reported, and the page works without it", async ({ explorer, page }) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = (): never => {
      throw new DOMException("Blocked", "SecurityError");
    };
  });
  await page.reload();
  await explorer.openSample();
  await expect(page.getByRole("alert")).toContainText("The browser refused (SecurityError)");
  await explorer.show("sim::Wheel");
});

test("two tabs do not overwrite each other", async ({ explorer, page, context }) => {
  await explorer.openSample();
  await explorer.stored();
  const second = new Explorer(await context.newPage());
  await second.page.goto(page.url());
  await second.chooseTarget("i386-linux-gnu");
  await second.stored();
  await explorer.chooseTarget("wasm32-unknown-unknown");
  await expect(page.getByText("Another tab has stored its own rover.json")).toBeVisible();
  await explorer.stored();

  for (const [tab, target] of [
    [explorer, "wasm32"],
    [second, "i386"],
  ] as const) {
    await tab.page.reload();
    await expect(tab.target()).toContainText(target);
    await expect(tab.dumps()).toHaveCount(2);
  }
});

test("a saved file opens in the page and on the command line, with its settings", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.pick(...twoDumps(dir));
  await explorer.chooseTarget("i386-linux-gnu");
  const file = await explorer.download("Save", dir);
  expect(runCli("layout", file, "--json")).toMatch(/"i386-linux-gnu".*OnlyA.*OnlyB/s);

  await page.getByRole("button", { name: "Close a.json" }).click();
  await explorer.open(file);
  await expect(explorer.target()).toContainText("i386-linux-gnu");
  await page.getByText(/^1 conflicting definition/).click();
  await expect(page.getByRole("region", { name: "Conflicting definitions" })).toBeVisible();
});

test("the theme can be chosen, and is remembered", async ({ explorer, page }) => {
  await expect(explorer.heading()).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.getByLabel("Theme").selectOption("Dark");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 31)");
});

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("all is as it was after a reload, and offline", async ({ page, dir }) => {
    const [site, explorer] = [await serveSite(), new Explorer(page)];
    await page.goto(site.url);
    await explorer.open(dumpSource(dir, "cart", "struct Cart { int wheels; double mass; };"));
    await explorer.chooseTarget("i386-linux-gnu");
    await explorer.show("Cart");
    await explorer.tab("Live object");
    await page.getByRole("button", { name: "New object" }).click();
    await page.getByLabel("cart.wheels", { exact: true }).fill("6");
    const check = async (): Promise<void> => {
      await expect(page.getByLabel("cart.wheels", { exact: true })).toHaveValue("6");
      await expect(page.getByRole("listbox", { name: "Preview" })).toContainText("cart.wheels = 6 ;");
      await expect(explorer.heading()).toHaveText("Cart");
      await expect(explorer.target()).toContainText("i386-linux-gnu");
    };
    await check();
    await explorer.stored();
    await page.reload();
    await check();

    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    site.stop();
    await page.context().setOffline(true);
    await page.reload();
    await check();
    await page.getByRole("link", { name: "cxxray" }).click();
    await explorer.openSample();
    expect(explorer.errors).toEqual([]);
  });
});
