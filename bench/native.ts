// The CLI beside simdjson. It prints a table, and fails if a row misses its bound.
// Usage: tsx bench/native.ts DUMPS_DIR
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { repositoryDir } from "../e2e/support/clang.ts";

interface Cost {
  ms: number;
  bytes: number;
}

const rounds = 7;
const inDumps = (name: string): string => path.join(process.argv[2] ?? "", name);
const [dump, saved, peer, memoryFile] = [
  inDumps("module.json"),
  inDumps("native.cxxray"),
  inDumps("simdjson"),
  inDumps("memory"),
];
const cxxray = path.join(repositoryDir, "target/release/cxxray");

execFileSync("g++", [
  "-O2",
  "-std=c++17",
  path.join(import.meta.dirname, "simdjson.cpp"),
  "-lsimdjson",
  "-o",
  peer,
]);
execFileSync(cxxray, ["dump", dump, "-o", saved]);

function measure(...command: string[]): Cost {
  const start = performance.now();
  execFileSync("time", ["--format=%M", `--output=${memoryFile}`, ...command], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  return { ms: performance.now() - start, bytes: Number(readFileSync(memoryFile, "utf8")) * 1024 };
}

// The programs take turns, so that a busy moment costs them all alike.
const runs = Array.from({ length: rounds }, () => ({
  peer: measure(peer, dump),
  all: measure(cxxray, "layout", dump, "--all", "--json"),
  one: measure(cxxray, "layout", dump, "--type", "llvm::Module"),
  saved: measure(cxxray, "layout", saved, "--type", "llvm::Module"),
}));
const median = (pick: (run: (typeof runs)[number]) => number): number =>
  runs.map(pick).toSorted((a, b) => a - b)[rounds >> 1] ?? NaN;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

function row(work: string, measured: string, ratio: number, bound: number): void {
  console.log(
    `| ${work} | ${measured} | ${ratio.toFixed(2)} | ${bound} | ${ratio <= bound ? "holds" : "MISSED"} |`,
  );
  if (ratio > bound) process.exitCode = 1;
}

function timeRow(work: string, ours: number, theirs: number, bound: number): void {
  row(work, `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`, ours / theirs, bound);
}

const [size, memory] = [statSync(dump).size, median((run) => run.all.bytes)];
console.log(`\nNative, on a dump of ${megabytes(size)}; medians of ${rounds} rounds\n`);
console.log("| Work | Measured | Ratio | Bound | |\n|---|---|---|---|---|");
timeRow(
  "`layout --all --json`, to simdjson",
  median((run) => run.all.ms),
  median((run) => run.peer.ms),
  0.7,
);
row("Its peak memory, to the file's size", megabytes(memory), memory / size, 0.25);
timeRow(
  "One type from the `.cxxray` file, to the dump",
  median((run) => run.saved.ms),
  median((run) => run.one.ms),
  0.1,
);

const huge = measure(cxxray, "layout", inDumps("huge.json"), "--all", "--json");
console.log(
  `\nA dump of ${megabytes(statSync(inDumps("huge.json")).size)}: ${huge.ms.toFixed(0)} ms, ${megabytes(huge.bytes)}.`,
);
