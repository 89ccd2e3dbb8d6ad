// Headers, folders and zips that are dropped with no dump.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Code } from "../../app/compiler/src/code.ts";
import { encode, pack, unpack } from "../../app/compiler/src/files.ts";
import { compileAndRun, dumpSource, repositoryDir } from "../support/clang.ts";
import { button, field, menu } from "../support/controls.ts";
import { Editor } from "../support/editor.ts";
import { expect, test } from "../support/explorer.ts";

function writeTree(dir: string, files: Record<string, string | Buffer>): void {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), contents);
  }
}

function codeOf(...drops: Record<string, string>[]): Code {
  const code = new Code();
  for (const files of drops)
    code.add(new Map(Object.entries(files).map(([name, text]) => [name, encode(text)])));
  return code;
}

test("Box2D's include folder gives b2Body, and an export that compiles", async ({ explorer, page, dir }) => {
  await explorer.drop("/usr/include/box2d");
  await new Editor(page).says("Compiled by clang");
  await explorer.show("b2Body");
  const size = /(\d+) bytes/.exec(await explorer.facts().innerText())?.[1];
  await explorer.facts().getByRole("link").click();
  await expect(menu(page, "File")).toHaveValue("box2d/b2_body.h");
  await expect(new Editor(page).figures().filter({ hasText: `${size} B` })).toBeVisible();

  await button(page, "Export C++").click();
  await explorer.downloadExport(dir);
  const source = `#include <iostream>
    #include "io_box2d.hpp"
    int main() { std::cout << cxxray::type_of<b2Body>().size; }`;
  expect(compileAndRun(dir, source, ["-I", ".", "-I", "/usr/include/box2d", "cxxray.cpp", "-lbox2d"])).toBe(
    size,
  );
});

test("a zip of a project gets its folders and standard, and lists the header that does not compile", async ({
  explorer,
  page,
  dir,
}) => {
  const editor = new Editor(page);
  writeTree(dir, {
    "größe/include/game/unit.hpp":
      '\ufeff#pragma once\r\n#include <game/Vec.HPP>\r\n#include "..\\game\\vec.hpp"\r\nstruct Unit { Vec at; char8_t name[SLOTS]; };\r\n',
    "größe/include/game/vec.hpp": Buffer.from(
      "\ufeff#pragma once\n#ifndef SLOTS\n#define SLOTS 4\n#endif\nstruct Vec { float x, y; };",
      "utf16le",
    ),
    "größe/src/render.hpp": "#include <gpu/api.h>\nstruct Render { Handle handle; };",
    "größe/tests/broken.hpp": "this is no C++",
    "größe/LICENSE": "Do as you like.",
    "gpu/api.h": Buffer.from(
      "// Größe\ntypedef short Handle; static_assert(\"//é\"[2] == '\\351');",
      "latin1",
    ),
  });
  execFileSync("python3", ["-m", "zipfile", "-c", "game.zip", "größe"], { cwd: dir });
  await explorer.pick(path.join(dir, "game.zip"));
  await editor.says(/Left out because of errors: 1 header.*'gpu\/api.h' file not found/s);
  await expect(explorer.dumps()).toHaveText(["größe"]);
  await expect(menu(page, "Language and standard")).toHaveValue("c++20");
  await explorer.show("Unit");
  await expect(explorer.facts()).toContainText("12 bytes");

  await button(page, "Options").click();
  await expect(page.getByLabel("Include folders")).toHaveValue("größe/include");
  await field(page, "Flags").fill("-DSLOTS=8 -fno-such-flag");
  await page.keyboard.press("Enter");
  await editor.says("unknown argument: '-fno-such-flag'");
  await field(page, "Flags").fill("-DSLOTS=8");
  await page.keyboard.press("Enter");
  await expect(explorer.facts()).toContainText("16 bytes");

  await explorer.drop(path.join(dir, "gpu"));
  await page.getByRole("searchbox").fill("Render");
  await expect(explorer.types().filter({ hasText: "Render" }).first()).toBeVisible();
  await explorer.stored();
  await page.reload();
  await editor.says("Compiled by clang");
  await expect(editor.pane()).not.toContainText("Left out");

  await menu(page, "File").selectOption("gpu/api.h");
  await editor.replace("lost");
  await editor.says("gpu/api.h is not UTF-8");
  await expect(editor.text()).toContainText("typedef short Handle;");

  await menu(page, "File").selectOption("größe/include/game/vec.hpp");
  await editor.replace("#pragma once\nstruct Vec { double mine; };");
  await expect(explorer.heading()).toHaveText("Vec");
  await explorer.pick(path.join(dir, "größe/include/game/vec.hpp"));
  await editor.says("Undo in the editor brings them back");
  await expect(explorer.offsetOf("y")).toHaveText("4");
  await editor.text().press("ControlOrMeta+z");
  await expect(explorer.offsetOf("mine")).toHaveText("0");
});

