// The browsers that are installed. Neither driver downloads one of its own.
import { mkdirSync } from "node:fs";
import { chromium, type Browser } from "@playwright/test";
import { launch, type Browser as Firefox } from "puppeteer-core";
import which from "which";

export type { Page } from "@playwright/test";

export const chromiumPath = (): string => process.env.CHROMIUM ?? which.sync("chromium");

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: chromiumPath() });
}

/** Puppeteer drives it, because Playwright needs a Firefox of its own making. */
export function launchFirefox(downloadsDir: string): Promise<Firefox> {
  mkdirSync(downloadsDir);
  return launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? which.sync("firefox-esr"),
    defaultViewport: { width: 1360, height: 860 },
    timeout: 120_000,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloadsDir },
  });
}
