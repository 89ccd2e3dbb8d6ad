// Code that is pasted or typed, and compiled by the page's own clang.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { check } from "../support/accessibility.ts";
import { launchFirefox } from "../support/browsers.ts";
import { nativeLayout } from "../support/clang.ts";
import { runCli } from "../support/cli.ts";
import { clipped } from "../support/clipping.ts";
import { button, field, menu } from "../support/controls.ts";
import { Editor } from "../support/editor.ts";
import { Explorer, expect, test } from "../support/explorer.ts";
import { serveSite } from "../support/serve.ts";

const packed = `#include <stdint.h>
#pragma pack(push, 2)
struct Frame {
  uint8_t kind;
  long stamp;
  int count;
  void* next;
  wchar_t sign;
};
#pragma pack(pop)
`;
const edited = packed.replace("uint8_t kind;", "uint8_t kind[3];");
const targets = ["x86_64-linux-gnu", "powerpc-linux-gnu", "msp430", "x86_64-pc-windows-msvc"];
const native = (source: string, target: string): string[] =>
  nativeLayout(source, "Frame", [`--target=${target}`, "-ffreestanding", "-w"]);

test("a packed struct has native clang's offsets on four targets, and follows an edit", async ({
  explorer,
  page,
}) => {
  const editor = new Editor(page);
  await editor.paste(packed);
  await editor.says("Compiled by clang");
  for (const target of targets.toReversed()) {
    await explorer.chooseTarget(target);
    await expect(editor.figures()).toHaveText(native(packed, target));
    await expect(explorer.offsetOf("sign")).toHaveText(native(packed, target).at(-1) ?? "");
    await expect(explorer.facts()).toContainText("computed");
    await expect(explorer.target()).not.toContainText(/what-if|assumed/);
  }
  await editor.replace(edited);
  await expect(editor.figures()).toHaveText(native(edited, "x86_64-linux-gnu"));

  await editor.line("stamp").hover();
  await expect(page.locator(".cell.active").first()).toHaveAttribute("title", /^stamp/);
  await page.locator(".cell[title^=count]").first().hover();
  await expect(page.locator(".cm-line.marked")).toHaveText("  int count;");

  await explorer.tab("Compare");
  await menu(page, "Other target").selectOption("avr");
  const side = page.getByRole("region", { name: "pasted.hpp on avr" });
  await expect(side).toContainText(`${native(edited, "avr")[0]?.replace("B", "bytes")}`);
  await expect(side.locator(".badge")).toHaveText(["computed"]);

  await explorer.tab("AST");
  await expect(page.getByRole("main")).toContainText("FieldDecl");
});

test("the same in Firefox", async ({ dir }) => {
  const browser = await launchFirefox(path.join(dir, "downloads"));
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const shows = (figures: string[]): Promise<void> =>
      expect
        .poll(() => page.$$eval(".offsets .figure", (all) => all.map((it) => it.textContent)), {
          timeout: 120_000,
        })
        .toEqual(figures);
    const withControl = async (key: "a" | "x" | "v"): Promise<void> => {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    };
    await page.goto(process.env.SITE_URL ?? "");
    await page.locator("textarea").fill(packed);
    for (const key of ["a", "x", "v"] as const) await withControl(key);
    for (const target of targets) {
      await page.waitForSelector(".offsets .figure");
      await page.select("[aria-label='Compile for']", target);
      await shows(native(packed, target));
    }
    await page.locator(".cm-line::-p-text(kind)").click();
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("[3]");
    await shows(native(edited, "x86_64-pc-windows-msvc"));
  } finally {
    await browser.close();
  }
});