test("a header of an open dump removes its doubt, and another is compiled by itself", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpSource(dir, "wire", "#pragma pack(2)\nstruct Wire { char c; int i; };"));
  await explorer.show("Wire");
  await expect(explorer.facts()).toContainText("assumed");
  await explorer.pick(path.join(dir, "wire.hpp"));
  await expect(explorer.facts()).toContainText(/6 bytes.*computed/);
  await expect(explorer.dumps()).toHaveText(["wire.json"]);

  writeTree(dir, { "node.h": "struct node { struct node* restrict new; _Bool class; };" });
  await explorer.pick(path.join(dir, "node.h"));
  await new Editor(page).says("Compiled by clang");
  await expect(explorer.dumps()).toHaveText(["wire.json", "node.h"]);
  await expect(explorer.offsetOf("class")).toHaveText("8");
});

test("include folders are inferred, and a project's file hides none of the system's", () => {
  const code = codeOf({
    "app/api/a.h": '#include <lib/b.h>\n#include <time.h>\n#include "c.h"',
    "app/vendor/x/include/lib/b.h": "",
    "app/compat/time.h": "",
    "app/inner/c.h": '#include "../api/a.h"',
  });
  expect(code.options.includeFolders.toSorted()).toEqual(["app/inner", "app/vendor/x/include"]);
  expect(code.listed()).toEqual(["app/api/a.h", "app/compat/time.h"]);
});

test("files that were picked without their folder get it back", () => {
  const code = codeOf(
    { "a.h": '#include "lib/b.h"\n#include "c.h"', "b.h": "", "c.h": "" },
    { "c.h": "// new" },
  );
  expect([...code.files.keys()]).toEqual(["lib/a.h", "lib/b.h", "lib/c.h"]);
  expect([code.options.includeFolders, code.listed(), code.text("lib/c.h")]).toEqual([
    ["."],
    ["lib/a.h"],
    "// new",
  ]);
});

test("an SDK stays apart from a project's folder of the same name, and serves one target", () => {
  const sdk = Object.fromEntries(
    ["stdio", "stdlib", "ctype", "setjmp"].map((name) => [`include/${name}.h`, ""]),
  );
  const code = codeOf({ "include/app.h": "#include <stdio.h>" }, sdk, sdk);
  expect(code.paths()).toEqual(["include/app.h"]);
  expect(code.options.sdks).toEqual([["x86_64-linux-gnu", ["include-2"]]]);
});

test("stored files come back whole, and no more than a limit is unpacked", async () => {
  const files = new Map([
    ["a\nb.h", encode("é")],
    ["empty.h", encode("")],
    ["c.h", encode("x".repeat(999))],
  ]);
  const packed = new Blob([await pack(files)]);
  expect(await unpack(packed)).toEqual(files);
  await expect(unpack(packed, 100)).rejects.toThrow("larger than");
});

test("source that was saved in version 2 opens whole", async ({ explorer, page }) => {
  const editor = new Editor(page);
  await explorer.pick(path.join(repositoryDir, "e2e/samples/code-2.cxxray"));
  await editor.says("Compiled by clang");
  await expect(menu(page, "Compile for")).toHaveValue("msp430");
  await expect(menu(page, "File").getByRole("option")).toHaveText([
    "List of headers",
    "lib/cell.h",
    "lib/pack.h",
  ]);
  await editor.replace(`${await editor.text().innerText()}\nstruct Again { struct Pack pack; char end; };`);
  await expect(explorer.offsetOf("end")).toHaveText("12");
});
