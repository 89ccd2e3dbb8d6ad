// The page on real libraries, as a new user meets them.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Locator, Page } from "@playwright/test";
import { check } from "../support/accessibility.ts";
import { compileAndRun, dumpSource } from "../support/clang.ts";
import { clipped } from "../support/clipping.ts";
import { button, field } from "../support/controls.ts";
import { expect, test } from "../support/explorer.ts";
import { bulletDir, dumpBullet, dumpWire } from "../support/libraries.ts";

const region = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });
const marked = (page: Page): Locator => page.getByRole("treegrid").locator("[aria-selected=true]");

test("Bullet's first screen leads to its types, its maps and its padding", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpBullet(dir));
  await expect(region(page, "Most used").getByRole("link").first()).toHaveText("btVector3");
  await expect(region(page, "Roots of hierarchies").getByRole("link").first()).toHaveText("btCollisionShape");
  await expect(region(page, "Globals")).toContainText("gContactBreakingThreshold");

  await region(page, "Folders").getByRole("link", { name: "BulletDynamics/Dynamics/" }).click();
  const map = page.getByRole("group", { name: "Map" });
  await map.getByRole("link", { name: /^btRigidBody \d/ }).dispatchEvent("click");
  await expect(explorer.heading()).toHaveText("btRigidBody");
  await button(page, "Fill window").click();
  expect((await map.boundingBox())?.width).toBeGreaterThan(1300);
  await page.keyboard.press("Escape");
  await button(page, "Unfold btCollisionObject").dispatchEvent("click");
  await expect(map).toContainText("btBroadphaseProxy");
  await button(page, "Zoom in").click();
  const pose = await map.locator(".sheet").getAttribute("style");
  await explorer.tab("Layout");
  await page.goBack();
  await expect(map).toContainText("btBroadphaseProxy");
  await expect(map.locator(".sheet")).toHaveAttribute("style", pose ?? "");

  await explorer.dumps().click();
  await page.getByRole("link", { name: "Padding", exact: true }).click();
  const instances = region(page, "Most padding").getByRole("link", { name: /^btAlignedObjectArray</ });
  const template = page.getByRole("button", { name: /^btAlignedObjectArray<…> · \d+ instances/ });
  await expect(template).toBeVisible();
  await expect(instances).toHaveCount(0);
  await template.click();
  await expect(instances.nth(5)).toBeVisible();

  await page.getByRole("searchbox").fill("btAlignedAllocator");
  await expect(explorer.types().first()).toContainText("btAlignedAllocator<…>");
  await explorer.types().first().click();
  await expect(explorer.types().filter({ hasText: "<btCollisionObject *, 16>" })).toHaveAttribute(
    "aria-description",
    "class",
  );

  const sidebar = page.getByRole("complementary", { name: "Types" });
  await page.getByRole("separator", { name: "Width of the list of types" }).hover();
  await page.mouse.down();
  await page.mouse.move(544, 400);
  await page.mouse.up();
  await explorer.stored();
  await page.reload();
  await expect.poll(async () => (await sidebar.boundingBox())?.width).toBe(544);
});

