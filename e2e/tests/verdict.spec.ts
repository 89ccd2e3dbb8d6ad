import { dumpSource } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

const header = `
struct Point { int x; };
struct Polygon { Point* corners; int corner_count; };`;

test("the export panel says what each class needs before it can be checkpointed", async ({
  explorer,
  page,
  dir,
}) => {
  await explorer.open(dumpSource(dir, "shapes", header));
  await page.getByRole("button", { name: "Export C++" }).click();
  await expect(page.getByText("1 of 2 classes can be checkpointed as they are.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Needed for checkpoints" })).toContainText(
    "[Length(corner_count)]",
  );
});
