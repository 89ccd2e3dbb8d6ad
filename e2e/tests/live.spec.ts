import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dumpSource } from "../support/clang.ts";
import { button, field, menu, paste, preview } from "../support/controls.ts";
import { expect, test } from "../support/explorer.ts";

test.beforeEach(async ({ explorer, page }) => {
  await explorer.openSample();
  await explorer.tab("Live object");
  await button(page, "+ New object").click();
  await expect(field(page, "rover.mass")).toHaveValue("180");
});

test("each keystroke shows in the checkpoint, which can be downloaded", async ({ explorer, page, dir }) => {
  await field(page, "rover.battery").clear();
  for (const [key, value] of [
    ["2", "2"],
    [".", "2"],
    ["5", "2.5"],
  ] as const) {
    await page.keyboard.type(key);
    await expect(preview(page).locator("mark")).toHaveText(`rover.battery = ${value} ;`);
  }
  await field(page, "rover.name").fill('<b>"Scout"</b>');
  await menu(page, "rover.mode").selectOption("drive");
  await page.getByRole("checkbox", { name: "rover.parked" }).uncheck();
  await button(page, "Add an item: rover.wheels").click();
  await field(page, "rover.wheels[0].radius").fill("0.5");
  const statements = [
    'rover.name = "<b>\\"Scout\\"</b>" ;',
    "rover.mode = drive ;",
    "rover.parked = false ;",
    "rover.wheels[0].radius = 0.5 ;",
  ];
  for (const statement of statements) await expect(preview(page)).toContainText(statement);

  const file = readFileSync(await explorer.download("Download", dir), "utf8");
  expect(file.trimEnd().split("\n")).toEqual(await preview(page).getByRole("option").allTextContents());
  await expect(page.getByRole("button", { name: /^Checkpoint/ })).toContainText(`${file.length} bytes`);
});

test("a box that is cleared stays clear while its edit is on the way", async ({ page }) => {
  const parked = page.getByRole("checkbox", { name: "rover.parked" });
  const written = await parked.evaluateHandle((box) => {
    const values: boolean[] = [];
    Object.defineProperty(box, "checked", {
      get: () => Reflect.get(HTMLInputElement.prototype, "checked", box),
      set: (value: boolean) => {
        values.push(value);
        Reflect.set(HTMLInputElement.prototype, "checked", value, box);
      },
    });
    return values;
  });
  await parked.click();
  await expect(page.locator("label", { has: parked })).toHaveText("false");
  expect(await written.jsonValue()).not.toContain(true);
});

test("a bad value is explained in place, and edits can be undone", async ({ page }) => {
  await field(page, "rover.faults").fill("7");
  await field(page, "rover.id").fill("3");
  await field(page, "rover.faults").clear();
  await page.keyboard.type("40");
  await expect(page.getByRole("alert")).toHaveText("5 bits hold 0 to 31");
  await expect(field(page, "rover.faults")).toHaveValue("40");
  await expect(preview(page)).toContainText("rover.faults = 7 ;");

  await page.keyboard.press("Escape");
  await expect(field(page, "rover.faults")).toHaveValue("7");
  await page.keyboard.press("Control+z");
  await expect(field(page, "rover.id")).toHaveValue("0");
  await button(page, "Redo").click();
  await expect(preview(page)).toContainText("rover.id = 3 ;");
});

test("picking a value marks its text in each format, and picking text picks the value", async ({ page }) => {
  for (const [format, mass, parked] of [
    ["Checkpoint", "rover.mass = 180 ;", "rover.parked"],
    ["Object graph", "mass=180", "parked="],
    ["JSON", '"mass": 180', '"parked"'],
  ] as const) {
    await page.getByRole("button", { name: format }).and(page.locator("[aria-pressed]")).click();
    await field(page, "rover.mass").click();
    await expect(preview(page).locator("mark")).toHaveText(mass);
    const text = preview(page).getByText(parked);
    const [content, box] = [(await text.textContent()) ?? "", await text.boundingBox()];
    const x = ((content.indexOf(parked) + 2) / content.length) * (box?.width ?? 0);
    await text.click({ position: { x, y: 8 } });
    await expect(page.getByRole("row", { selected: true })).toContainText("parked");
  }
});

test("pointers make a cycle, which the picture shows", async ({ page }) => {
  await menu(page, "rover.leader").selectOption("new sim::Relay");
  await menu(page, "relay.leader").selectOption("&rover");
  await field(page, "Name of relay").fill("base");
  await page.keyboard.press("Enter");
  await expect(menu(page, "rover.leader")).toHaveValue("&base");
  await button(page, "Picture").click();
  await expect(page.locator(".picture .arrow")).toHaveCount(2);
  await expect(page.locator(".picture")).toContainText("base.leader → rover");
  await button(page, "Delete: base").click();
  await expect(menu(page, "rover.leader")).toHaveValue("NULL");
});

