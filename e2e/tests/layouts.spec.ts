// Targets, doubts, advice and comparison. The static_asserts make clang vouch for the expected numbers.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { compileAndRun, dumpLayouts, dumpSource } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

const packed = `#pragma pack(push, 2)\nstruct Packed { char c; int i; };\n#pragma pack(pop)
  struct Holder { Packed packed; }; static_assert(sizeof(Holder) == 6);`;

test("one type on two targets, each with its reasons", async ({ explorer, page, dir }) => {
  const source = "struct barbase { int a; }; struct bar : barbase { virtual void foo(); double b; };";
  const dumpFor = (name: string, target: string, size: number): string =>
    dumpSource(dir, name, `${source} static_assert(sizeof(bar) == ${size});`, [`--target=${target}`]);
  const [linux, windows] = [
    dumpFor("linux", "i386-linux-gnu", 16),
    dumpFor("windows", "i686-pc-windows-msvc", 24),
  ];
  const left = page.getByRole("region", { name: "linux.json on i386-linux-gnu" });
  const right = page.getByRole("region", { name: "on i686-pc-windows-msvc" });

  await explorer.open(linux);
  await explorer.show("bar");
  await explorer.tab("Compare");
  await page.getByLabel("Other target").selectOption("i686-pc-windows-msvc");
  await expect(left).toContainText("16 bytes");
  await expect(right).toContainText(/what-if.*24 bytes/);
  const cells = page.getByRole("row", { name: "b double" }).getByRole("cell");
  await expect(cells).toHaveText(["8", "8", /^ ?b double\w+ .*\.$/, "16", "8", /8 for .?double/, /^moved/]);

  await explorer.open(windows);
  await explorer.dumps().first().click();
  await explorer.show("bar");
  await explorer.tab("Compare");
  await expect(right).toContainText(/windows\.json.*24 bytes.*computed/);
  await expect(right).not.toContainText("what-if");
});

test("the target shows its evidence, and another is a what-if", async ({ explorer, page, dir }) => {
  const source = "struct S { long l; wchar_t w[2]; }; static_assert(sizeof(S) == 8);";
  await explorer.open(dumpSource(dir, "arm", source, ["--target=armv7-linux-gnueabihf", "-fshort-wchar"]));
  await explorer.show("S");
  await explorer.target().click();
  await expect(page.getByRole("dialog")).toContainText("made for armv7-linux-gnueabihf");
  await expect(page.getByRole("dialog").getByRole("listitem").first()).toBeVisible();
  await page.getByLabel("-fshort-wchar").press("Space");
  await expect(explorer.facts()).toContainText(/8 bytes.*computed/);
  await expect(page.getByLabel("-fshort-wchar")).toBeFocused();
  await page.keyboard.press("Escape");

  await explorer.chooseTarget("x86_64-linux-gnu");
  await expect(explorer.target()).toContainText("what-if");
  await expect(explorer.facts()).toContainText(/16 bytes.*assumed/);
});

test("the page's command states the target, and the compiler can be chosen", async ({
  explorer,
  page,
  dir,
}) => {
  writeFileSync(path.join(dir, "all.hpp"), "enum Mode { idle }; struct Port { Mode mode; char pin : 4; };");
  const command = await page.locator(".command").innerText();
  const forBoard = command.replace(/\s+/g, " ").replace("clang++", "clang++-19 --target=armebv7r-none-eabi");
  execFileSync("sh", ["-c", forBoard], { cwd: dir });
  await explorer.open(path.join(dir, "all.json"));
  await explorer.show("Port");
  await expect(explorer.target()).toHaveText("armebv7r-none-eabi · big-endian");
  await expect(explorer.facts()).toContainText(/8 bytes.*computed/);
  await expect(page.locator(".doubts")).toContainText("GCC's differs: size 2, align 1, with pin at 1.");

  await explorer.target().click();
  await page.getByRole("dialog").getByLabel("Compiler").selectOption("GCC");
  await expect(explorer.facts()).toContainText(/2 bytes.*computed/);
  await expect(page.locator(".doubts")).toBeHidden();
  await explorer.stored();
  await page.reload();
  await expect(explorer.target()).toContainText("GCC");
});

test("a doubt says where it comes from, and a typed value removes it", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "doubt", packed));
  await page.getByText("of yours in doubt").click();
  await page.getByRole("region", { name: "In doubt" }).getByRole("link", { name: "Holder" }).click();
  await expect(explorer.facts()).toContainText("assumed");
  await expect(page.locator(".doubts")).toContainText(/#pragma pack.*See Packed/);
  await page.getByLabel("Pack value").fill("3");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("power of two");
  await page.getByLabel("Pack value").fill("2");
  await page.keyboard.press("Enter");
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
});

test("a typed value goes to the type that is shown, and further doubts are folded", async ({
  explorer,
  page,
  dir,
}) => {
  const source = `${packed}\n#pragma pack(1)\nstruct Tight { char c; int i; };\n#pragma pack()
    struct Both { Packed packed; Tight tight; }; static_assert(sizeof(Tight) == 5);`;
  await explorer.open(dumpSource(dir, "doubts", source));
  await explorer.show("Both");
  await expect(page.getByText("See Tight")).toBeHidden();
  await page.getByText("1 more doubt").click();
  await expect(page.getByText("See Tight")).toBeVisible();
  await explorer.show("Packed");
  await explorer.show("Both");
  await expect(page.getByText("See Tight")).toBeHidden();

  await explorer.show("Packed");
  await page.getByLabel("Pack value").fill("2");
  await explorer.show("Tight");
  await expect(page.getByLabel("Pack value")).toBeEmpty();
  await page.getByLabel("Pack value").fill("1");
  await page.keyboard.press("Enter");
  await expect(explorer.facts()).toContainText(/5 bytes.*computed/);
  await explorer.show("Packed");
  await expect(explorer.facts()).toContainText("assumed");
});

