import path from "node:path";
import { compileAndRun, dumpSource } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

const header = `
struct Sensor {
  virtual ~Sensor() = default;
  virtual double reading() const = 0;
  struct Station* station = nullptr;
};
struct Tagged { virtual ~Tagged() = default; char tag = 't'; };
struct Thermometer : Tagged, Sensor {
  double reading() const override { return kelvin; }
  double kelvin = 0;
};
struct Station { Sensor* sensor = nullptr; };`;

test("a cyclic graph made in the page loads in place, and its virtual functions work", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpSource(dir, "station", header));
  await explorer.show("Station");
  await explorer.tab("Live object");
  await page.getByRole("button", { name: "New object" }).click();
  await page.getByRole("combobox", { name: "station.sensor" }).selectOption("new Thermometer");
  await page.getByRole("combobox", { name: "thermometer.station" }).selectOption("&station");
  await page.getByRole("button", { name: "Load-in-place" }).click();
  await page.getByRole("textbox", { name: "thermometer.kelvin" }).fill("291.5");

  const preview = page.getByRole("listbox", { name: "Preview" });
  await expect(preview.locator("mark")).toHaveText("00 00 00 00 00 38 72 40");
  await preview.locator(".bytes").and(page.getByTitle("thermometer.tag")).click();
  await expect(page.getByRole("row", { selected: true })).toContainText("tag");
  const image = await explorer.download("Download", dir);

  await page.getByRole("button", { name: "Export C++" }).click();
  await explorer.downloadExport(path.join(dir, "export"));
  const source = `#include <iostream>
    #include "io_station.hpp"
    int main() {
      cxxray::Image image;
      std::cout << image.load_file(${JSON.stringify(image)}).message();
      const Station* station = image.root<Station>();
      std::cout << station->sensor->reading() << (station->sensor->station == station ? " in a cycle" : "");
    }`;
  expect(compileAndRun(dir, source, ["-I", "export", "-I", ".", "export/cxxray.cpp"])).toBe(
    "291.5 in a cycle",
  );
});
