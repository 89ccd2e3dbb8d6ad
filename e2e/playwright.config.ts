import { defineConfig } from "@playwright/test";
import which from "which";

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
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.CHROMIUM ?? which.sync("chromium") },
  },
});
