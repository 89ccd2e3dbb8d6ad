// Verdicts on two dumps, vtables, and what a user shares of them.
import { readFileSync } from "node:fs";
import path from "node:path";
import { dumpSource } from "../support/clang.ts";
import { Explorer, expect, test } from "../support/explorer.ts";

const version = (members: string, more: string): string =>
  `struct Vec { float ${members}; }; struct Entity { int id; Vec pos; }; void draw(Entity *); ${more}`;

test("two dumps get a list of changes, and Compare marks the root cause", async ({ explorer, page, dir }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await explorer.open(dumpSource(dir, "v1", version("x, y", "")));
  await explorer.open(
    dumpSource(dir, "unrelated", "struct Entity {}; struct A {}; struct B {}; struct C {}; struct D {};"),
  );
  await explorer.open(dumpSource(dir, "v2", version("y, x", "void added();")));
  await page.getByRole("button", { name: "Show what changed" }).click();
  await expect(explorer.heading()).toHaveText("Changes from v1.json to v2.json");
  const causes = page.getByRole("region", { name: "Root causes" });
  await expect(causes.getByRole("heading")).toHaveText(["breaking Vec", "compatible added()"]);
  await expect(causes).toContainText("It reaches callers through draw(Entity *).");
  expect(readFileSync(await explorer.download("Save HTML", dir), "utf8")).toContain("<code>Vec</code>");

  await explorer.dumps().last().click();
  await explorer.show("Entity");
  await explorer.tab("Compare");
  await expect(page.getByLabel("Other dump")).toHaveValue("v1.json");
  await expect(page.locator(".verdict")).toContainText("breaking");
  await expect(page.getByRole("row", { name: "root cause" })).toContainText(/^84.?y float.*44.?y float/);
  await expect(page.getByRole("group", { name: "Byte map" }).locator(".cause")).toHaveText(["y", "y"]);

  await page.getByRole("button", { name: "Copy Markdown" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("**Verdict: breaking.**");
  const picture = await explorer.download("Save SVG", dir);
  const viewer = await page.context().newPage();
  await viewer.goto(`file://${picture}`);
  await expect(viewer.getByText("(root cause)")).toHaveCount(2);

  await page.getByLabel("Other target").selectOption("all targets");
  await expect(page.getByRole("group", { name: "Layouts on all targets" })).toContainText("byte order");
  await page.reload();
  await expect(page.getByRole("definition").first()).toContainText("x86_64-linux-gnu");
});

test("a new dump takes the earlier one's headers and settings", async ({ explorer, page, dir }) => {
  const packed = "#pragma pack(2)\nstruct Packed { char c; int i; };\n#pragma pack()\nenum Small { one };\n";
  const [first, second] = [dumpSource(dir, "v1", packed), path.join(dir, "v2.json")];
  await explorer.pick(first, path.join(dir, "v1.hpp"));
  await explorer.target().click();
  await page.getByLabel("-fshort-enums").check();
  await expect(explorer.target()).toContainText("-fshort-enums");
  await page.keyboard.press("Escape");
  dumpSource(dir, "v2", `#include "v1.hpp"\nstruct Added { Small s; };`);
  await explorer.open(second);
  await expect(page.getByRole("status").first()).toContainText("took that one's headers and settings");
  await explorer.show("Packed");
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await explorer.show("Added");
  await expect(explorer.facts()).toContainText("1 byte");
});

test("a link opens the same layout in a fresh profile", async ({ explorer, page, browser, dir }) => {
  const source = `#include <string>
    struct Base { virtual ~Base(); virtual void step(double); };
    struct Body : Base { void step(double); std::string name; struct { char c; long l; } in; };`;
  await explorer.open(dumpSource(dir, "body", source));
  await explorer.show("Body");
  await explorer.member("vtable pointer").click();
  await expect(explorer.member("step(double)")).toContainText(/\+0x10\[2\].*Body, from Base/);
  const rows = await page.getByRole("treegrid").getByRole("row").allTextContents();
  await page.getByRole("button", { name: "Share link" }).click();
  await expect(page.getByRole("dialog", { name: "Link to this type" })).toContainText("body.hpp");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const fresh = await browser.newContext({ viewport: page.viewportSize(), serviceWorkers: "block" });
  const colleague = new Explorer(await fresh.newPage());
  const requests: string[] = [];
  colleague.page.on("request", (request) => requests.push(request.url()));
  await colleague.page.goto(link);
  await expect(colleague.heading()).toHaveText("Body");
  await expect(colleague.facts()).toHaveText((await explorer.facts().textContent()) ?? "");
  await colleague.member("vtable pointer").click();
  await expect(colleague.page.getByRole("treegrid").getByRole("row")).toHaveText(rows);
  expect(requests.filter((url) => url.includes("types="))).toEqual([]);

  await colleague.stored();
  await colleague.page.goto(link);
  await expect(colleague.page).not.toHaveURL(/types=/);
  await expect(colleague.dumps()).toHaveText(["Body (shared)"]);
  await colleague.page.goto(link.slice(0, -200));
  await expect(colleague.page.getByRole("alert")).toContainText("cut short");
  await fresh.close();
});
