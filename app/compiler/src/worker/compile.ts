// From a job to a model: asks the driver, probes the target, and streams the dump into the engine's reader.
import type { Inode } from "@bjorn3/browser_wasi_shim";
import { split } from "shlex";
import { LISTING } from "../code.ts";
import { encode, joined, textOf, type Bytes, type Files } from "../files.ts";
import { isSourceFile } from "../intake.ts";
import { BUNDLED, LIBCXX, librariesFor, type Libraries } from "../libraries.ts";
import { MAX_KEPT_DUMP_BYTES } from "../limits.ts";
import { stopped, type Job, type Outcome } from "../messages.ts";
import { parseProblems } from "../problems.ts";
import { HAS_ERROR, runClang, type Output, type Run } from "./clang.ts";
import { treeOf } from "./tree.ts";

const DUMP_FLAGS = ["-ast-dump=json", "-fparse-all-comments", "-fretain-comments-from-system-headers"];
const QUESTION_FLAGS = [
  "-fdump-record-layouts",
  "-fno-access-control",
  "-fno-spell-checking",
  "-ferror-limit",
  "0",
];
/** It changes no layout, and more than halves the dump. Code that leans on such includes is compiled again without. */
const LEAN = "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES";
/** A dump up to this size is always kept for the AST view. */
const SMALL_DUMP_BYTES = 8e6;
/** Without a C library, libc++'s wrappers of these headers are found and declare nothing. */
const WRAPPER = /\/(ctype|errno|inttypes|math|stdio|stdlib|string|wchar|wctype)\.h$/;
const NOTHING = new Uint8Array();

/** The front end's command without its input, and what the probe printed under it. */
interface Profile {
  words: string[];
  probed: string;
}

export class Compilation {
  private readonly module: WebAssembly.Module;
  private readonly bundled: Files;
  private readonly bundledTree: Map<string, Inode>;
  private readonly opened = new Set<string>();
  private readonly profiles = new Map<string, Profile>();
  private given: Files = new Map();
  private files: Files = new Map();
  private tree = new Map<string, Inode>();
  private isLean = true;

  constructor(module: WebAssembly.Module, bundled: Files) {
    [this.module, this.bundled] = [module, bundled];
    this.bundledTree = treeOf(bundled, this.opened);
  }

  compile(job: Job): Outcome {
    if (job.files) [this.given, this.isLean] = [job.files, true];
    this.files = new Map([...this.given, ...job.texts]);
    this.tree = treeOf(this.files, this.opened);
    for (const [name, entry] of this.bundledTree) this.tree.set(name, entry);

    const libraries = librariesFor(job.options, this.files);
    const profile = this.profile(job, libraries);
    if (!("words" in profile)) return profile;

    if (job.isTrial) return this.dump(job, profile, libraries, ["-ferror-limit", "0", "-fno-spell-checking"]);
    const isLean = this.isLean && libraries.isCxxBundled;
    const outcome = this.dump(job, profile, libraries, isLean ? [LEAN] : []);
    const usesLibrary = [...this.opened].some((path) => path.startsWith(LIBCXX));
    if (outcome.archive || !isLean || !usesLibrary || outcome.problems.some((it) => it.missing))
      return outcome;
    const again = this.dump(job, profile, libraries, []);
    this.isLean = !again.archive;
    return again;
  }

  private profile({ options }: Job, libraries: Libraries): Profile | Outcome {
    const flags = split(options.flags);
    if (flags.some((flag) => /^--?target\b/.test(flag))) {
      return stopped("Take the target out of the flags, and choose it in the menu.");
    }
    const isCxx = options.standard.includes("++");
    const driver = [
      ...(isCxx ? ["--driver-mode=g++"] : []),
      ...["-###", "-fsyntax-only", "-nostdinc", "-fno-caret-diagnostics", "-Wno-avr-rtlib-linking-quirks"],
      ...[
        `--target=${options.target}`,
        `-std=${isCxx ? options.standard : options.standard.replace("c", "gnu")}`,
      ],
      ...libraries.macros.map((macro) => `-D${macro}`),
      ...options.includeFolders.flatMap((folder) => ["-I", folder]),
      ...flags,
      ...libraries.folders.flatMap((folder) => ["-Xclang", "-internal-isystem", "-Xclang", folder]),
      ...["-x", isCxx ? "c++" : "c", "-"],
    ];
    const known = this.profiles.get(JSON.stringify(driver));
    if (known) return known;

    const { printed } = this.run(driver, NOTHING, () => true);
    const command = split(printed.split("\n").find((line) => line.includes('"-cc1"')) ?? "");
    if (HAS_ERROR.test(printed) || command.length === 0) return failure(printed);
    // The last three words are `-x LANGUAGE -`.
    const words = command.slice(command.indexOf("-cc1"), -3);
    const withoutIncludes = words.filter(
      (word, at) => ![word, words[at - 1]].some((it) => /^-i(nclude|macros)$/.test(it ?? "")),
    );
    const [probed, run] = this.ask([...withoutIncludes, "-x", isCxx ? "c++" : "c"], wasm_bindgen.probe());
    if (!probed.includes("cxxray_is_pointer")) return failure(run.printed);
    this.profiles.set(JSON.stringify(driver), { words, probed });
    return { words, probed };
  }

