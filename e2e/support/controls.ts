// The controls that many tests reach for, by their labels.
import type { Locator, Page } from "@playwright/test";

export const field = (page: Page, name: string): Locator => page.getByRole("textbox", { name, exact: true });
export const menu = (page: Page, name: string): Locator => page.getByRole("combobox", { name, exact: true });
export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
export const preview = (page: Page): Locator => page.getByRole("listbox", { name: "Preview" });

export async function paste(page: Page, text: string): Promise<void> {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}
