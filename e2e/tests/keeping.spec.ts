// No value is lost or changed unasked.
import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Locator, Page } from "@playwright/test";
import { dumpSource } from "../support/clang.ts";
import { button, field, menu, paste, preview } from "../support/controls.ts";
import { expect, test } from "../support/explorer.ts";

const notice = (page: Page): Locator => page.locator(".live .callout.warning");
const statements = (page: Page): Promise<string[]> => preview(page).getByRole("option").allTextContents();

test("a map takes keys in any order, and annotations change no value", async ({ explorer, page, dir }) => {
  await explorer.open(
    dumpSource(dir, "m", "#include <map>\nstruct S { int n; std::map<int, int> map; long rest[4]; };"),
  );
  await explorer.newObject("S");
  await button(page, "Fill with sample values: s").click();
  await expect(field(page, "s.n")).not.toHaveValue("0");
  await paste(
    page,
    "S s ; RESIZE_STL s.map = 2 ; s.map[0].first = 5 ; s.map[0].second = 50 ; s.map[1].first = 6 ;",
  );
  await preview(page).getByText("s.map[1].first").click();
  await field(page, "s.map[1].first").fill("1");
  await page.keyboard.press("Tab");
  await page.keyboard.type("10");
  await expect(preview(page)).toContainText(
    "s.map[0].first = 1 ;s.map[0].second = 10 ;s.map[1].first = 5 ;s.map[1].second = 50 ;",
  );

  await button(page, "+ New object").click();
  await button(page, "Fill with sample values: s2").click();
  await expect(field(page, "s2.n")).not.toHaveValue("0");
  await expect(preview(page)).not.toContainText("s2.n = 0");
  const before = await statements(page);
  for (const box of ["n is read-only", "map is read-only", "map is hidden"]) {
    await explorer.tab("Annotations");
    await page.getByRole("checkbox", { name: box }).check();
    await explorer.stored();
    await page.reload();
    await explorer.tab("Live object");
    await expect.poll(() => statements(page)).toEqual(before);
  }
});

test("Replace and another target keep what fits, and list each loss", async ({ explorer, page, dir }) => {
  const source = (members: string): string =>
    `#include <memory>\nstruct P { int id; }; struct S { long big, huge; ${members} std::shared_ptr<P> right; };`;
  await explorer.open(dumpSource(dir, "s", source("int speed; std::shared_ptr<P> left;")));
  await explorer.newObject("S");
  await paste(page, "S s ; s.big = 5000000000 ; s.huge = 6000000000 ; s.speed = 3 ;");
  await expect(field(page, "s.speed")).toHaveValue("3");
  for (const [index, side] of ["left", "right"].entries()) {
    await menu(page, `s.${side}`).selectOption("new P");
    await field(page, `cxxray_heap_${index}.id`).fill(`${index + 1}`);
  }

  await explorer.chooseTarget("i386-linux-gnu");
  await expect(notice(page)).toContainText(/s\.big[^]*s\.huge/);
  await expect(field(page, "s.speed")).toHaveValue("3");
  await explorer.chooseTarget("x86_64-linux-gnu");
  await expect(field(page, "s.huge")).toHaveValue("6000000000");

  await explorer.replaceWith(dumpSource(dir, "s", source("int pace;")));
  await expect(page.getByText("Some values of your objects have no place")).toBeVisible();
  await explorer.show("S");
  await explorer.tab("Live object");
  await expect(notice(page)).toContainText(/s\.speed[^]*s\.left/);
  await expect(preview(page)).toContainText(
    /s.big = 5000000000 ;.*s.right = &cxxray_heap_0 ;cxxray_heap_0.id = 2 ;/,
  );
});

test("a new object has its members' own defaults", async ({ explorer, page, dir }) => {
  const source =
    "#include <optional>\nstruct P { int x = 4; }; struct R { P a{}; std::optional<int> o = std::nullopt; };";
  await explorer.open(dumpSource(dir, "r", source));
  await explorer.newObject("R");
  await expect(preview(page)).toContainText("r.a.x = 4 ;");
  await expect(page.getByRole("row", { name: /^o / })).toContainText("0 items");
});