test("a dropped folder of headers removes a doubt, unless they have changed", async ({
  explorer,
  page,
  dir,
}) => {
  const include = path.join(dir, "include");
  mkdirSync(path.join(include, "net"), { recursive: true });
  writeFileSync(path.join(include, "net/push.h"), "#pragma pack(push, 2)\n");
  const frame = `#include "push.h"\nstruct Frame { char c; int i; };\n#pragma pack(pop)\n`;
  writeFileSync(path.join(include, "net/frame.h"), frame);
  const source = `#include "net/frame.h"\nstatic_assert(sizeof(Frame) == 6);`;
  await explorer.open(dumpSource(dir, "all", source, ["-I", include]));
  await explorer.show("Frame");

  writeFileSync(path.join(include, "net/frame.h"), `// A new line.\n${frame}`);
  await page.getByLabel("Add the folder of headers").setInputFiles(dir);
  await expect(page.locator(".doubts")).toContainText("no longer matches the dump");

  writeFileSync(path.join(include, "net/frame.h"), frame);
  await explorer.drop(dir);
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
});

test("headers remove doubt after a reload, and still count when the dump comes again", async ({
  explorer,
  page,
  dir,
}) => {
  const dump = dumpSource(dir, "doubt", packed);
  await explorer.open(dump);
  await explorer.show("Holder");
  await explorer.stored();
  await page.reload();
  await expect(explorer.facts()).toContainText("assumed");
  await explorer.pick(path.join(dir, "doubt.hpp"));
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await explorer.pick(dump);
  await explorer.tab("AST");
  await expect(page.getByRole("tree", { name: "Syntax tree" })).toBeVisible();
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await expect(explorer.dumps()).toHaveText(["doubt.json"]);
});

test("clang's layout text confirms, and a disagreement is loud", async ({ explorer, page, dir }) => {
  const source = `${packed} struct Wide { wchar_t w; }; struct Other {}; int size = sizeof(Wide);`;
  await explorer.open(dumpSource(dir, "doubt", source, ["-fshort-wchar"]));
  await explorer.show("Holder");
  await page
    .getByLabel("Add clang's layout text")
    .setInputFiles(dumpLayouts(dir, "doubt", ["-fshort-wchar"]));
  await expect(explorer.facts()).toContainText(/6 bytes.*confirmed/);
  await expect(page.getByRole("alert")).toContainText("Clang disagrees about 1 layout");
  await page.getByRole("link", { name: "Show them" }).click();
  await expect(page.getByRole("alert")).toContainText(/Wide.*size is 2/);

  await explorer.target().click();
  await page.getByLabel("-fshort-wchar").check();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the ranking leads to a better order, which the compiler confirms", async ({
  explorer,
  page,
  dir,
  context,
}) => {
  const source = `struct Loose { char a; double b; char c; char text[50]; double d; short e; };
    struct Tight { double b; char a; }; struct Slight { short s; char c; };`;
  await explorer.pick(dumpSource(dir, "waste", source), path.join(dir, "waste.hpp"));
  await page.getByRole("link", { name: "Padding" }).click();
  const ranked = page.getByRole("region", { name: "Most padding" }).getByRole("link");
  await expect(ranked).toHaveText(["Loose", "Tight", "Slight"]);
  await page.getByLabel("At least").fill("2");
  await expect(ranked).toHaveText(["Loose", "Tight"]);
  await page.getByLabel("Only what reordering shrinks").check();
  await expect(ranked).toHaveText(["Loose"]);
  await ranked.click();
  await expect(page.locator(".cache-lines")).toContainText(/2 cache lines.*Across a boundary: text/);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy declarations" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const members = await page.evaluate(() => navigator.clipboard.readText());
  const program = `extern "C" int printf(const char*, ...); struct S { ${members} };
    int main() { printf("%zu %zu", sizeof(S), __builtin_offsetof(S, e)); }`;
  const [size = "", offset = ""] = compileAndRun(dir, program).split(" ");
  await expect(page.getByRole("region", { name: "Better order" })).toContainText(`→ ${size})`);
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(explorer.offsetOf("e")).toHaveText(offset);
  await explorer.show("Tight");
  await expect(page.locator(".layout")).not.toHaveClass(/reordered/);
});

test("virtual functions and users are listed", async ({ explorer, page }) => {
  await explorer.openSample();
  await explorer.tab("Hierarchy");
  await expect(page.getByRole("row", { name: "kind()" })).toContainText("from Named · overridden by Rover");
  await explorer.tab("Used by");
  await expect(page.getByRole("region", { name: "Held by value in" })).toContainText("sim::Mission::scout");
  await expect(page.getByRole("region", { name: "Pointed to by" })).toContainText("sim::Rover::leader");
  await expect(page.getByRole("region", { name: "A base of" })).toContainText("sim::Relay");
});
