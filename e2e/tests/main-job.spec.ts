// The whole job, from a real dump to a C++ object, in two browsers.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { launchFirefox } from "../support/browsers.ts";
import { compileAndRun, dumpSource, samplesDir } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

function realDump(dir: string): string {
  const dump = dumpSource(dir, "rover", readFileSync(path.join(samplesDir, "rover.hpp"), "utf8"));
  expect(statSync(dump).size).toBeGreaterThan(100e6);
  return dump;
}

/** The value and offset of `battery` in a program that is built from the zip and restores the checkpoint. */
function restoredBattery(dir: string, zip: string, checkpoint: string): string {
  execFileSync("unzip", ["-q", zip, "-d", path.join(dir, "export")]);
  const source = `#include <iostream>
    #include "io_rover.hpp"
    int main() {
      cxxray::Manager manager;
      if (!manager.restore_file(${JSON.stringify(checkpoint)})) return 1;
      const auto* rover = static_cast<const sim::Rover*>(manager.find("rover")->address);
      std::cout << rover->battery << " at " << (const char*)&rover->battery - (const char*)rover;
    }`;
  return compileAndRun(dir, source, ["-I", "export", "-I", ".", "export/cxxray.cpp"]);
}

test("a value edited in Chromium arrives in a program built from the export", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(realDump(dir));
  await explorer.show("sim::Rover");
  const offset = await explorer.offsetOf("battery").innerText();

  await explorer.tab("Live object");
  await page.getByRole("button", { name: "New object" }).click();
  await page.getByLabel("rover.battery", { exact: true }).fill("0.625");
  await expect(page.getByRole("listbox", { name: "Preview" })).toContainText("rover.battery = 0.625 ;");
  const checkpoint = await explorer.download("Download", dir);

  await page.getByRole("button", { name: "Export C++" }).click();
  await expect(page.getByRole("region", { name: "Generated code" })).toContainText('#include "rover.hpp"');
  expect(restoredBattery(dir, await explorer.download("Download", dir), checkpoint)).toBe(
    `0.625 at ${offset}`,
  );
});

test("the same in Firefox, where the work also survives a reload", async ({ dir }) => {
  const [dump, downloads] = [realDump(dir), path.join(dir, "downloads")];
  const browser = await launchFirefox(downloads);
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const download = async (button: string): Promise<string> => {
      const before = readdirSync(downloads);
      const added = (): string[] =>
        readdirSync(downloads)
          .filter((name) => !before.includes(name))
          .map((name) => path.join(downloads, name));
      await page.locator(button).click();
      await expect
        .poll(
          () => added().every((file) => !file.endsWith(".part") && statSync(file).size > 0) && added().length,
        )
        .toBe(1);
      return added()[0] ?? "";
    };

    await page.goto(process.env.SITE_URL ?? "");
    await (await page.waitForSelector("input[type=file]"))?.uploadFile(dump);
    await page.locator("[role=searchbox]").fill("sim::Rover");
    await page.keyboard.press("Enter");
    const offset = await page
      .locator(".member-row:has([title=battery]) .number")
      .map((cell) => cell.textContent)
      .wait();

    await page.locator("[role=tab]::-p-text(Live object)").click();
    await page.locator("button::-p-text(New object)").click();
    await page.locator('input[aria-label="rover.battery"]').click({ count: 3 });
    await page.keyboard.type("0.625");
    await page.waitForFunction(() =>
      /battery = 0\.625 ;.*Stored in this browser/s.test(document.body.innerText),
    );
    await page.reload();
    await page.waitForFunction(() => document.body.innerText.includes("battery = 0.625 ;"));
    const checkpoint = await download(".live button::-p-text(Download)");

    await page.locator("button::-p-text(Export C++)").click();
    await page.waitForSelector(".code-line");
    const zip = await download(".export button.primary");
    expect(restoredBattery(dir, zip, checkpoint)).toBe(`0.625 at ${offset}`);
  } finally {
    await browser.close();
  }
});
