// The site on hosts and in browsers that differ from the usual.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { repositoryDir } from "../support/clang.ts";
import { Explorer, expect, test } from "../support/explorer.ts";
import { serveSite } from "../support/serve.ts";

test("the security policy binds the worker too", async ({ context }) => {
  let requests = 0;
  const other = createServer((_, response) => response.end(`${++requests}`));
  await once(other.listen(0, "127.0.0.1"), "listening");
  try {
    const explorer = new Explorer(await context.newPage());
    await explorer.page.goto(process.env.SITE_URL ?? "");
    await explorer.openSample();
    const reach = (url: string): Promise<string> =>
      fetch(url, { mode: "no-cors" }).then(
        () => "reached",
        () => "refused",
      );
    const address = `http://127.0.0.1:${(other.address() as AddressInfo).port}/`;
    expect(await explorer.page.workers()[0]?.evaluate(reach, address)).toBe("refused");
    expect(requests).toBe(0);
  } finally {
    other.close();
  }
});

test("with no service worker a link still opens the sample, which asks to be kept", async ({
  explorer,
  page,
}) => {
  await page.addInitScript(() => {
    Reflect.deleteProperty(Navigator.prototype, "serviceWorker");
    StorageManager.prototype.persist = (): Promise<boolean> =>
      Promise.resolve(Reflect.set(self, "wasAsked", true));
  });
  await page.goto(`${process.env.SITE_URL}index.html#dump=rover.json&type=sim::Rover`);
  await expect(explorer.heading()).toHaveText("sim::Rover");
  await explorer.stored();
  expect(await page.evaluate(() => "wasAsked" in self)).toBe(true);
});

test("a reload checks the worker for a new release, on a host that lets it be cached", async ({
  explorer,
  page,
}) => {
  const site = await serveSite({ maxAge: 100_000 });
  try {
    await page.goto(site.url);
    await explorer.openSample();
    await explorer.stored();
    site.requests.length = 0;
    await page.reload();
    await expect(explorer.heading()).toHaveText("sim::Rover");
    expect(site.requests).toEqual(expect.arrayContaining(["/cxxray-worker.js", "/cxxray-worker_bg.wasm"]));
  } finally {
    site.stop();
  }
});

test("a worker of another release is not used", async ({ page, context }) => {
  await page.addInitScript(`self.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => (self.version ??= data.Ready));
    }
  };`);
  await page.goto(process.env.SITE_URL ?? "");
  const version = String(await (await page.waitForFunction("self.version")).jsonValue());
  const wasm = readFileSync(path.join(repositoryDir, "dist/cxxray-worker_bg.wasm"));
  wasm.write("x", wasm.indexOf(version));
  await context.route("**/cxxray-worker_bg.wasm", (route) =>
    route.fulfill({ body: wasm, contentType: "application/wasm" }),
  );
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("another version of this page");
});
