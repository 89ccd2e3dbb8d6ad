// The graph of a hierarchy, the cast explorer and the AST view.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { Locator, Page } from "@playwright/test";
import { countNodes } from "../support/census.ts";
import { compileAndRun, dumpSource } from "../support/clang.ts";
import { runCli } from "../support/cli.ts";
import { expect, type Explorer, test } from "../support/explorer.ts";

const values = `
namespace llvm {
struct Type { int bits; };
class Value {
    Type* type;
public:
    Type* getType() const { return type; }
};
struct User : Value {};
struct Instruction : User {};
${Array.from({ length: 60 }, (_, index) => `struct Op${index} : Instruction {};`).join("\n")}
}`;

const diamonds = `
struct Top { virtual void f() = 0; int top; };
struct Tag { int tag; };
struct Left : virtual Top, Tag { void f() override {} };
struct Right : private virtual Top, Tag { double right; };
struct Both : Left, Right {};
const char* markup() { return "<img src=x onerror=alert(1)>"; }`;

/** For a step that reads all of a dump. */
const wholeFile = { timeout: 200_000 };

const graph = (page: Page): Locator => page.getByRole("group", { name: / graph$/ });
const box = (page: Page, name: string): Locator =>
  graph(page).getByRole("link", { name: new RegExp(`^${name}( |$)`) });
const picked = (page: Page): Locator =>
  page.getByRole("tree", { name: "Syntax tree" }).getByRole("treeitem", { selected: true });
const row = (page: Page, name: string): Locator =>
  page.getByRole("tree", { name: "Syntax tree" }).getByRole("treeitem", { name }).first();
const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();

async function bounds(locator: Locator): Promise<{ x: number; y: number; width: number }> {
  return (await locator.boundingBox()) ?? Promise.reject(new Error("It is not drawn."));
}

/** Opens the graph of llvm::Value and a function body, and checks the census. */
async function exploreValues(explorer: Explorer, dump: string): Promise<void> {
  const { page } = explorer;
  await explorer.pick(dump);
  await expect(explorer.heading()).toHaveText(path.basename(dump), wholeFile);
  await explorer.show("llvm::Value");
  await explorer.tab("Hierarchy");
  await expect(box(page, "llvm::Value")).toHaveAttribute("aria-current", "true");
  await expect(box(page, "User")).toBeVisible();
  await expect(box(page, "Instruction")).toBeVisible();

  await explorer.tab("AST");
  await press(page, "Search");
  await page.getByRole("textbox", { name: "Name" }).fill("Value::getType");
  await page.getByRole("link", { name: /^CXXMethodDecl .*Value::getType / }).click();
  await expect(picked(page)).toContainText("getType");
  await row(page, "ReturnStmt").click();
  await expect(page.getByRole("region", { name: "Node" })).toContainText(
    /ReturnStmt.*(Value\.h|values\.hpp):\d+/,
  );

  await page.getByRole("link", { name: "In the whole dump" }).click();
  const expected = await countNodes(dump);
  await expect(explorer.heading()).toHaveText(path.basename(dump));
  await expect(picked(page)).toContainText("ReturnStmt", wholeFile);
  await press(page, "Census");
  const census = page.getByRole("table", { name: "Census" });
  await expect(census).toContainText("TranslationUnitDecl");
  const rows = (await census.getByRole("row").allInnerTexts()).map((text) => text.split(/\s+/));
  const shown = rows.map(([kind, count]) => [kind, Number(count?.replaceAll(",", ""))]);
  expect(Object.fromEntries(shown)).toEqual(expected);
}

test("a family, a function body and the census of a small dump", async ({ explorer, dir }) => {
  const dump = dumpSource(dir, "values", values);
  await exploreValues(explorer, dump);
  expect(JSON.parse(runCli("ast", dump, "--count", "--json"))).toEqual(await countNodes(dump));
});

test("the same on LLVM's Module.h", { tag: "@large" }, async ({ explorer }) => {
  test.slow();
  const dump = path.join(process.env.CXXRAY_DUMPS ?? "", "module.json");
  expect(statSync(dump).size).toBeGreaterThan(500e6);
  await exploreValues(explorer, dump);
});