test("the freestanding headers work on all forty targets, which agree with native clang", async ({
  explorer,
  page,
  dir,
}) => {
  const includes = ["float", "iso646", "limits", "stdalign", "stdarg", "stdbool", "stddef", "stdint"];
  const source = `${includes.map((name) => `#include <${name}.h>\n`).join("")}
    struct Mixed { char c[CHAR_BIT]; size_t size; uint64_t wide; int : 3; alignas(void*) char d; va_list rest;
    #ifdef _WIN32
      short only_here;
    #endif
    };`;
  writeFileSync(path.join(dir, "mixed.hpp"), source);
  const printed = runCli("targets", path.join(dir, "mixed.hpp"), "--json", "--", "-ffreestanding");
  const [{ layouts }] = (JSON.parse(printed) as { records: [{ layouts: { targets: string[] }[] }] }).records;

  const editor = new Editor(page);
  await editor.paste(source);
  await editor.says("Compiled by clang");
  await explorer.tab("Compare");
  await menu(page, "Other target").selectOption("all");
  const groups = layouts.map((layout) => layout.targets.join(", "));
  await expect(page.locator(".legend dd")).toHaveText(groups, { timeout: 120_000 });
  await expect(page.getByRole("main")).toContainText(
    /different layouts on 40 targets\.(?! On the| It is not)/,
  );
});

test("an error stands at its line, and the last model, the objects and the source all stay", async ({
  explorer,
  page,
  context,
  dir,
}) => {
  const editor = new Editor(page);
  await field(page, "Paste or type code").fill("struct Ship {\n  uint16_t crew;\n  int fuel;\n};\n");
  await button(page, "Show the layout").click();
  await editor.says(/Compiled by clang.*Added the includes that the code needs: <stdint.h>/s);
  await explorer.newObject("Ship");
  await field(page, "ship.fuel").fill("77");

  await editor.line("crew").click();
  await page.keyboard.press("End");
  await page.keyboard.type(" /* é <b> */ flaot speed;");
  await editor.says("pasted.hpp:3 unknown type name 'flaot'");
  await expect(editor.pane().locator(".cm-lintRange-error")).toHaveText("flaot");
  await expect(field(page, "ship.fuel")).toHaveValue("77");
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await check(page, "the editor");
  }
  expect(await clipped(page)).toEqual([]);
  await explorer.stored();
  await page.reload();
  await editor.says("unknown type name 'flaot'");
  await expect(field(page, "ship.fuel")).toHaveValue("77");

  await editor.replace("struct Ship { int fue; };");
  await expect(field(page, "ship.fue")).toHaveValue("0");
  await editor.replace("struct Ship { char flag; int fuel; };");
  await expect(field(page, "ship.fuel")).toHaveValue("77");
  await editor.replace("struct Boat { char flag; int fuel; };");
  await expect(explorer.heading()).toHaveText("Boat");

  await explorer.tab("Layout");
  await button(page, "Share link").click();
  await expect(page.getByRole("dialog")).toContainText("The whole text, and the flags, of (1)pasted.hpp");
  const link = await field(page, "Link").inputValue();
  await page.keyboard.press("Escape");
  const saved = await explorer.download("Save", dir);
  expect(runCli("layout", saved)).toContain("Boat");

  const other = new Explorer(await context.newPage());
  await other.page.goto(link);
  await expect(new Editor(other.page).text()).toHaveText("struct Boat { char flag; int fuel; };");
  await other.pick(saved);
  await expect(other.heading()).toHaveText(path.basename(saved));
  await new Editor(other.page).replace("struct Ship { int fuel; };");
  await other.tab("Live object");
  await expect(field(other.page, "ship.fuel")).toHaveValue("77");
});

test("containers work on three targets, with libc++ named, and the export builds with libstdc++", async ({
  explorer,
  page,
  dir,
}) => {
  const editor = new Editor(page);
  const source = `#include <any>\n#include <functional>\n#include <string>\n#include <vector>
struct Crew {
  char rank;
  std::string name;
  std::vector<int> shifts;
  std::function<void()> wake;
  std::any note;
};`;
  await editor.paste(source);
  await editor.says("with libc++ 21 and glibc");
  const figures = nativeLayout(source, "Crew", ["-stdlib=libc++"]);
  await expect(editor.figures()).toHaveText(figures);
  await expect(page.getByText(/With libstdc\+\+ or MSVC's library the layout would differ/)).toBeVisible();

  const plain = source.replace(/.*(functional|function<|any).*\n/g, "");
  const asserted = `${plain}\nstatic_assert(sizeof(Crew) == 7 * sizeof(void*));`;
  await editor.replace(asserted);
  for (const [target, pointer] of [
    ["wasm32-unknown-unknown", 4],
    ["aarch64-linux-gnu", 8],
    ["x86_64-linux-gnu", 8],
  ] as const) {
    await editor.compileFor(target);
    await expect(editor.figures()).toHaveText([`${7 * pointer} B`, "0", `${pointer}`, `${4 * pointer}`]);
  }
  await editor.replace(plain.replace("rank", "grade"));
  await expect(explorer.offsetOf("grade")).toHaveText("0");
  await explorer.newObject("Crew");
  await page.getByRole("button", { name: "Load-in-place" }).click();
  await expect(page.getByText(/This image has std::\w+ at the size that the page's libc\+\+/)).toBeVisible();

  await button(page, "Export C++").click();
  await explorer.downloadExport(dir);
  execFileSync("g++", ["-std=c++17", "-I", ".", "self_test.cpp", "cxxray.cpp", "-o", "self_test"], {
    cwd: dir,
  });
  expect(execFileSync("./self_test", { cwd: dir, encoding: "utf8" })).toMatch(/1 sample/);
});

test("a missing library gets its remedy, and the user's SDK then answers", async ({ explorer, page }) => {
  const editor = new Editor(page);
  const source = "#include <string>\nstruct Tag {\n  std::string name;\n  char end;\n};";
  await editor.paste(`#include <windows.h>\n${source}`);
  await editor.says(/no windows\.h for x86_64-linux-gnu.*include folders of your SDK.*-ast-dump=json/s);
  await menu(page, "Compile for").selectOption("avr");
  await editor.replace(source);
  await editor.says(/no C library for avr.*--target=avr/s);

  await menu(page, "Compile for").selectOption("x86_64-linux-gnu");
  await explorer.drop("/usr/include/c++", "/usr/include/x86_64-linux-gnu");
  await editor.says("with your c++/12 and glibc");
  await explorer.show("Tag");
  await expect(editor.figures()).toHaveText(nativeLayout(source, "Tag", []));
  await expect(explorer.target()).toContainText("libstdc++");
  await expect(page.getByText("would differ")).toBeHidden();
  await expect(menu(page, "File").getByRole("option")).toHaveText(["pasted.hpp"]);

  await editor.compileFor("aarch64-linux-gnu");
  await editor.says("with libc++ 21 and glibc");
});

