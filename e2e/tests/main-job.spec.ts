// The whole job, from a real dump to a C++ object, in three browsers.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";
import { chromiumPath, launchFirefox } from "../support/browsers.ts";
import { compileAndRun, dumpSource, samplesDir } from "../support/clang.ts";
import { Explorer, expect, test } from "../support/explorer.ts";
import { WebKit } from "../support/webkit.ts";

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
      sim::Rover rover;
      cxxray::Manager manager;
      manager.add("rover", rover);
      if (!manager.restore_file(${JSON.stringify(checkpoint)})) return 1;
      std::cout << rover.battery << " at " << (const char*)&rover.battery - (const char*)&rover;
    }`;
  return compileAndRun(dir, source, ["-I", "export", "-I", ".", "export/cxxray.cpp"]);
}

test("a value edited in Chromium outlasts a restart, and arrives in a program built from the export", async ({
  dir,
}) => {
  const inBrowser = async <T>(use: (explorer: Explorer) => Promise<T>): Promise<T> => {
    const options = { executablePath: chromiumPath(), viewport: { width: 1360, height: 860 } };
    const browser = await chromium.launchPersistentContext(path.join(dir, "profile"), options);
    const explorer = new Explorer(await browser.newPage());
    await explorer.page.goto(process.env.SITE_URL ?? "");
    const result = await use(explorer).finally(() => browser.close());
    expect(explorer.errors).toEqual([]);
    return result;
  };
  const offset = await inBrowser(async (explorer) => {
    await explorer.open(realDump(dir));
    await explorer.show("sim::Rover");
    const offset = await explorer.offsetOf("battery").innerText();
    await explorer.newObject("sim::Rover");
    await explorer.page.getByLabel("rover.battery", { exact: true }).fill("0.625");
    await explorer.stored();
    return offset;
  });
  const restored = await inBrowser(async (explorer) => {
    const { page } = explorer;
    await explorer.show("sim::Rover");
    await explorer.tab("Live object");
    await expect(page.getByRole("listbox", { name: "Preview" })).toContainText("rover.battery = 0.625 ;");
    const checkpoint = await explorer.download("Download", dir);
    await page.getByRole("button", { name: "Export C++" }).click();
    await expect(page.getByRole("region", { name: "Generated code" })).toContainText('#include "rover.hpp"');
    return restoredBattery(dir, await explorer.download("Download", dir), checkpoint);
  });
  expect(restored).toBe(`0.625 at ${offset}`);
});

test("the same in WebKit, across a reload", async ({ dir }) => {
  const [dump, browser] = [realDump(dir), await WebKit.launch(dir)];
  const text = (selector: string): Promise<string> =>
    browser.evaluate(`return document.querySelector(${JSON.stringify(selector)})?.innerText ?? ""`);
  // WebDriver has no way to reach a download, so the page hands over what it would save.
  const download = async (button: string, name: string): Promise<string> => {
    await browser.evaluate(`self.saved = new Promise((resolve) => {
      URL.createObjectURL = (blob) => (resolve(blob), "blob:");
      HTMLAnchorElement.prototype.click = () => {};
    });`);
    await browser.at(button, "click");
    const bytes =
      await browser.evaluate<string>(`const bytes = new Uint8Array(await (await self.saved).arrayBuffer());
      return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));`);
    writeFileSync(path.join(dir, name), bytes, "base64");
    return path.join(dir, name);
  };
  try {
    await browser.command("/url", { url: process.env.SITE_URL });
    await browser.at("//input[@type='file']", "value", dump);
    await browser.at("//*[@role='searchbox']", "value", "sim::Rover\uE007");
    const cell = ".member-row:has([title=battery]) .number";
    await expect.poll(() => text(cell)).not.toBe("");
    const offset = await text(cell);

    await browser.at("//*[@role='tab'][.='Live object']", "click");
    await browser.at("//button[.='+ New object']", "click");
    await browser.at("//input[@aria-label='rover.battery']", "value", `${"\uE003".repeat(4)}0.625`);
    await expect.poll(() => text("body")).toMatch(/battery = 0\.625 ;.*Stored in this browser/s);
    await browser.command("/refresh");
    await expect.poll(() => text("body")).toContain("battery = 0.625 ;");
    const checkpoint = await download("//button[.='Download']", "rover.chkpnt");

    await browser.at("//button[.='Export C++']", "click");
    await expect.poll(() => text(".code-line")).not.toBe("");
    const zip = await download("//main[@class='export']//button[.='Download']", "rover.zip");
    expect(restoredBattery(dir, zip, checkpoint)).toBe(`0.625 at ${offset}`);
  } finally {
    await browser.close();
  }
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
