// Takes the README's picture: the sample, with one member pointed at.
import path from "node:path";
import { launchChromium } from "../support/browsers.ts";
import { repositoryDir } from "../support/clang.ts";
import { Explorer } from "../support/explorer.ts";
import { serveSite } from "../support/serve.ts";

const [site, browser] = [await serveSite(), await launchChromium()];
const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, deviceScaleFactor: 1.5 });
const explorer = new Explorer(page);
await page.goto(site.url);
await explorer.openSample();
await explorer.stored();
await explorer.member("parked").hover();
await page.screenshot({ path: path.join(repositoryDir, "docs/screenshot.png") });
await browser.close();
site.stop();
