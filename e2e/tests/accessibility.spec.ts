import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../support/explorer.ts";

test.use({ viewport: { width: 1024, height: 700 } });

for (const colorScheme of ["light", "dark"] as const) {
  test(`each view fits 1024 pixels and has no serious fault, in ${colorScheme}`, async ({
    explorer,
    page,
  }) => {
    const check = async (view: string): Promise<void> => {
      const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      const faults = serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`);
      expect.soft(faults, view).toEqual([]);
      expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(1024);
    };
    await page.emulateMedia({ colorScheme });
    await expect(explorer.heading()).toBeVisible();
    await check("empty");

    await explorer.openSample();
    for (const tab of await page.getByRole("tab").all()) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-selected", "true");
      await expect(page.getByRole("tabpanel")).toContainText(/\d|sim::|\(\)/);
      await check(await tab.innerText());
    }
    await explorer.tab("AST");
    for (const [mode, sign] of [
      ["Graph", "Save DOT"],
      ["Search", "rover.hpp:"],
      ["Census", "FieldDecl"],
    ] as const) {
      await page.getByRole("button", { name: mode, exact: true }).click();
      await expect(page.locator(".ast > .pane").first()).toContainText(sign);
      await check(`AST ${mode}`);
    }
    await page.getByRole("link", { name: "In the whole dump" }).click();
    await expect(page.getByRole("region", { name: "Node" })).toContainText("TranslationUnitDecl");
    await check("AST of the dump");

    await page.getByRole("link", { name: "rover.json" }).click();
    await expect(page.getByRole("table")).toBeVisible();
    await check("overview");

    await page.getByRole("button", { name: "Generators" }).click();
    await page.getByRole("link", { name: "nlohmann-json" }).click();
    await expect(page.getByRole("list", { name: "Problems" })).toContainText("Warning");
    await check("a built-in generator");
    await page.getByRole("button", { name: "New generator" }).click();
    await expect(page.getByRole("region", { name: "Output" })).toContainText("float mass (kg)");
    await page.getByRole("textbox", { name: "Template" }).fill("{# a #}{% if true %}{{ oops }}{% endif %}");
    await page.getByText("What a template can use").click();
    await expect(page.getByRole("button", { name: "Line 1" })).toBeVisible();
    await check("a generator with an error");

    await page.getByRole("button", { name: "Export C++" }).click();
    await expect(page.getByRole("region", { name: "Generated code" })).toBeVisible();
    await check("export");
  });
}
