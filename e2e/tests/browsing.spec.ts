import { compileAndRun, dumpSource, samplesDir } from "../support/clang.ts";
import { expect, test } from "../support/explorer.ts";

test("the empty page gives the command to copy", async ({ explorer, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await expect(explorer.heading()).toBeVisible();
  await expect(page.getByRole("button", { name: "Export C++" })).toHaveCount(0);
  await page.getByRole("button", { name: "Copy" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^echo '[^']*' \| clang\+\+ -x c\+\+ .* -Xclang -ast-dump=json -include all\.hpp - > all\.json$/,
  );
});

test("the sample shows the compiler's sizes and offsets", async ({ explorer, page, dir }) => {
  const members = ["position", "mass", "parked", "battery", "mode", "leader", "id", "wheels", "name"];
  const prints = members.map((name) => `std::printf(" %td", (char*)&rover.${name} - (char*)&rover);`);
  const source = `#include <cstdio>
    #include "rover.hpp"
    int main() { sim::Rover rover; std::printf("%zu %zu", sizeof rover, alignof(sim::Rover)); ${prints.join("")} }`;
  const [size, align, ...offsets] = compileAndRun(dir, source, ["-I", samplesDir]).split(" ");

  await explorer.openSample();
  await expect(page.locator(".facts")).toContainText(`${size ?? ""} bytes · align ${align ?? ""}`);
  await expect(page.locator(".facts")).toContainText(/rover\.hpp:\d+.*bytes padding.*computed/);
  await expect(page.getByText("A wheeled explorer that can follow another.")).toBeVisible();
  for (const [index, name] of members.entries()) {
    await expect(explorer.offsetOf(name)).toHaveText(offsets[index] ?? "");
  }
});

test("the member tree and the byte map follow each other's hover", async ({ explorer, page }) => {
  await explorer.openSample();
  const map = page.getByRole("group", { name: "Byte map" });
  await explorer.member("battery").hover();
  await expect(map.locator(".active")).toHaveText("battery");
  await expect(page.locator(".explanation")).toContainText(/Why is battery at.*double.*Charge/);

  await map.getByText("leader").hover();
  await expect(explorer.member("leader")).toHaveClass(/active/);
  await expect(explorer.member("battery")).not.toHaveClass(/active/);
});

test("bases and members fold, by mouse and by keyboard", async ({ explorer, page }) => {
  await explorer.openSample();
  await explorer.show("sim::Mission");
  await expect(explorer.member("battery")).toHaveCount(0);
  await explorer.offsetOf("scout").click();
  await expect(explorer.member("battery")).toBeVisible();
  await page.keyboard.press("ArrowLeft");
  await expect(explorer.member("battery")).toHaveCount(0);
  await page.keyboard.press("ArrowDown");
  await expect(explorer.member("tracked")).toHaveAttribute("aria-selected", "true");
});

test("type names are links, and back, forward and reload work", async ({ explorer, page }) => {
  await explorer.openSample();
  await explorer.member("mode").getByRole("link", { name: "Mode" }).click();
  await expect(explorer.heading()).toHaveText("sim::Mode");
  await expect(page.getByRole("row", { name: "1 drive Following the route." })).toBeVisible();

  await page.goBack();
  await explorer.tab("Hierarchy");
  await expect(page.getByRole("region", { name: "Bases" })).toContainText(
    /sim::Body public.*sim::Named virtual/,
  );
  await page.getByRole("region", { name: "Derived classes" }).getByRole("link").click();
  await expect(explorer.heading()).toHaveText("sim::Relay");

  await page.goBack();
  await expect(explorer.heading()).toHaveText("sim::Rover");
  await page.goForward();
  await page.reload();
  await expect(explorer.heading()).toHaveText("sim::Relay");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Hierarchy");
});

test("the list puts my types first, groups them and searches fuzzily", async ({ explorer, page }) => {
  await explorer.openSample();
  await expect(explorer.types().first()).toContainText("My types");
  await expect(explorer.types().nth(1)).toContainText("sim");
  await expect(explorer.types().last()).toHaveAttribute("aria-expanded", "false");
  await page.getByLabel("Group types").selectOption("By file");
  await expect(explorer.types().nth(1)).toContainText("rover.hpp");

  await explorer.heading().click();
  await page.keyboard.type("/wypnt");
  await page.keyboard.press("Enter");
  await expect(explorer.heading()).toHaveText("sim::Waypoint");
  await page.getByRole("searchbox").fill("frequency");
  await expect(explorer.types().first()).toContainText("Radio.frequency");
  await page.getByRole("searchbox").fill("qqqzzz");
  await expect(page.getByText("Nothing matches.")).toBeVisible();
});

test("huge types and long lists draw only what is near the view", async ({ explorer, page, dir }) => {
  const fields = Array.from({ length: 5000 }, (_, index) => `long f${index};`).join("");
  const structs = Array.from({ length: 5000 }, (_, index) => `struct T${index} { int i; };`).join("\n");
  const source = `struct Huge { char tag; char blob[1 << 30]; int end; }; struct Wide { ${fields} }; ${structs}`;
  await explorer.open(dumpSource(dir, "huge", source));
  await expect(explorer.types().first()).toContainText("5002");
  expect(await explorer.types().count()).toBeLessThan(250);

  await explorer.show("Huge");
  await expect(explorer.offsetOf("end")).toHaveText(String(2 ** 30 + 4));
  await expect(page.locator("#bytes .map-line")).toHaveCount(3);

  await explorer.show("Wide");
  await page.getByRole("treegrid").press("End");
  await expect(explorer.member("f4999")).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(250);
});

test("rows stay in order as a list scrolls, and another type starts afresh", async ({
  explorer,
  page,
  dir,
}) => {
  const fields = Array.from({ length: 400 }, (_, index) => `long f${index};`).join("");
  const source = `struct Inner { long deep; };
    struct First { Inner inner; ${fields} }; struct Second { Inner inner; ${fields} };`;
  await explorer.open(dumpSource(dir, "long", source));
  await explorer.show("First");
  await explorer.offsetOf("inner").click();
  await expect(explorer.member("deep")).toBeVisible();

  const table = page.getByRole("treegrid");
  for (const top of [100, 110, 95, 300, 290]) {
    await table.evaluate((list, row) => (list.scrollTop = row * 25), top);
    await expect(explorer.member(`f${top + 5}`)).toBeInViewport();
    const names = await table.locator(".name").allTextContents();
    const first = Number(names[0]?.slice(1));
    expect(names).toEqual(names.map((_, index) => `f${first + index}`));
  }

  await explorer.show("Second");
  await expect(explorer.member("inner")).toBeInViewport();
  await expect(explorer.member("deep")).toHaveCount(0);
  await expect(table.getByRole("row", { selected: true })).toHaveCount(0);
});

test("going back finds the overview as it was, and a type then starts afresh", async ({
  explorer,
  page,
  dir,
}) => {
  const fields = Array.from({ length: 400 }, (_, index) => `long f${index};`).join("");
  const source = `struct Loose { char first; ${fields} }; struct Snug { short s; int i; };`;
  await explorer.open(dumpSource(dir, "back", source));
  await page.getByRole("link", { name: "Padding" }).click();
  const filter = page.getByLabel("Filter by name or file");
  await filter.fill("Loose");
  for (let round = 0; round < 3; round++) {
    await expect(page.locator("h1")).toHaveText(["back.json"]);
    await expect(explorer.types().and(page.getByRole("treeitem", { selected: true }))).toHaveCount(0);
    await expect(filter).toHaveValue("Loose");
    await page.getByRole("main").getByRole("link", { name: "Loose" }).click();
    await expect(page.locator("h1")).toHaveText(["Loose"]);
    await expect(explorer.member("first")).toBeInViewport();
    await page.getByRole("treegrid").evaluate((list) => (list.scrollTop = 300 * 25));
    await expect(explorer.member("f305")).toBeInViewport();
    await page.goBack();
  }
});

test("a long comment unfolds when it has the focus", async ({ explorer, page, dir }) => {
  await explorer.open(dumpSource(dir, "wordy", `/// ${"Many words. ".repeat(70)}\nstruct Wordy {};`));
  await explorer.show("Wordy");
  const comment = page.getByText("Many words.");
  const isCut = (): Promise<boolean> => comment.evaluate((it) => it.scrollHeight > it.clientHeight);
  expect(await isCut()).toBe(true);
  await comment.click();
  expect(await isCut()).toBe(false);
});

test("comments and names stay text", async ({ explorer, page, dir }) => {
  const source = `/// 1 < 2 "quoted" <img src=x onerror=alert(1)>\ntemplate <class b> struct Größe { b i; }; Größe<int> x;
    struct Plain { int i; ///< <img src=x>\n};`;
  await explorer.open(dumpSource(dir, "markup", source));
  await explorer.show("Größe<int>");
  await explorer.show("Plain");
  await explorer.member("i").hover();
  await expect(page.locator(".explanation")).toContainText("<img");
  await expect(page.locator("img")).toHaveCount(0);
  await page.goBack();
  await expect(explorer.heading()).toHaveText("Größe<int>");
});
