// The editor of generators, from an empty template to a compiled class.
import path from "node:path";
import type { Page } from "@playwright/test";
import { compileAndRun, dumpSource } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

const shapes =
  "#pragma once\nstruct Shape { int id; };\nstruct Circle : Shape { double radius; };\nstruct Other {};\n";

async function newGenerator(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Generators" }).click();
  await page.getByRole("button", { name: "New generator" }).click();
  await expect(page.getByRole("region", { name: "Output" })).toContainText("int id");
}

test("a generator follows each keystroke, survives a reload and adds a member to the export", async ({
  explorer,
  page,
  dir,
}) => {
  const files = [dumpSource(dir, "shapes", shapes), path.join(dir, "shapes.hpp")];
  await explorer.open(files[0] ?? "");
  await newGenerator(page);
  const template = page.getByRole("textbox", { name: "Template" });
  const output = page.getByRole("region", { name: "Output" });
  const problems = page.getByRole("list", { name: "Problems" });

  await template.clear();
  await template.pressSequentially("{{ classes | join('+') }}");
  await expect(output).toHaveText("Shape+Circle+Other");
  await page.getByRole("listbox", { name: "Classes" }).press("End");
  await page.keyboard.press("Space");
  await expect(output).toHaveText("Shape+Circle");
  await expect(page.getByRole("option", { name: "Circle" })).toContainText("derives from Shape");

  await template.fill(`{% for class in classes %}{% filter add_members(class) %}
    static int bytes() { return {{ class.size }}; }
    {% endfilter %}{% endfor %}`);
  await expect(problems).toContainText("shapes.hpp cannot be read");
  await page.getByRole("checkbox", { name: "Export mine" }).check();
  await explorer.stored();
  await page.reload();
  await expect(template).toHaveValue(/add_members/);
  await expect(page.getByRole("checkbox", { name: "Export mine" })).toBeChecked();

  await explorer.pick(...files);
  await expect(output).toContainText("static int bytes() { return 16; }");
  await page.getByRole("button", { name: "Export C++" }).click();
  await explorer.downloadExport(path.join(dir, "export"));
  const source = `#include <cstdio>
    #include <shapes.hpp>
    int main() { std::printf("%d of %zu", Circle::bytes(), sizeof(Circle)); }`;
  expect(compileAndRun(dir, source, ["-I", "export", "-I", "."])).toBe("16 of 16");
});

test("errors lead to the template's line, and a template that runs away is stopped", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpSource(dir, "shapes", shapes));
  await newGenerator(page);
  const template = page.getByRole("textbox", { name: "Template" });
  const problems = page.getByRole("list", { name: "Problems" });

  await template.fill("one\ntwo\n{{ clases }}");
  await expect(problems).toContainText("`clases` is not defined");
  await problems.getByRole("button", { name: "Line 3" }).click();
  await expect(template).toBeFocused();
  await expect(template).toHaveJSProperty("selectionStart", "one\ntwo\n".length);

  await template.fill("{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}");
  await expect(problems).toContainText("too many steps");
  await template.fill("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}");
  await expect(problems).toContainText("nest too deeply");
  await template.fill("{% do warning('<b>odd</b>', classes[1]) %}");
  await expect(problems).toHaveText("shapes.hpp:3 Warning: <b>odd</b>");
});

test("built-in generators are listed, and a copy can be renamed, saved, deleted and imported", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpSource(dir, "shapes", shapes));
  await page.getByRole("button", { name: "Generators" }).click();
  await expect(page.getByRole("list", { name: "Built in" }).getByRole("link")).toHaveCount(6);
  await page.getByRole("link", { name: "static-asserts" }).click();
  await expect(page.getByRole("textbox", { name: "Template" })).not.toBeEditable();
  await expect(page.getByRole("region", { name: "Output" })).toContainText(
    "static_assert(sizeof(Class1) == 4",
  );

  const own = page.getByRole("list", { name: "Yours" }).getByRole("link");
  await page.getByRole("button", { name: "Edit a copy" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("pins");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/generator=pins/);
  await expect(page.getByRole("textbox", { name: "Template" })).toHaveValue(/offsetof/);
  const saved = await explorer.download("Save as file", dir);
  page.once("dialog", (dialog) => void dialog.accept());
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(own).toHaveCount(0);
  await page.getByLabel("Import").setInputFiles(saved);
  await expect(own).toHaveText(["pins"]);

  await page.goBack();
  await expect(page.getByRole("link", { name: "enum-names" })).toHaveAttribute("aria-current", "true");
});
