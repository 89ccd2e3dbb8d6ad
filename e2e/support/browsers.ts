// The browsers that are installed. Playwright drives them, and downloads none of its own.
import { chromium, type Browser } from "@playwright/test";
import which from "which";

export type { Page } from "@playwright/test";

export const chromiumPath = (): string => process.env.CHROMIUM ?? which.sync("chromium");
export const firefoxPath = (): string => process.env.FIREFOX ?? which.sync("firefox-esr");

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: chromiumPath() });
}
