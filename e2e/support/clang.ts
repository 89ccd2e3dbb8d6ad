// Real compilers make the tests' dumps and give their expected values.
import { execFileSync } from "node:child_process";
import { closeSync, openSync, writeFileSync } from "node:fs";
import path from "node:path";

export const repositoryDir = path.resolve(import.meta.dirname, "../..");
export const samplesDir = path.join(repositoryDir, "public/samples");

/** The flags of the command that the page tells users to run. */
export const dumpArguments = [
  ...["-x", "c++", "-std=c++17", "-fsyntax-only"],
  ...["-fparse-all-comments", "-fretain-comments-from-system-headers", "-Xclang", "-ast-dump=json"],
];

/** Writes `source` to NAME.hpp in `dir` and dumps it. Returns the dump's path. */
export function dumpSource(dir: string, name: string, source: string, flags: string[] = []): string {
  writeFileSync(path.join(dir, `${name}.hpp`), source);
  const dump = path.join(dir, `${name}.json`);
  const output = openSync(dump, "w");
  try {
    execFileSync("clang++-19", [...dumpArguments, ...flags, `${name}.hpp`], {
      cwd: dir,
      stdio: ["ignore", output, "pipe"],
    });
  } finally {
    closeSync(output);
  }
  return dump;
}

/** Compiles `source` in `dir` with further `args`, runs it there and returns what it printed. */
export function compileAndRun(dir: string, source: string, args: string[] = []): string {
  writeFileSync(path.join(dir, "main.cpp"), source);
  execFileSync("clang++-19", ["-std=c++17", "main.cpp", ...args, "-o", "main"], { cwd: dir });
  return execFileSync("./main", { cwd: dir, encoding: "utf8" });
}

/** What clang prints of the layouts that NAME.hpp in `dir` needs. Returns the path of the text. */
export function dumpLayouts(dir: string, name: string, flags: string[] = []): string {
  const file = path.join(dir, `${name}.txt`);
  const args = ["-x", "c++", "-fsyntax-only", "-Xclang", "-fdump-record-layouts", ...flags, `${name}.hpp`];
  writeFileSync(file, execFileSync("clang++-19", args, { cwd: dir }));
  return file;
}

/** The size of the struct `name`, and then the offset of each member, as native clang gives them. */
export function nativeLayout(source: string, name: string, flags: string[]): string[] {
  const args = [
    "-x",
    "c++",
    "-std=c++17",
    "-fsyntax-only",
    "-Xclang",
    "-fdump-record-layouts-simple",
    ...flags,
    "-",
  ];
  const input = `${source}\nint size = sizeof(${name});`;
  const printed = execFileSync("clang++-19", args, { input, encoding: "utf8", maxBuffer: 1e8 });
  const [, size, offsets] =
    new RegExp(`Type: struct ${name}\\n.*?Size:(\\d+).*?FieldOffsets: \\[(.*?)]`, "s").exec(printed) ?? [];
  return [`${Number(size) / 8} B`, ...(offsets ?? "").split(", ").map((bits) => String(Number(bits) / 8))];
}