test("a merge keeps the work of both, and each typed value on its own type", async ({
  explorer,
  page,
  dir,
}) => {
  for (const [name, member, pack] of [
    ["a", "int", "2"],
    ["b", "double", "4"],
  ] as const) {
    await explorer.open(
      dumpSource(
        dir,
        name,
        `struct S { int n; };\n#pragma pack(${pack})\nstruct P { char c; ${member} m; };`,
      ),
    );
    await explorer.show("P");
    await page.getByLabel("Pack value").fill(pack);
    await page.keyboard.press("Enter");
    await explorer.newObject("S");
    await field(page, "s.n").fill(pack);
    await button(page, "Generators").click();
    await page.getByRole("button", { name: "New generator" }).click();
    await field(page, "Template").fill(name);
    await expect(page.getByRole("region", { name: "Output" })).toHaveText(name);
  }
  await button(page, "Merge").click();
  await expect(explorer.heading()).toHaveText("a.json + b.json");
  const merged = page.url();
  for (const [key, size] of [
    ["P", "6 bytes"],
    ["P+%232", "12 bytes"],
  ] as const) {
    await page.goto(`${merged}&type=${key}`);
    await expect(explorer.facts()).toContainText(size);
  }
  await page.goto(`${merged}&type=S&tab=live`);
  await expect(preview(page)).toContainText("s.n = 2 ;s_2.n = 4 ;");
  await button(page, "Generators").click();
  await expect(page.getByRole("checkbox", { name: /^Export mine/ })).toHaveCount(2);
});

test("what a header settled outlasts a reload, and wins over a typed value", async ({
  explorer,
  page,
  dir,
}) => {
  const dump = dumpSource(dir, "p", "#pragma pack(2)\nstruct P { char c; int i; };");
  await explorer.open(dump);
  await explorer.show("P");
  await page.getByLabel("Pack value").fill("1");
  await page.keyboard.press("Enter");
  await expect(explorer.facts()).toContainText("5 bytes");
  await explorer.pick(path.join(dir, "p.hpp"));
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await expect(page.getByRole("alert")).toContainText(
    "The header packs P to 2, so the value 1 that you gave is not used.",
  );

  await explorer.stored();
  await page.reload();
  await explorer.tab("AST");
  await expect(page.getByText("Drop its JSON dump here")).toBeVisible();
  await explorer.pick(dump);
  await expect(page.getByText("Drop its JSON dump here")).toBeHidden();
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
});

test("chips keep their order, and closing any can be undone", async ({ explorer, page, dir }) => {
  const names = ["c", "a", "b"];
  for (const name of names) await explorer.open(dumpSource(dir, name, `struct ${name} { long n; };`));
  await explorer.dumps().first().click();
  await explorer.chooseTarget("i386-linux-gnu");
  await button(page, "Close a.json").dblclick();
  await button(page, "Undo").click();
  await expect(explorer.dumps()).toHaveText(names.map((name) => `${name}.json`));
  await explorer.stored();
  await page.reload();
  await expect(explorer.dumps()).toHaveText(names.map((name) => `${name}.json`));
});

