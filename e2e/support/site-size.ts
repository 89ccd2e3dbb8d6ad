// What a visitor downloads.
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { repositoryDir } from "./clang.ts";

export const maxSiteBytes = 2_500_000;

/** The sum of the files in dist/, each gzipped, without what a visit with a dump never needs. */
export function siteBytes(): number {
  const dist = path.join(repositoryDir, "dist");
  return readdirSync(dist, { encoding: "utf8", recursive: true })
    .filter((name) => !["samples", "manual", "clang"].includes(name.split(path.sep)[0] ?? ""))
    .map((name) => path.join(dist, name))
    .filter((file) => statSync(file).isFile())
    .reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}
