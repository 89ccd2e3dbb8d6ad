// The editor as a user drives it.
import type { Locator, Page } from "@playwright/test";
import { field, menu, paste } from "./controls.ts";
import { expect } from "./explorer.ts";

export class Editor {
  private readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  pane(): Locator {
    return this.page.getByRole("region", { name: "Editor" });
  }

  text(): Locator {
    return field(this.page, "Code");
  }

  line(text: string): Locator {
    return this.page.locator(".cm-line").filter({ hasText: text });
  }

  /** The sizes and offsets in the gutter. */
  figures(): Locator {
    return this.page.locator(".offsets .figure");
  }

  /** Pastes onto the page, once that is there. */
  async paste(text: string): Promise<void> {
    await expect(this.page.getByRole("contentinfo")).toBeVisible();
    await paste(this.page, text);
  }

  async replace(text: string): Promise<void> {
    await this.text().press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Waits until the lines below the editor say something. The limit allows for fetching clang on a busy machine. */
  async says(text: string | RegExp): Promise<void> {
    await expect(this.pane().locator(".code-status")).toContainText(text, {
      timeout: 60_000,
      useInnerText: true,
    });
  }

  async compileFor(target: string): Promise<void> {
    await menu(this.page, "Compile for").selectOption(target);
    await expect(this.page.locator("button.target")).toContainText(target);
  }
}
