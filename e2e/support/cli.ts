// The command line, as `make test-browser` builds it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { repositoryDir } from "./clang.ts";

export const cli = path.join(repositoryDir, "target/debug/cxxray");

/** Runs a command that must succeed, and returns what it printed. */
export function runCli(...args: string[]): string {
  return execFileSync(cli, args, { encoding: "utf8", stdio: "pipe" });
}

export interface Served {
  url: string;
  stop: () => Promise<void>;
}

/** Starts `cxxray open` in a folder, on a free port unless the arguments name one. */
export async function serve(dir: string, ...args: string[]): Promise<Served> {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const site = ["--no-browser", "--site", path.join(repositoryDir, "dist")];
  const server = spawn(cli, ["open", ...site, ...port, ...args], { cwd: dir });
  const ended = once(server, "exit");
  const stop = async (): Promise<void> => {
    server.kill();
    await ended;
  };
  return { url: String(await once(server.stdout, "data")).trim(), stop };
}
