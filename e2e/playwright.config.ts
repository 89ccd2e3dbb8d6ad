import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./support/browsers.ts";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./support/serve.ts",
  // Tests compile C++ and read large dumps. These limits catch hangs and say nothing of speed.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  workers: 2,
  forbidOnly: true,
  // `make test-large` makes the dumps that these need.
  grepInvert: process.env.CXXRAY_DUMPS ? undefined : /@large/,
  reporter: "list",
  use: {
    viewport: { width: 1360, height: 860 },
    actionTimeout: 30_000,
    // The service worker would hide requests from the tests. The test of working offline allows it.
    serviceWorkers: "block",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromiumPath() },
  },
});
