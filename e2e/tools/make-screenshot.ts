// Takes the manual's pictures: one of each view, most of them on the sample.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Locator } from "@playwright/test";
import { launchChromium } from "../support/browsers.ts";
import { repositoryDir, samplesDir } from "../support/clang.ts";
import { type Served, serve } from "../support/cli.ts";
import { Editor } from "../support/editor.ts";
import { Explorer, expect } from "../support/explorer.ts";
import { dumpBullet, dumpWire } from "../support/libraries.ts";
import { serveSite } from "../support/serve.ts";

const picturesDir = path.join(repositoryDir, "docs/pictures");
const [site, browser] = [await serveSite(), await launchChromium()];
const page = await browser.newPage();
const explorer = new Explorer(page);
const dir = mkdtempSync(path.join(tmpdir(), "cxxray-pictures-"));
const servers: Served[] = [];
const packet = `#include <stdint.h>

enum class Mode : uint8_t { idle, drive };

struct Position {
  float north;
  float east;
};

// What a rover sends each second.
struct Telemetry {
  Mode mode;
  uint64_t time;
  bool has_fix;
  Position position;
  double altitude;
  uint16_t faults;
};
`;

const button = (name: string): Locator => page.getByRole("button", { name, exact: true });
const field = (name: string): Locator => page.getByRole("textbox", { name, exact: true });
const region = (name: string): Locator => page.getByRole("region", { name, exact: true });

async function go(type: string, tab: string): Promise<void> {
  await explorer
    .types()
    .and(page.getByTitle(type, { exact: true }))
    .click();
  await expect(explorer.heading()).toHaveText(type);
  await explorer.tab(tab);
}

async function openServed(...args: string[]): Promise<void> {
  const server = await serve(dir, ...args);
  servers.push(server);
  await page.goto(server.url);
}

