// The command line, as `make test-browser` builds it.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { repositoryDir } from "./clang.ts";

export const cli = path.join(repositoryDir, "target/debug/cxxray");

/** Runs a command that must succeed, and returns what it printed. */
export function runCli(...args: string[]): string {
  return execFileSync(cli, args, { encoding: "utf8", stdio: "pipe" });
}
