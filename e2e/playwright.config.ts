import { defineConfig } from "@playwright/test";
import { chromiumPath, firefoxPath } from "./support/browsers.ts";

/** Firefox has no command to emulate these. */
const unemulated = {
  colorScheme: null,
  contextOptions: { reducedMotion: null, forcedColors: null, contrast: null },
};

export default defineConfig({
  testDir: "tests",
  globalSetup: "./support/serve.ts",
  // Tests compile C++ and read large dumps. These limits catch hangs and say nothing of speed.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1360, height: 860 },
    actionTimeout: 30_000,
    // The service worker would hide requests from the tests. The test of working offline allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: chromiumPath() } } },
    {
      name: "firefox",
      testMatch: "main-job.spec.ts",
      // This channel drives a stock Firefox, through WebDriver BiDi.
      use: { ...unemulated, browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: firefoxPath() } },
    },
  ],
});