  private dump(job: Job, { words, probed }: Profile, libraries: Libraries, more: string[]): Outcome {
    const language = job.options.standard.includes("++") ? "c++" : "c";
    const [isListing, listing] = [job.main === LISTING, job.texts.get(LISTING) ?? NOTHING];
    // As a header, the main file keeps its `#pragma once`.
    const operand = isListing
      ? ["-x", language, "-"]
      : ["-x", isSourceFile(job.main) ? language : `${language}-header`, `./${job.main}`];
    const folders = job.options.includeFolders.map((it) => `\0${joined(it)}`).join("");
    const importer = new wasm_bindgen.Importer(words.join("\0"), probed, folders, libraries.isCxxBundled);
    const dump = new KeptDump(job.keepsDump ? MAX_KEPT_DUMP_BYTES : SMALL_DUMP_BYTES);
    this.opened.clear();
    const run = this.run([...words, ...more, ...DUMP_FLAGS, ...operand], listing, (chunk, printed) => {
      // All errors come before the dump, which takes far longer.
      if (dump.bytes === 0 && HAS_ERROR.test(printed())) return false;
      importer.push(chunk);
      dump.add(chunk);
      return true;
    });
    const opened = [...this.opened].filter((path) => !path.startsWith(BUNDLED));
    const byLowerCase = new Map(opened.map((path) => [path.toLowerCase(), path]));
    const locate = (path: string): string =>
      this.files.has(path) ? path : (byLowerCase.get(path.toLowerCase()) ?? path);
    if (!run.isSuccess) {
      importer.free();
      const isWrapper = (path: string): boolean => path.startsWith(LIBCXX) && WRAPPER.test(path);
      return {
        ...failure(run.printed, locate),
        opened,
        lacksLibrary: !libraries.hasC && [...this.opened].some(isWrapper),
      };
    }
    const source = isListing ? textOf(listing) : `#include "${job.main}"`;
    const archive = importer.finish(
      (path) => this.files.get(locate(joined(path))) ?? this.bundled.get(joined(path)),
      (questions) => this.ask([...words, ...more, "-x", language], `${source}\n${questions}`)[0],
      locate,
    );
    return {
      archive,
      dump: dump.blob(),
      opened,
      problems: parseProblems(run.printed, locate),
      lacksLibrary: false,
    };
  }

  /** The layouts that clang prints for some text. */
  private ask(words: string[], source: string): [string, Run] {
    const [decoder, pieces] = [new TextDecoder(), Array<string>()];
    const collect: Output = (chunk) => pieces.push(decoder.decode(chunk, { stream: true })) > 0;
    const run = this.run([...words, ...QUESTION_FLAGS, "-"], encode(source), collect);
    return [pieces.join(""), run];
  }

  private run(words: string[], input: Bytes, output: Output): Run {
    return runClang(this.module, words, this.tree, input, output);
  }
}

function failure(printed: string, locate: (path: string) => string = String): Outcome {
  const problems = parseProblems(printed, locate);
  return problems.some((it) => it.isError)
    ? { opened: [], problems, lacksLibrary: false }
    : stopped(`Clang made no dump. Check the flags.\n${printed}`.trim());
}

/** Gathers a dump, unless it outgrows a limit. */
class KeptDump {
  bytes = 0;
  private chunks: Bytes[] = [];
  private readonly maxBytes: number;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  add(chunk: Bytes): void {
    this.bytes += chunk.length;
    if (this.bytes > this.maxBytes) this.chunks = [];
    else this.chunks.push(chunk);
  }

  blob(): Blob | undefined {
    return this.bytes > this.maxBytes ? undefined : new Blob(this.chunks);
  }
}
