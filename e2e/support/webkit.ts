// WebKitGTK, which has Safari's engine, driven through WebDriver. Playwright needs a WebKit of its own making.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "./explorer.ts";

export class WebKit {
  private session = "";
  private readonly address: string;
  private readonly kill: () => void;

  private constructor(port: number, home: string) {
    const driver = spawn(
      "xvfb-run",
      ["-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", `--port=${port}`],
      {
        env: { ...process.env, HOME: home },
        detached: true,
        stdio: "ignore",
      },
    );
    this.address = `http://127.0.0.1:${port}`;
    this.kill = (): boolean => driver.pid !== undefined && process.kill(-driver.pid);
  }

  static async launch(home: string): Promise<WebKit> {
    const spare = createServer().listen(0, "127.0.0.1");
    await once(spare, "listening");
    const { port } = spare.address() as AddressInfo;
    await once(spare.close(), "close");
    const browser = new WebKit(port, home);
    await expect(() => fetch(`${browser.address}/status`)).toPass({ timeout: 60_000 });
    const { sessionId } = await browser.command<{ sessionId: string }>("/session", { capabilities: {} });
    browser.session = `/session/${sessionId}`;
    await browser.command("/timeouts", { implicit: 120_000 });
    await browser.command("/window/rect", { width: 1360, height: 860 });
    return browser;
  }

  async command<T>(path: string, body: object = {}): Promise<T> {
    const response = await fetch(this.address + this.session + path, {
      method: "POST",
      body: JSON.stringify(body),
    });
    const { value } = (await response.json()) as { value: T };
    if (!response.ok) throw new Error(`${path}: ${JSON.stringify(value)}`);
    return value;
  }

  /** Waits for an element, and then sends it a command. */
  async at(xpath: string, action: "click" | "value", text?: string): Promise<void> {
    const element = await this.command<Record<string, string>>("/element", { using: "xpath", value: xpath });
    await this.command(`/element/${Object.values(element).join()}/${action}`, { text });
  }

  /** Runs the body of an async function in the page. */
  evaluate<T>(body: string): Promise<T> {
    return this.command("/execute/sync", { script: `return (async () => { ${body} })()`, args: [] });
  }

  async close(): Promise<void> {
    await fetch(this.address + this.session, { method: "DELETE" }).finally(this.kill);
  }
}