/** What leads to each picture, from the one before it. Each ends by waiting for what the picture must show. */
const scenes: Record<string, () => Promise<void>> = {
  async welcome() {
    await page.goto(site.url);
    await expect(button("Open the sample")).toBeVisible();
  },
  async editor() {
    const editor = new Editor(page);
    await editor.paste(packet);
    await editor.says("Compiled by clang");
    await expect(explorer.heading()).toHaveText("Telemetry");
    await editor.line("position;").click();
    await expect(page.getByText("Why is position at")).toBeVisible();
  },
  async overview() {
    await button("Close pasted.hpp").click();
    await button("Dismiss").click();
    await explorer.open(dumpBullet(dir));
    await expect(region("Most used")).toContainText("btVector3");
  },
  async map() {
    await explorer.show("btCollisionWorld");
    await explorer.tab("Map");
    await page.getByRole("searchbox").fill("");
    await expect(page.getByRole("group", { name: "Map" })).toContainText("btDispatcher");
  },
  async bits() {
    await button("Close bullet.json").click();
    await explorer.open(dumpWire(dir));
    await explorer.show("iphdr");
    await expect(page.getByRole("group", { name: "Byte map" })).toContainText("0xf0");
  },
  async layout() {
    await button("Close wire.json").click();
    while (await button("Dismiss").isVisible()) await button("Dismiss").click();
    await explorer.openSample();
    await go("sim::Rover", "Layout");
    await explorer.offsetOf("battery").click();
    await expect(region("Better order")).toBeVisible();
  },
  async compare() {
    await go("sim::Waypoint", "Compare");
    await page.getByLabel("Other target").selectOption("i386-linux-gnu");
    await expect(page.getByRole("table", { name: "Members of both" })).toContainText("moved");
  },
  async target() {
    await explorer.tab("Layout");
    await explorer.target().click();
    await expect(region("Better order")).toBeVisible();
  },
  async hierarchy() {
    await page.keyboard.press("Escape");
    await go("sim::Relay", "Hierarchy");
    await expect(region("Graph")).toContainText("shared");
    await expect(region("Casts")).toContainText("Pointer adjustment");
  },
  async declarations() {
    await go("sim::Rover", "Declarations");
    await expect(page.getByRole("tabpanel")).toContainText("step");
  },
  async uses() {
    await explorer.tab("Used by");
    await expect(region("Pointed to by")).toBeVisible();
  },
  async ast() {
    await explorer.tab("AST");
    await page.getByRole("treeitem", { name: "CXXMethodDecl step" }).click();
    await expect(page.getByRole("treeitem", { name: "CompoundAssignOperator" })).toBeVisible();
    await expect(region("Source").locator("mark")).toContainText(/^void step/);
  },
  async live() {
    await explorer.tab("Live object");
    await button("+ New object").click();
    await field("rover.name").fill("Scout");
    await page.getByRole("combobox", { name: "rover.mode" }).selectOption("drive");
    await field("rover.battery").fill("0.625");
    await expect(page.getByRole("listbox", { name: "Preview" }).locator("mark")).toContainText("0.625");
  },
  async image() {
    await page.getByRole("button", { name: "Load-in-place" }).click();
    await expect(page.getByRole("listbox", { name: "Preview" }).locator(".fixup").first()).toBeVisible();
  },
  async annotations() {
    await explorer.tab("Annotations");
    await page.getByLabel("id is read-only").check();
    await page.getByLabel("faults is restored").uncheck();
    await expect(page.getByLabel("Side file, for all types")).toHaveValue(/faults/);
  },
  async export() {
    await button("Export C++").click();
    await expect(region("Generated code")).toContainText("rover.hpp");
  },
  async generators() {
    await button("Generators").click();
    await button("+ New generator").click();
    await expect(region("Output")).toContainText("float mass (kg)");
  },
  async bytes() {
    writeFileSync(path.join(dir, "elf.hpp"), "#include <elf.h>\n");
    await openServed("elf.hpp");
    await explorer.show("Elf64_Phdr");
    await explorer.tab("Bytes");
    await page.getByLabel("Open a file").setInputFiles("/usr/bin/ls");
    for (const [name, number] of Object.entries({ Offset: "64", Count: "13" })) {
      await field(name).fill(number);
      await page.keyboard.press("Enter");
    }
    await region("Records").getByRole("row").nth(4).click();
    await expect(page.getByRole("spinbutton", { name: "Record" })).toHaveValue("3");
  },
  async run() {
    await openServed(path.join(samplesDir, "rover.hpp"), "--follow", "run.checkpoint");
    for (let step = 1; step <= 24; step++) {
      const [battery, mass] = [
        (1 - step / 40 + Math.sin(step) / 25).toFixed(3),
        180 + 5 * Math.floor(step / 7),
      ];
      const values = `rover.name = "Scout" ; rover.mode = drive ; rover.battery = ${battery} ; rover.mass = ${mass} ;`;
      writeFileSync(path.join(dir, "run.checkpoint"), `sim::Rover rover ; ${values}`);
      await expect(explorer.facts()).toContainText(`${step} write`);
    }
    for (const member of ["battery", "mass"]) await button(`Plot: rover.${member}`).click();
    await expect(page.getByRole("figure")).toHaveCount(2);
  },
};

const shortViews = ["target", "declarations", "uses"];

try {
  mkdirSync(picturesDir, { recursive: true });
  for (const [name, stage] of Object.entries(scenes)) {
    await page.setViewportSize({ width: 1360, height: shortViews.includes(name) ? 580 : 860 });
    await stage();
    if (name !== "welcome") await explorer.stored();
    await page.mouse.move(0, 0);
    // A palette keeps the files small.
    const file = path.join(picturesDir, `${name}.png`);
    execFileSync("pngquant", ["--nofs", "--strip", "--force", "--output", file, "-"], {
      input: await page.screenshot(),
    });
  }
  expect(explorer.errors).toEqual([]);
} finally {
  await browser.close();
  site.stop();
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(dir, { recursive: true });
}
