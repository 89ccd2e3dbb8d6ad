// Bytes read as a type.
import { closeSync, ftruncateSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import path from "node:path";
import { dumpSource } from "../support/clang.ts";
import { button, field, paste } from "../support/controls.ts";
import { expect, test } from "../support/explorer.ts";

test.beforeEach(async ({ explorer, page, dir }) => {
  await explorer.open(
    dumpSource(dir, "log", "struct Entry { char tag[2]; unsigned short level; long count; };"),
  );
  await explorer.show("Entry");
  await explorer.tab("Bytes");
  await expect(button(page, "Read these bytes")).toBeVisible();
});

test("pasted bytes are read on any target, edited, kept and saved", async ({ explorer, page, dir }) => {
  await paste(page, "68 69 zz");
  await expect(page.getByRole("alert")).toContainText("`zz` is not bytes in hexadecimal");
  await paste(page, "68 69 01 02 05 00 00 00 09 00 00 00 00 00 00 00");
  await expect(page.getByRole("listitem").nth(1)).toHaveText("2level01 02");
  await expect(field(page, "level")).toHaveValue("513");
  await expect(field(page, "count")).toHaveValue("9");
  await explorer.chooseTarget("i386-linux-gnu");
  await expect(field(page, "count")).toHaveValue("5");

  await button(page, "All 2").click();
  await page.getByRole("region", { name: "Records" }).getByRole("row").nth(2).click();
  await expect(field(page, "count")).toHaveValue("0");
  await field(page, "level").fill("70000");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("0 to 65535");
  await field(page, "level").fill("0x1234");
  await page.keyboard.press("Enter");
  await expect(field(page, "level")).toHaveValue("4660");
  await explorer.stored();
  await page.reload();
  await expect(page.getByRole("region", { name: "Records" })).toContainText("4660");
  expect(readFileSync(await explorer.download("Save bytes", dir)).toString("hex")).toBe(
    "68690102050000000900341200000000",
  );
});

test("a file of six gigabytes is read at its end", async ({ page, dir }) => {
  const [file, size] = [path.join(dir, "vast.bin"), 6 * 2 ** 30];
  const descriptor = openSync(file, "w");
  ftruncateSync(descriptor, size);
  writeSync(descriptor, "ok", size - 16);
  closeSync(descriptor);
  await page.getByLabel("Open a file").setInputFiles(file);
  await page.getByRole("button", { name: /^All/ }).click();
  await page.getByRole("spinbutton", { name: "Record" }).fill(`${size / 16 - 1}`);
  await page.keyboard.press("Enter");
  await expect(field(page, "tag")).toHaveValue('"ok"');
  await expect(page.getByRole("listitem").first()).toContainText(`${size - 16}`);
});

test("a large file is saved with only its edits, which outlast a reload", async ({ explorer, page, dir }) => {
  const [file, bytes] = [path.join(dir, "large.bin"), Buffer.alloc(1_000_000, "0123456")];
  writeFileSync(file, bytes);
  await page.getByLabel("Open a file").setInputFiles(file);
  await field(page, "Offset").fill("0x80000");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("listitem").first()).toContainText("524288");
  await field(page, "tag").fill("hi");
  await page.keyboard.press("Enter");
  await explorer.stored();
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Drop it here again");
  await page.getByLabel("Open a file").setInputFiles(file);
  await expect(field(page, "tag")).toHaveValue('"hi"');
  bytes.write("hi", 0x80000);
  expect(readFileSync(await explorer.download("Save bytes", path.join(dir, "saved"))).equals(bytes)).toBe(
    true,
  );
});