test("a graph pans, zooms and folds, by pointer and by keyboard", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "values", values));
  await explorer.show("llvm::Value");
  await explorer.tab("Hierarchy");
  await expect(graph(page).getByRole("link")).toHaveCount(3);
  const user = box(page, "User");
  const start = await bounds(user);

  await user.hover();
  await page.mouse.down();
  await page.mouse.move(start.x + start.width / 2 + 100, start.y, { steps: 4 });
  await page.mouse.up();
  expect((await bounds(user)).x).toBeCloseTo(start.x + 100, -1);
  await expect(explorer.heading(), "a drag is no click").toHaveText("llvm::Value");
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await bounds(user)).width).toBeGreaterThan(start.width);
  await graph(page).press("0");
  await graph(page).press("ArrowRight");
  await expect.poll(async () => (await bounds(user)).x).toBeLessThan(start.x);

  await page.getByRole("button", { name: "Unfold Instruction" }).press("Enter");
  await expect(graph(page).getByRole("link")).toHaveCount(63);
  await expect(page.getByRole("button", { name: "Fold Instruction", exact: true })).toBeFocused();
  await box(page, "Op59").focus();
  await expect(box(page, "Op59")).toBeInViewport();
  await page.keyboard.press("Enter");
  await expect(explorer.heading()).toHaveText("llvm::Op59");
  await expect(graph(page).getByRole("link")).toHaveCount(4);
});

test("diamonds are drawn and saved, and casts are explained", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "diamonds", diamonds));
  await explorer.show("Left");
  await explorer.tab("Hierarchy");
  await expect(graph(page).getByRole("link")).toHaveCount(4);
  await press(page, "Whole family");
  await expect(graph(page)).toContainText("private virtual");
  await box(page, "Both").click();
  await expect(box(page, "Top")).toContainText(/abstract.*shared/);
  await expect(box(page, "Tag")).toContainText("2 copies");
  await expect(page.getByRole("button", { name: "Whole family" })).toHaveAttribute("aria-pressed", "true");

  expect(readFileSync(await explorer.download("Save DOT", dir), "utf8").match(/ -> /g)).toHaveLength(6);
  const svg = readFileSync(await explorer.download("Save SVG", dir), "utf8");
  const parse = (text: string): number =>
    new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("svg > g > rect").length;
  expect(await page.evaluate(parse, svg)).toBe(5);

  const main = 'Both b; printf("%td", (char*)static_cast<Tag*>(static_cast<Right*>(&b)) - (char*)&b);';
  const offset = compileAndRun(dir, `#include <stdio.h>\n#include "diamonds.hpp"\nint main() { ${main} }`);
  const casts = page.getByRole("region", { name: "Casts" });
  await casts.getByRole("combobox", { name: "To" }).selectOption(`Both › Right › Tag at ${offset}`);
  await expect(casts).toContainText(`Pointer adjustment: +${offset} bytes`);
  await expect(casts).toContainText("It is ambiguous");
  await press(page, "Swap");
  await explorer.stored();
  await page.reload();
  await expect(casts).toContainText(`Pointer adjustment: −${offset} bytes`);
});

test("the tree works by keyboard, follows references and shows the source", async ({ explorer, page }) => {
  await explorer.openSample();
  await explorer.tab("AST");
  await row(page, "CXXMethodDecl step").click();
  await expect(row(page, "CompoundAssignOperator")).toBeVisible();
  await page.keyboard.press("ArrowLeft");
  await expect(row(page, "CompoundAssignOperator")).toBeHidden();
  await page.keyboard.press("ArrowRight");
  await expect(row(page, "CompoundAssignOperator")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expect(picked(page)).toContainText("ParmVarDecl");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowDown");
  await expect(picked(page)).toContainText("MemberExpr battery");
  await expect(page.getByRole("region", { name: "Source" }).locator("mark")).toHaveText("battery");

  await page.getByRole("link", { name: "FieldDecl battery" }).click();
  await expect(picked(page)).toContainText("FieldDecl battery");
  await page.goBack();
  await expect(picked(page)).toContainText("MemberExpr battery");

  await explorer.stored();
  await page.reload();
  await expect(page.getByRole("tabpanel")).toContainText("Drop its JSON dump here");
  await press(page, "Fetch the sample again");
  await expect(picked(page)).toContainText("MemberExpr battery");
});

test("a subtree is a graph, and headers can come later", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "diamonds", diamonds));
  await page.getByRole("link", { name: "Browse the AST" }).click();
  await row(page, "FunctionDecl markup").click();
  await expect(page.getByRole("region", { name: "Node" })).toContainText("FunctionDecl markup");
  await press(page, "Graph");
  await expect(graph(page).getByRole("link")).toHaveCount(5);
  await box(page, "StringLiteral").click();
  await expect(page.getByRole("region", { name: "Node" })).toContainText("<img src=x");
  const saved = readFileSync(await explorer.download("Save DOT", dir), "utf8");
  expect(saved).toBe(runCli("ast", path.join(dir, "diamonds.json"), "--dot", "markup"));

  await explorer.drop(path.join(dir, "diamonds.hpp"));
  await expect(page.locator("mark")).toHaveText('"<img src=x onerror=alert(1)>"');
  await expect(page.locator("main img")).toHaveCount(0);
});
