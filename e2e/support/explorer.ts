// The page as a user drives it, and a `test` that opens it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect as baseExpect, type Locator, type Page } from "@playwright/test";

/** The limit catches hangs and says nothing of speed. It is set here so that the tools have it too. */
export const expect = baseExpect.configure({ timeout: 30_000 });

export class Explorer {
  readonly page: Page;
  /** The exceptions that the page let escape. A test fails if any is left here. */
  readonly errors: Error[] = [];

  constructor(page: Page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error));
  }

  /** Hands a file to the page without waiting for the outcome. */
  async pick(...files: string[]): Promise<void> {
    await this.page.locator("input[type=file]").first().setInputFiles(files);
  }

  /** Drags files or folders onto the page, as the desktop would. */
  async drop(...files: string[]): Promise<void> {
    const session = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      const data = { items: [], files, dragOperationsMask: 1 };
      await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data });
    }
  }

  /** Waits until a reload would lose nothing. */
  async stored(): Promise<void> {
    await expect(this.page.getByRole("contentinfo")).toContainText("Stored in this browser.");
  }

  /** Keeps the page's questions from the engine, as if it were busy, until the result is called. */
  async holdEngine(): Promise<() => Promise<void>> {
    const release = await this.page.evaluateHandle(() => {
      const post = Reflect.get(Worker.prototype, "postMessage");
      const held: [Worker, unknown][] = [];
      Worker.prototype.postMessage = function (message: unknown): void {
        held.push([this, message]);
      };
      return (): void => {
        Worker.prototype.postMessage = post;
        for (const [worker, message] of held) worker.postMessage(message);
      };
    });
    return () =>
      release.evaluate((send) => {
        send();
      });
  }

  /** The names on the chips of the open dumps. */
  dumps(): Locator {
    return this.page.getByRole("navigation").getByRole("link");
  }

  target(): Locator {
    return this.page.locator("button.target");
  }

  async chooseTarget(name: string): Promise<void> {
    await this.target().click();
    await this.page.getByRole("combobox", { name: "Target", exact: true }).selectOption(name);
    await expect(this.target()).toContainText(name);
    await this.page.keyboard.press("Escape");
  }

  /** The line with the shown type's size and certainty. */
  facts(): Locator {
    return this.page.locator(".type-heading .facts");
  }

  /** Clicks a button that downloads, and returns the path of the file, which is put in `dir`. */
  async download(button: string, dir: string): Promise<string> {
    const downloading = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: button, exact: true }).click();
    const file = path.join(dir, (await downloading).suggestedFilename());
    await (await downloading).saveAs(file);
    return file;
  }

  async open(dump: string): Promise<void> {
    await this.pick(dump);
    await expect(this.heading()).toContainText(path.basename(dump));
  }

  async openSample(): Promise<void> {
    await this.page.getByRole("button", { name: "Open the sample" }).click();
    await expect(this.heading()).toHaveText("sim::Rover");
  }

  /** Searches for a type by its qualified name and opens it. */
  async show(name: string): Promise<void> {
    await this.page.getByRole("searchbox").fill(name);
    await this.page.getByRole("searchbox").press("Enter");
    await expect(this.heading()).toHaveText(name);
  }

  /** Opens a dump of the same name as an open one, in place of that. */
  async replaceWith(dump: string): Promise<void> {
    await this.pick(dump);
    await this.page.getByRole("button", { name: "Replace it" }).click();
    await expect(this.dumps()).toHaveText([path.basename(dump)]);
  }

  /** Makes an object of a type on its Live object tab. */
  async newObject(type: string): Promise<void> {
    await this.show(type);
    await this.tab("Live object");
    await this.page.getByRole("button", { name: "New object" }).click();
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  heading(): Locator {
    return this.page.getByRole("heading", { level: 1 });
  }

  types(): Locator {
    return this.page.getByRole("tree", { name: "Types" }).getByRole("treeitem");
  }

  /** The row of the member tree that has this name. */
  member(name: string, within: Locator | Page = this.page): Locator {
    const exactly = this.page.locator(".name").and(this.page.getByTitle(name, { exact: true }));
    return within.getByRole("row").filter({ has: exactly });
  }

  offsetOf(name: string, within?: Locator): Locator {
    return this.member(name, within).getByRole("gridcell").first();
  }

  /** Clicks the export panel's Download and unpacks the zip into `dir`. */
  async downloadExport(dir: string): Promise<void> {
    execFileSync("unzip", ["-q", await this.download("Download", dir), "-d", dir]);
  }
}

export const test = base.extend<{ explorer: Explorer; dir: string }>({
  explorer: async ({ page }, use) => {
    const explorer = new Explorer(page);
    const strayRequests: string[] = [];
    // A page that is being left may still be fetching its files.
    const sites = ["blob:"];
    page.on("request", (request) => {
      if (request.isNavigationRequest()) sites.push(new URL(".", request.url()).href);
      const isOwn = sites.some((site) => request.url().startsWith(site));
      if (request.method() !== "GET" || !isOwn) strayRequests.push(request.url());
    });
    await page.goto(process.env.SITE_URL ?? "");
    await use(explorer);
    expect(explorer.errors).toEqual([]);
    expect(strayRequests, "the page only fetches its own files").toEqual([]);
  },
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  dir: async ({}, use) => {
    const dir = mkdtempSync(path.join(tmpdir(), "cxxray-e2e-"));
    await use(dir);
    rmSync(dir, { recursive: true });
  },
});
