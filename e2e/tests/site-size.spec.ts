import { expect, test } from "@playwright/test";
import { maxSiteBytes, siteBytes } from "../support/site-size.ts";

test("the site is small enough to download", () => {
  const bytes = siteBytes();
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(maxSiteBytes);
});