test("a runaway compile is cancelled, or stopped at its limits, and the page carries on", async ({
  explorer,
  page,
}) => {
  const editor = new Editor(page);
  const doubling = (first: string): string =>
    `#define A0 ${first}\n${Array.from({ length: 40 }, (_, at) => `#define A${at + 1} A${at} A${at}\n`).join("")}`;
  await page.clock.install();
  await editor.paste("struct Safe { int i; };");
  await editor.says("Compiled by clang");

  await editor.replace(`${doubling("")}A40`);
  await editor.says("Compiling");
  await button(page, "Cancel").click();
  await editor.says("Cancelled");
  await button(page, "Compile again").click();
  await expect(async () => {
    await page.clock.fastForward(121_000);
    await expect(editor.pane()).toContainText("stopped at its limit of 120 seconds", { timeout: 500 });
  }).toPass();

  await editor.replace(`${doubling(`"${"x".repeat(60_000)}"`)}const char* text = A15;`);
  await editor.says("stopped at its limit of 1 GiB of memory");
  await expect(explorer.heading()).toHaveText("Safe");
  await editor.replace("struct Safe { long i; };");
  await expect(explorer.facts()).toContainText("8 bytes");
});

test("a visit that opens a dump fetches none of the compiler, which works offline after one use", async ({
  browser,
}) => {
  const site = await serveSite();
  const context = await browser.newContext({ serviceWorkers: "allow" });
  try {
    const explorer = new Explorer(await context.newPage());
    const [{ page }, editor] = [explorer, new Editor(explorer.page)];
    await page.goto(site.url);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => undefined));
    await explorer.openSample();
    await explorer.stored();
    await page.reload();
    await expect(explorer.heading()).toHaveText("sim::Rover");
    expect(site.requests.filter((url) => url.includes("clang"))).toEqual([]);

    await editor.paste("struct First { int i; };");
    await editor.says("Compiled by clang");
    await explorer.stored();
    await page.reload();
    await editor.says("Compiled by clang");
    expect(site.requests.filter((url) => url.endsWith(".bin"))).toHaveLength(2);
    const licences = await (await fetch(`${site.url}clang/LICENSES.txt`)).text();
    for (const name of ["LLVM Exceptions", "LESSER GENERAL PUBLIC", "@codemirror/view"])
      expect(licences).toContain(name);

    site.stop();
    await page.reload();
    await editor.replace("#include <stdint.h>\nstruct First { char c; uint64_t wide; };");
    await expect(explorer.facts()).toContainText("16 bytes");
  } finally {
    site.stop();
    await context.close();
  }
});