test.describe("on the sample", () => {
  test.beforeEach(async ({ explorer, page }) => {
    await explorer.openSample();
    await explorer.tab("Live object");
    await button(page, "+ New object").dblclick();
    await expect(field(page, "rover.mass")).toHaveValue("180");
  });

  test("a double click makes one object, and the arrow keys make none", async ({ page }) => {
    await menu(page, "rover.leader").focus();
    for (let count = 0; count < 3; count++) await page.keyboard.press("ArrowDown");
    await expect(menu(page, "rover.leader")).toHaveValue(/^new /);
    await field(page, "rover.id").fill("5");
    await expect(preview(page)).toContainText("rover.id = 5 ;");
    await expect(page.getByLabel(/^Name of/)).toHaveCount(1);
    await expect(menu(page, "rover.leader")).toHaveValue("NULL");

    await menu(page, "rover.leader").press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(preview(page)).toContainText("rover.leader = &rover ;");
  });

  test("the focus follows an object that is renamed", async ({ page }) => {
    await field(page, "Declare an object").fill("sim::Wheel wheel");
    await page.keyboard.press("Enter");
    await field(page, "Name of wheel").fill("axle");
    await page.keyboard.press("Enter");
    await expect(field(page, "Name of axle")).toBeFocused();
    await field(page, "Name of axle").fill("tyre");
    await page.keyboard.press("Tab");
    await expect(button(page, "Fill with sample values: tyre")).toBeFocused();
  });

  test("a text with an error stays, and text respects the annotations", async ({ explorer, page, dir }) => {
    await field(page, "rover.id").fill("7");
    await explorer.tab("Annotations");
    await page.getByRole("checkbox", { name: "id is saved" }).uncheck();
    await explorer.stored();
    writeFileSync(path.join(dir, "notes.txt"), "sim::Rover::battery // [ReadOnly]\n");
    await page.getByLabel("Open side file").setInputFiles(path.join(dir, "notes.txt"));
    await expect(page.getByRole("textbox", { name: "Side file" })).toHaveValue(/battery.*\n.*::id/);

    await explorer.tab("Live object");
    await button(page, "Edit text").click();
    const text = field(page, "The objects as text");
    await expect(text).toHaveValue(/rover.mass = 180/);
    const valid = (await text.inputValue()).replace("mass = 180", "mass = 90");
    await text.fill(valid);
    await expect(field(page, "rover.mass")).toHaveValue("90");
    await expect(field(page, "rover.id")).toHaveValue("7");

    const refused = valid.replace(/battery = \S+/, "battery = 0.25");
    await text.fill(refused);
    await expect(page.getByRole("alert")).toContainText("`rover.battery` is read-only");
    await field(page, "rover.mass").click();
    await expect(page.getByRole("row", { selected: true })).toContainText("mass");
    await explorer.tab("Layout");
    await explorer.tab("Live object");
    await expect(text).toHaveValue(refused);
    await button(page, "Discard my typing").click();
    await expect(text).toHaveValue(valid);
  });

  test("the root, the holder and the export's choices outlast a reload", async ({ explorer, page }) => {
    await field(page, "Declare an object").fill("sim::Wheel axle");
    await page.keyboard.press("Enter");
    await button(page, "Make it the root").click();
    await page.getByLabel("Held by").selectOption("The program only (extern)");
    await expect(preview(page)).not.toContainText("sim::Wheel axle ;");
    await button(page, "Export C++").click();
    await page.getByRole("textbox", { name: /^Name as in/ }).fill("fleet");
    await explorer.stored();
    await page.reload();
    await expect(page.getByRole("textbox", { name: /^Name as in/ })).toHaveValue("fleet");
    await expect(page.getByRole("combobox", { name: "File" })).toHaveValue("io_fleet.hpp");
    await page.getByRole("link", { name: "Types" }).click();
    await expect(button(page, "Root of the image")).toBeVisible();
    await expect(page.getByLabel("Held by")).toHaveValue("The program only (extern)");
  });

  test("a tab whose store was deleted says so, and stores again only when asked", async ({
    explorer,
    page,
    context,
  }) => {
    await explorer.stored();
    const other = await context.newPage();
    await other.goto(page.url());
    await button(other, "Delete stored data").click();
    await expect(page.getByRole("alert")).toContainText("rover.json is no longer stored");
    await field(page, "rover.id").fill("8");
    await expect(page.getByRole("contentinfo")).toContainText("Not stored");
    await button(page, "Store it again").click();
    await explorer.stored();
    await page.reload();
    await expect(field(page, "rover.id")).toHaveValue("8");
  });
});
