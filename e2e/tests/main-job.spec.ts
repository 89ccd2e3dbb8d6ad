// The whole job, from a real dump to a C++ object. This test runs in Firefox too.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { compileAndRun, dumpSource, samplesDir } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

test("a value edited in the page arrives in a program built from the export", async ({ explorer, page, dir }) => {
  const dump = dumpSource(dir, "rover", readFileSync(path.join(samplesDir, "rover.hpp"), "utf8"));
  expect(statSync(dump).size).toBeGreaterThan(100e6);
  await explorer.open(dump);
  await explorer.show("sim::Rover");
  const offset = await explorer.offsetOf("battery").innerText();

  await explorer.tab("Live object");
  await page.getByRole("button", { name: "New object" }).click();
  await page.getByLabel("rover.battery", { exact: true }).fill("0.625");
  await expect(page.getByRole("listbox", { name: "Preview" })).toContainText("rover.battery = 0.625 ;");
  const checkpoint = await explorer.download("Download", dir);

  await page.getByRole("button", { name: "Export C++" }).click();
  await expect(page.getByRole("region", { name: "Generated code" })).toContainText('#include "rover.hpp"');
  await explorer.downloadExport(path.join(dir, "export"));

  const source = `#include <iostream>
    #include "io_rover.hpp"
    int main() {
      cxxray::Manager manager;
      if (!manager.restore_file(${JSON.stringify(checkpoint)})) return 1;
      const auto* rover = static_cast<const sim::Rover*>(manager.find("rover")->address);
      std::cout << rover->battery << " at " << (const char*)&rover->battery - (const char*)rover;
    }`;
  expect(compileAndRun(dir, source, ["-I", "export", "-I", ".", "export/cxxray.cpp"])).toBe(`0.625 at ${offset}`);
});