test("a checkpoint can be opened, pasted and typed in, and an error names its line", async ({
  page,
  dir,
}) => {
  const file = path.join(dir, "trick.txt");
  writeFileSync(file, "sim::Waypoint stop;\r\nclear_all_vars();\r\nstop.east {km} = 2;\r\n");
  await page.getByLabel("Open checkpoint").setInputFiles(file);
  await expect(field(page, "stop.east")).toHaveValue("2000");

  await paste(page, "sim::Wheel w ;\nw.radius = wide ;\n");
  await expect(page.getByRole("alert")).toContainText("line 2, column 12: w.radius: expected a number");
  await expect(field(page, "stop.east")).toHaveValue("2000");

  await button(page, "Edit text").click();
  const text = field(page, "The objects as text");
  await expect(text).toHaveValue(/stop.east = 2000 ;/);
  await text.fill("sim::Wheel w ;\nw.radius = 3 ;\n");
  await field(page, "w.radius").fill("4");
  await expect(text).toHaveValue(/w.radius = 4 ;/);
});

test("a dropped checkpoint opens as objects, and a dropped dump as a dump", async ({
  explorer,
  page,
  dir,
}) => {
  const session = await page.context().newCDPSession(page);
  const drop = async (file: string): Promise<void> => {
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      const data = { items: [], files: [file], dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type, x: 1100, y: 500, data });
    }
  };
  writeFileSync(path.join(dir, "run.chkpnt"), "sim::Wheel w ;\nw.radius = 3 ;\n");
  await drop(path.join(dir, "run.chkpnt"));
  await expect(field(page, "w.radius")).toHaveValue("3");
  await drop(dumpSource(dir, "other", "struct Other { int a; };"));
  await expect(explorer.heading()).toContainText("other.json");
});

test("a blank paste and an empty file leave the objects alone", async ({ page, dir }) => {
  await paste(page, " \n");
  const file = path.join(dir, "empty.chkpnt");
  writeFileSync(file, "");
  await page.getByLabel("Open checkpoint").setInputFiles(file);
  await expect(page.getByRole("alert")).toContainText("empty.chkpnt is empty");
  await field(page, "rover.battery").fill("3");
  await expect(preview(page)).toContainText("rover.battery = 3 ;");
});

test("a long array scrolls to its end", async ({ page }) => {
  await field(page, "Declare an object").fill("sim::Wheel spares[100]");
  await page.keyboard.press("Enter");
  await field(page, "rover.id").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("End");
  await expect(page.getByRole("row", { selected: true })).toContainText("[99]");
  await page.keyboard.press("ArrowRight");
  await field(page, "spares[99].radius").fill("9");
  await expect(preview(page).locator("mark")).toHaveText("spares[99].radius = 9 ;");
  await expect(preview(page).locator("mark")).toBeInViewport();
});

test("annotations set on the page count for objects and for the export", async ({ explorer, page, dir }) => {
  await explorer.tab("Annotations");
  await expect(field(page, "Description of battery")).toHaveValue("Charge, from 0 to 1.");
  await field(page, "Units of id").fill("furlong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("`furlong` is not a known unit");
  await field(page, "Units of id").fill("kHz");
  await page.getByRole("checkbox", { name: "id is read-only" }).check();
  await page.getByRole("checkbox", { name: "faults is hidden" }).check();
  await page.getByRole("checkbox", { name: "lights is saved" }).uncheck();
  await expect(page.getByRole("textbox", { name: "Side file" })).toHaveValue(
    "sim::Rover::faults // [Hidden]\nsim::Rover::id // trick_units(kHz) [ReadOnly]\n" +
      "sim::Rover::lights // trick_chkpnt_io(*i)\n",
  );

  await explorer.tab("Live object");
  await expect(page.getByRole("row", { name: /^id/ })).toContainText("kHz · read-only");
  await expect(field(page, "rover.faults")).toHaveCount(0);
  await expect(preview(page)).toContainText("rover.faults");
  await expect(preview(page)).not.toContainText("rover.lights");

  await button(page, "Export C++").click();
  await explorer.downloadExport(dir);
  expect(readFileSync(path.join(dir, "io_rover.hpp"), "utf8")).toContain('"kHz"');
});

test("a binary file opens again, and an older file opens as far as it fits", async ({
  explorer,
  page,
  dir,
}) => {
  await field(page, "rover.battery").fill("2.5");
  await page.getByRole("button", { name: /^Binary/ }).click();
  await expect(preview(page).locator("mark").first()).toContainText("00");
  const binary = await explorer.download("Download", dir);
  await field(page, "rover.battery").fill("7");
  const picker = page.locator(".live input[type=file]");
  await picker.setInputFiles(binary);
  await expect(field(page, "rover.battery")).toHaveValue("2.5");

  const older = path.join(dir, "older.chkpnt");
  writeFileSync(older, "sim::Rover rover ;\nsim::Blimp blimp ;\nrover.battery = 4 ;\nrover.paint = 3 ;\n");
  await picker.setInputFiles(older);
  await expect(field(page, "rover.battery")).toHaveValue("2.5");
  await button(page, "Open what fits, and list the rest").dblclick();
  await expect(field(page, "rover.battery")).toHaveValue("4");
  await expect(page.locator(".live .callout.warning")).toContainText(/Blimp[^]*paint/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
