// What every view must meet: no serious fault, and no wider than the window.
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect } from "./explorer.ts";

export async function check(page: Page, view: string): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const faults = serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html ?? ""}`);
  expect.soft(faults, view).toEqual([]);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth), view)
    .toBe(page.viewportSize()?.width);
}
