// The page as `cxxray open` serves it.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { check } from "../support/accessibility.ts";
import { compileAndRun } from "../support/clang.ts";
import { type Served, cli, serve } from "../support/cli.ts";
import { button, field } from "../support/controls.ts";
import { Explorer, expect, test } from "../support/explorer.ts";

let server: Served;
test.afterEach(() => server.stop());

test("two tabs follow the header, and keep their objects and their zoom", async ({
  explorer,
  page,
  context,
  dir,
}) => {
  const write = (members: string): void => {
    writeFileSync(path.join(dir, "model.hpp"), `struct B {}; struct S : B { ${members} };`);
  };
  write("int first;");
  server = await serve(dir, "model.hpp");
  await page.goto(server.url);
  await expect(explorer.heading()).toHaveText("model.hpp");
  await explorer.stored();
  const second = new Explorer(await context.newPage());
  await second.page.goto(server.url);
  await second.show("S");
  await explorer.newObject("S");
  await field(page, "s.first").fill("3");
  await explorer.tab("Hierarchy");
  await button(page, "Zoom in").click();
  await expect(page.locator(".sheet")).toHaveAttribute("style", /scale\(1.25\)/);

  write("int first; Missing second;");
  await expect(page.getByRole("alert")).toContainText("unknown type name 'Missing'");
  for (const [members, size] of [
    ["int first, second;", "8 bytes"],
    ["int first, second, third;", "12 bytes"],
  ] as const) {
    write(members);
    for (const tab of [explorer, second]) {
      await expect(tab.facts()).toContainText(size);
      await tab.stored();
      await expect(tab.dumps()).toHaveText(["model.hpp"]);
    }
  }
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.locator(".sheet")).toHaveAttribute("style", /scale\(1.25\)/);
  await page.reload();
  await explorer.tab("Live object");
  await expect(field(page, "s.first")).toHaveValue("3");
  await server.stop();
  await expect(page.getByText("cxxray open has stopped")).toBeVisible();
});

test("the syntax tree, the source and header rewriting need nothing dropped", async ({
  explorer,
  page,
  dir,
}) => {
  writeFileSync(path.join(dir, "model.hpp"), '#pragma once\n#include "later.hpp"\n');
  writeFileSync(path.join(dir, "later.hpp"), "#pragma once\nstruct S { int /* in the source */ first; };\n");
  server = await serve(dir, "model.hpp");
  await page.goto(server.url);
  await explorer.show("S");
  await explorer.tab("AST");
  await page.getByRole("treeitem", { name: /FieldDecl/ }).click();
  await expect(page.locator(".ast")).toContainText("/* in the source */");

  await button(page, "Generators").click();
  await page.getByRole("checkbox", { name: "Export serializable" }).check();
  await button(page, "Export C++").click();
  await explorer.downloadExport(path.join(dir, "export"));
  expect(readFileSync(path.join(dir, "export/later.hpp"), "utf8")).toContain("to_graph");

  writeFileSync(path.join(dir, "later.hpp"), '#include "absent.hpp"\n');
  await expect(page.getByRole("alert")).toContainText("'absent.hpp' file not found");
  writeFileSync(path.join(dir, "absent.hpp"), "struct S { int first; };");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("two projects on one port keep their work apart", async ({ explorer, page, dir }) => {
  let port = "0";
  for (const [project, value] of [
    ["one", ""],
    ["two", ""],
    ["one", "one"],
  ] as const) {
    mkdirSync(path.join(dir, project), { recursive: true });
    writeFileSync(path.join(dir, project, "model.hpp"), "struct S { char name[8]; };");
    server = await serve(path.join(dir, project), "model.hpp", "--port", port);
    port = new URL(server.url).port;
    await page.goto(server.url);
    await explorer.newObject("S");
    await expect(field(page, "s.name")).toHaveValue(value);
    await field(page, "s.name").fill(project);
    await explorer.stored();
    await server.stop();
  }
});

test("a running program is followed, compared and plotted", async ({ explorer, page, dir }) => {
  writeFileSync(
    path.join(dir, "model.hpp"),
    "#pragma once\nstruct Probe { int id = 7; double height = 100; ///< (m)\n};",
  );
  execFileSync(cli, ["export", "model.hpp", "-o", "export"], { cwd: dir });
  const source = `#include <iostream>
    #include "io_model.hpp"
    int main() {
      Probe probe;
      cxxray::Manager manager;
      manager.add("probe", probe);
      for (double fall; std::cin >> fall;) {
        probe.height -= fall;
        if (!manager.write_file("run.checkpoint")) return 1;
      }
    }`;
  compileAndRun(dir, source, ["-I", "export", "-I", ".", "export/cxxray.cpp"]);
  server = await serve(dir, "model.hpp", "--follow", "run.checkpoint");
  await page.goto(server.url);
  await expect(page.getByText("Waiting for the program")).toBeVisible();

  const program = spawn("./main", { cwd: dir });
  const height = page.getByRole("row", { name: /^height/ });
  const fall = async (by: number, to: string): Promise<void> => {
    program.stdin.write(`${by}\n`);
    await expect(height.getByRole("gridcell").nth(1)).toHaveText(to);
  };
  try {
    await fall(0, "100");
    await fall(10, "90");
    await height.click();
    await button(page, "Plot: probe.height").click();
    await fall(30, "60");
    await fall(9.5, "50.5");
  } finally {
    program.kill();
  }
  await expect(height).toContainText("was 60");
  await expect(height).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("row", { name: /^id/ })).not.toHaveClass(/changed/);
  const plot = page.getByRole("figure", { name: "probe.height" });
  await expect(plot).toContainText("50.5 m");
  await expect(plot.locator("path:not(.cursor)")).toHaveAttribute(
    "d",
    "M0 0.0h0L333 20.2L667 80.8L1000 100.0",
  );

  await check(page, "a running program");

  await page.getByLabel("Show write").fill("3");
  await page.keyboard.press("Enter");
  await expect(plot).toContainText("60 m");
  await page.getByLabel("Compare with").fill("1");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Changes" })).toHaveText("probe.height10060");

  await explorer.stored();
  await page.reload();
  await expect(plot).toContainText("50.5 m");
  const csv = readFileSync(await explorer.download("Save CSV", dir), "utf8");
  expect(csv.replace(/,[^,]*,/g, ",")).toBe("write,probe.height (m)\n1,100\n2,90\n3,60\n4,50.5\n");
});
