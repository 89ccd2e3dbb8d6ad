// The editor of generators, from an empty template to a compiled class.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { compileAndRun, dumpSource } from "../support/clang.ts";
import { cli } from "../support/cli.ts";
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

test("headers in an include folder give the command line's bundle, with real dates", async ({
  explorer,
  page,
  dir,
}) => {
  const project = path.join(dir, "project");
  mkdirSync(path.join(project, "include/geo"), { recursive: true });
  writeFileSync(path.join(project, "include/geo/shapes.hpp"), `${shapes}struct Own { void to_graph(); };\n`);
  writeFileSync(
    path.join(project, "include/geo/scene.hpp"),
    '#pragma once\n#include "geo/shapes.hpp"\nstruct Scene { Circle sun; };\n',
  );
  const dump = dumpSource(project, "all", '#include "geo/scene.hpp"\n#include "geo/shapes.hpp"\n', [
    "-I",
    "include",
  ]);
  await explorer.open(dump);
  await explorer.drop(project);
  await expect(page.getByText("Read all.json again")).toBeVisible();
  await page.getByRole("button", { name: "Generators" }).click();
  await page.getByRole("checkbox", { name: "Export serializable" }).check();
  await page.getByRole("button", { name: "Export C++" }).click();
  await expect(page.getByText("These ran: serializable")).toBeVisible();
  await expect(page.getByText("Own has its own to_graph")).toBeVisible();

  const started = Date.now();
  await explorer.downloadExport(path.join(dir, "page"));
  execFileSync(cli, ["export", "all.json", "--generator", "serializable", "-o", "../cli"], {
    cwd: project,
    stdio: "pipe",
  });
  const headers = (folder: string): string[][] =>
    readdirSync(path.join(dir, folder), { encoding: "utf8", recursive: true })
      .filter((name) => name.endsWith(".hpp"))
      .sort()
      .map((name) => [name, readFileSync(path.join(dir, folder, name), "utf8")]);
  expect(headers("page")).toEqual(headers("cli"));
  expect(readFileSync(path.join(dir, "page/geo/shapes.hpp"), "utf8")).toContain("write_graph");
  const age = started - statSync(path.join(dir, "page/io_all.hpp")).mtimeMs;
  expect(age).toBeLessThanOrEqual(0);
  expect(age).toBeGreaterThan(-3_600_000);
});
