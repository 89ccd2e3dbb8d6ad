// The page as a user drives it, and a `test` that opens it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export { expect };

export class Explorer {
  readonly page: Page;
  /** The exceptions that the page let escape. A test fails if any is left here. */
  readonly errors: Error[] = [];

  constructor(page: Page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error));
  }

  /** Hands a file to the page without waiting for the outcome. */
  async pick(file: string): Promise<void> {
    await this.page.locator("input[type=file]").first().setInputFiles(file);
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
    const downloading = this.page.waitForEvent("download");
    await this.page.getByRole("button", { name: "Download" }).click();
    execFileSync("unzip", ["-q", await (await downloading).path(), "-d", dir]);
  }
}

export const test = base.extend<{ explorer: Explorer; dir: string }>({
  explorer: async ({ page }, use) => {
    const site = process.env.SITE_URL ?? "";
    const explorer = new Explorer(page);
    const strayRequests: string[] = [];
    page.on("request", (request) => {
      if (request.method() !== "GET" || !request.url().startsWith(site)) strayRequests.push(request.url());
    });
    await page.goto(site);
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
