import { check } from "../support/accessibility.ts";
import { dumpSource } from "../support/clang.ts";
import { paste } from "../support/controls.ts";
import { expect, test } from "../support/explorer.ts";

test.use({ viewport: { width: 1024, height: 700 } });

for (const colorScheme of ["light", "dark"] as const) {
  test(`each view fits 1024 pixels and has no serious fault, in ${colorScheme}`, async ({
    explorer,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await expect(explorer.heading()).toBeVisible();
    await check(page, "empty");

    await explorer.openSample();
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-selected", "true");
      await expect(page.getByRole("tabpanel")).toContainText(/\d|sim::|\(\)/);
      await check(page, await tab.innerText());
    }
    await explorer.tab("Live object");
    await page.getByRole("button", { name: "New object" }).click();
    await page.getByRole("textbox", { name: "rover.battery" }).fill("full");
    await check(page, "a refused value");
    for (const name of ["Load-in-place", "Picture"]) {
      await page.getByRole("button", { name }).click();
      await check(page, name);
    }
    await explorer.tab("Bytes");
    await expect(page.getByRole("button", { name: "Read these bytes" })).toBeVisible();
    await paste(page, "00".repeat(1000));
    await page.getByRole("button", { name: /^All/ }).click();
    await expect(page.getByRole("region", { name: "Records" })).toBeVisible();
    await check(page, "records");
    await explorer.tab("AST");
    for (const [mode, sign] of [
      ["Graph", "Save DOT"],
      ["Search", "rover.hpp:"],
      ["Census", "FieldDecl"],
    ] as const) {
      await page.getByRole("button", { name: mode, exact: true }).click();
      await expect(page.locator(".ast > .pane").first()).toContainText(sign);
      await check(page, `AST ${mode}`);
    }
    await page.getByRole("link", { name: "In the whole dump" }).click();
    await expect(page.getByRole("region", { name: "Node" })).toContainText("TranslationUnitDecl");
    await check(page, "AST of the dump");

    await page.getByRole("link", { name: "rover.json" }).click();
    await expect(page.getByRole("region", { name: "Largest" })).toBeVisible();
    await check(page, "overview");

    await page.getByRole("button", { name: "Generators" }).click();
    await page.getByRole("link", { name: "nlohmann-json" }).click();
    await expect(page.getByRole("list", { name: "Problems" })).toContainText("Warning");
    await check(page, "a built-in generator");
    await page.getByRole("button", { name: "New generator" }).click();
    await expect(page.getByRole("region", { name: "Output" })).toContainText("float mass (kg)");
    await page.getByRole("textbox", { name: "Template" }).fill("{# a #}{% if true %}{{ oops }}{% endif %}");
    await page.getByText("What a template can use").click();
    await expect(page.getByRole("button", { name: "Line 1" })).toBeVisible();
    await check(page, "a generator with an error");

    await page.getByRole("button", { name: "Export C++" }).click();
    await expect(page.getByRole("region", { name: "Generated code" })).toBeVisible();
    await check(page, "export");
  });

  test(`doubts, conflicts and refusals have no serious fault, in ${colorScheme}`, async ({
    explorer,
    page,
    dir,
  }) => {
    await page.emulateMedia({ colorScheme });
    const packed =
      "#pragma pack(2)\nstruct Packed { char c; int i; };\n#pragma pack()\nstruct Clash { int x; };";
    await explorer.pick(dumpSource(dir, "a", packed), dumpSource(dir, "b", "struct Clash { long x; };"));
    await page.getByText(/^1 conflicting definition/).click();
    await expect(page.getByRole("region", { name: "Conflicting definitions" })).toBeVisible();
    await check(page, "conflicts");
    await page.getByRole("link", { name: "Compare their layouts" }).click();
    await expect(page.getByRole("row", { name: "x long" })).toBeVisible();
    await check(page, "a comparison");
    await page.getByRole("tab", { name: "Layout" }).click();
    await explorer.show("Packed");
    await page.getByLabel("Pack value").fill("3");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert").first()).toContainText("power of two");
    await check(page, "a doubt");
    await explorer.target().click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await check(page, "the target menu");
    await page.keyboard.press("Escape");
    await page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name: "other.json", mimeType: "", buffer: Buffer.from("{}") });
    await expect(page.getByText("other.json").first()).toBeVisible();
    await check(page, "a refused file");
  });
}