test("in Bullet, an offset finds its member, a method its body, and a patch applies", async ({
  explorer,
  page,
  dir,
}) => {
  const print = (numbers: string): string =>
    compileAndRun(
      dir,
      `#include "bullet.hpp"\n#include <cstdio>\nint main() { printf("%zu", ${numbers}); }`,
      [...["-I", "bullet", "-fno-access-control", "-w", "-lBulletDynamics", "-lLinearMath"]],
    );
  cpSync(bulletDir, path.join(dir, "bullet"), { recursive: true });
  await explorer.open(dumpBullet(dir));
  await explorer.show("btRigidBody");
  const offset = Number(print("__builtin_offsetof(btRigidBody, m_worldTransform.m_origin.m_floats[1])"));
  await page.getByRole("searchbox").fill(`+0x${offset.toString(16)}`);
  await page.getByRole("searchbox").press("Enter");
  await expect(page.getByRole("tabpanel")).toContainText(
    "btCollisionObject::m_worldTransform.m_origin.m_floats[1]",
  );
  await button(page, "Hex").click();
  await expect(marked(page)).toContainText(`0x${(offset - 4).toString(16)}`);

  await explorer.show("btCollisionObject");
  await expect(region(page, "Better order")).toContainText("A patch needs btCollisionObject.h");
  await expect(button(page, "Copy declarations")).toHaveCount(0);
  await explorer.drop(path.join(dir, "bullet"));
  execFileSync("git", ["apply", await explorer.download("Save patch", dir)], { cwd: dir });
  await expect(region(page, "Better order")).toContainText(`→ ${print("sizeof(btCollisionObject)")})`);

  await explorer.show("btVector3");
  await explorer.tab("Declarations");
  await page
    .getByRole("row", { name: /^btVector3 rotate\(/ })
    .getByRole("link", { name: /^btVector3\.h:/ })
    .click();
  await expect(region(page, "Source").locator("mark")).toContainText("btVector3::rotate(");
  await page.keyboard.press("Escape");
  await explorer.tab("AST");
  await button(page, "Search").click();
  await field(page, "Name").fill("rotate");
  await page.getByRole("list", { name: "Nodes found" }).getByRole("link").first().click();
  await region(page, "Node")
    .getByRole("link", { name: /^btVector3\.h:/ })
    .click();
  await expect(region(page, "Source").locator("mark")).toContainText("btVector3::rotate(");
});

test("wire structs get a map at their scale, bits and masks", async ({ explorer, page, dir }) => {
  await explorer.open(dumpWire(dir));
  await explorer.show("usb_ctrlrequest");
  const map = page.getByRole("group", { name: "Byte map" });
  await expect(map.locator(".map-line")).toHaveText(["0bRequestTypebRequestwValue", "4wIndexwLength"]);
  await explorer.show("tcphdr");
  await expect(page.locator(".ruler[data-unit=bit]")).toContainText("01234567");
  const mask = compileAndRun(
    dir,
    `#include <linux/tcp.h>\n#include <cstdio>\nint main() { tcphdr h{}; h.ack = 1; printf("%#04x", ((unsigned char*)&h)[13]); }`,
  );
  await expect(map.getByTitle(/^ack:/)).toHaveText(`ack${mask}`);
  await explorer.member("ack").click();
  await expect(page.getByRole("img", { name: `Mask ${mask}` }).locator(".set")).toHaveText(["4"]);

  await page.getByRole("searchbox").fill("daddr");
  await explorer.types().first().click();
  await expect(explorer.heading()).toHaveText("iphdr");
  await expect(marked(page)).toContainText(/^164daddr/);
});

test("what is no dump gets its name and a next step", async ({ explorer, page, dir }) => {
  const opening = page.context().waitForEvent("page");
  await expect(page.getByRole("main")).toContainText("cxxray open all.hpp");
  await page.getByRole("link", { name: "manual", exact: true }).click();
  await (
    await opening
  )
    .getByRole("link", { name: /tutorial/i })
    .first()
    .click();
  await expect((await opening).getByRole("heading", { level: 1 })).toHaveText(/tutorial/i);
  await (await opening).close();

  writeFileSync(path.join(dir, "other.c"), "int other;\n");
  execFileSync("clang-19", ["-c", "other.c"], { cwd: dir });
  writeFileSync(
    path.join(dir, "compile_commands.json"),
    JSON.stringify([{ directory: dir, command: "cc other.c" }]),
  );
  await explorer.openSample();
  execFileSync("python3", ["-m", "zipfile", "-c", "build.zip", "other.o"], { cwd: dir });
  for (const [file, words] of [
    [path.join(dir, "build.zip"), "There is no header in it. If it holds a dump, unpack it"],
    [path.join(dir, "other.o"), "This is an object file"],
    [path.join(dir, "compile_commands.json"), "cxxray dump -p compile_commands.json"],
  ] as const) {
    await explorer.pick(file);
    await expect(page.getByRole("alert")).toContainText(path.basename(file));
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await explorer.open(dumpSource(dir, "packed", "#pragma pack(2)\nstruct Packed { char c; int i; };"));
  await explorer.pick(path.join(dir, "other.c"));
  await expect(page.getByText("has nothing from other.c")).toBeVisible();
  await expect(button(page, "Compile here")).toBeVisible();

  const project = path.join(dir, "project");
  mkdirSync(project);
  dumpWire(project);
  renameSync(path.join(dir, "compile_commands.json"), path.join(project, "compile_commands.json"));
  await explorer.drop(project);
  await expect(explorer.heading()).toHaveText("wire.json");
});

test("a saved file's doubts go in place, and the source outlasts a merge", async ({
  explorer,
  page,
  dir,
}) => {
  const source = "#pragma pack(2)\nstruct P { char c; int n; explicit P(int); };\n";
  const [dump, header] = [dumpSource(dir, "p", source), path.join(dir, "p.hpp")];
  await explorer.open(dump);
  await expect(page.getByText("1 type of yours in doubt")).toBeVisible();
  await expect(region(page, "In doubt")).toBeHidden();
  const saved = await explorer.download("Save", dir);
  await button(page, "Close p.json").click();
  await explorer.open(saved);
  await explorer.show("P");
  await explorer.pick(header);
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await explorer.tab("Declarations");
  await expect(region(page, "Functions")).toContainText("explicit P(int)");
  await button(page, "Close p.cxxray").click();

  await explorer.pick(dump, header);
  await expect(explorer.heading()).toHaveText("p.json");
  await explorer.pick(dumpSource(dir, "q", '#include "p.hpp"\nstruct Q {};'), header);
  await expect(explorer.heading()).toHaveText("q.json");
  await button(page, "Merge").click();
  await expect(explorer.heading()).toHaveText("p.json + q.json");
  await explorer.show("P");
  await explorer.tab("AST");
  await expect(region(page, "Source").locator("mark")).toContainText("struct P {");
  writeFileSync(header, readFileSync(header, "utf8").replace("int n", "int m"));
  await explorer.pick(header);
  await expect(page.getByText("p.hpp has changed since the dump")).toBeVisible();
});

for (const [library, dump, type] of [
  ["Bullet", dumpBullet, "btCollisionObject"],
  ["wire structs", dumpWire, "tcphdr"],
] as const) {
  test(`no view of ${library} clips a control, a warning or a label`, async ({ explorer, page, dir }) => {
    // An audit of a large page is slow, and the other views get theirs on the sample.
    const look = async (view: string, shown: Locator, isAudited = false): Promise<void> => {
      await expect(shown.first()).toBeVisible();
      for (const [width, height, colorScheme] of [
        [1920, 1080, "light"],
        [1280, 720, "dark"],
      ] as const) {
        await page.setViewportSize({ width, height });
        await page.emulateMedia({ colorScheme });
        expect.soft(await clipped(page), `${view} at ${width}`).toEqual([]);
        if (isAudited) await check(page, `${view}, ${colorScheme}`);
      }
    };
    await explorer.open(dump(dir));
    await look("overview", region(page, "Largest"), true);
    await region(page, "Folders").getByRole("link").first().click();
    await look("folder", page.locator(".shape"), true);
    await page.goBack();
    await page.getByRole("link", { name: "Padding", exact: true }).click();
    await look("padding", region(page, "Most padding").locator("table, p"), true);
    await explorer.show(type);
    await page.getByRole("searchbox").fill("");
    await look("Layout", page.locator(".cell"), true);
    await explorer.drop(library === "Bullet" ? bulletDir : path.join(dir, "usb"));
    await button(page, "Dismiss").click();
    await explorer.facts().getByRole("link").click();
    await look("source", region(page, "Source"), true);
    await button(page, "Close").click();
    if (library === "Bullet") {
      await button(page, "Preview").click();
      await look("patch", page.locator(".better-order pre"), true);
    }
    for (const [tab, shown] of [
      ["Hierarchy", ".shape"],
      ["Map", ".shape"],
      ["Annotations", ".annotations td"],
      ["Declarations", "[role=tabpanel] > *"],
      ["Used by", "[role=tabpanel] > *"],
      ["Compare", "[role=tabpanel] select"],
      ["Bytes", "[role=tabpanel] .button"],
      ["AST", ".node-row"],
    ] as const) {
      await explorer.tab(tab);
      await look(tab, page.locator(shown));
    }
    await explorer.newObject(library === "Bullet" ? "btContactSolverInfo" : type);
    await page.getByRole("button", { name: "Load-in-place" }).click();
    await look("Live", page.locator("#preview .label"));
    expect((await page.locator("#values").boundingBox())?.height).toBeGreaterThan(12 * 26);
    await button(page, "Generators").click();
    await look("Generators", region(page, "Output"));
    await button(page, "Export C++").click();
    await look("Export", region(page, "Generated code"));
  });
}
