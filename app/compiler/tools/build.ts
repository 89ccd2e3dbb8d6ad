// Writes clang/ into the site that Trunk is building: the compiler, its headers, the editor and their licences.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { unzipSync } from "fflate";
import type { Asset } from "../src/download.ts";
import { pack, type Bytes, type Files } from "../src/files.ts";
import { bundledHeaders } from "./headers.ts";
import { licences } from "./licences.ts";
import { patched } from "./patch.ts";

const CLANG = "node_modules/@yowasp/clang/gen";
/** scripts/setup-site puts Zig's package here. */
const CACHE = "node_modules/.cache";
/** All that the assets are made from. */
const RECIPE = [
  "package-lock.json",
  "requirements.txt",
  "src/files.ts",
  "src/libraries.ts",
  "src/limits.ts",
  "tools/headers.ts",
  "tools/patch.ts",
];

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("Trunk runs this. Run `make site`.");
const output = path.join(site, "clang");
const hashOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex").slice(0, 16);

function zigFiles(wanted: RegExp): Files {
  const wheel = readdirSync(CACHE).find((name) => name.endsWith(".whl")) ?? "";
  const files = unzipSync(readFileSync(path.join(CACHE, wheel)), { filter: ({ name }) => wanted.test(name) });
  return new Map(Object.entries(files as Record<string, Bytes>).filter(([name]) => !name.endsWith("/")));
}

/** It is gzipped, under an ending that makes no host send it with a content encoding. */
async function asset(stem: string, make: () => Uint8Array | Promise<Uint8Array>): Promise<Asset> {
  const made = path.join(CACHE, `${stem}-${hashOf(Buffer.concat(RECIPE.map((file) => readFileSync(file))))}`);
  if (!existsSync(made)) {
    writeFileSync(`${made}.part`, await make());
    renameSync(`${made}.part`, made);
  }
  const contents = readFileSync(made);
  const name = `${stem}-${hashOf(contents)}.bin`;
  copyFileSync(made, path.join(output, name));
  return { name, bytes: contents.length };
}

mkdirSync(output, { recursive: true });
const assets = {
  clang: await asset("clang", () => gzipSync(patched(readFileSync(`${CLANG}/llvm.core.wasm`)))),
  headers: await asset("headers", () => {
    const zig = zigFiles(/libc\/include\/(generic-glibc|\w+-linux-(gnu|any))\//);
    return pack(bundledHeaders(readFileSync(`${CLANG}/llvm-resources.tar`), zig));
  }),
};
const scripts = [
  ["src/editor.ts", "editor.js", "esm"],
  ["src/worker/main.ts", "worker.js", "iife"],
] as const;
const inputs: string[] = [];
for (const [entry, name, format] of scripts) {
  const { metafile } = await build({
    entryPoints: [entry],
    outfile: path.join(output, name),
    format,
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2022",
    loader: { ".css": "text" },
    define: { ASSETS: JSON.stringify(assets) },
    banner: { js: "// LICENSES.txt, beside this file, has the terms of what it bundles." },
  });
  inputs.push(...Object.keys(metafile.inputs));
}
writeFileSync(path.join(output, "LICENSES.txt"), licences(zigFiles(/LICENSE|COPYRIGHT/), inputs));
