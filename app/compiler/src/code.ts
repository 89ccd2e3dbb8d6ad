// The source of a workspace: the files that were given, the text that was typed over them, and how to compile it all.
import { encode, folderOf, isUtf8, liesIn, nameOf, textOf, topOf, type Bytes, type Files } from "./files.ts";
import { IncludeGraph } from "./includes.ts";
import { checkLimits, isHeader, isSourceFile } from "./intake.ts";
import { sdkFolders } from "./libraries.ts";
import { DEFAULTS, parseOptions, sdkOf, withSdk, type Options } from "./options.ts";

/** The list of headers that stands for the main file. Clang reads it from standard input, and calls it so. */
export const LISTING = "<stdin>";
/** What lies in such a folder of a project is compiled only if the rest includes it. */
const SIDE_FOLDER =
  /\/(tests?|testbed|unit[-_]?tests?|examples?|samples?|bench\w*|docs?|build|deps|vendor|extern(al)?|(third|3rd)[-_]?party)\//i;

/** One run of clang. */
export interface Unit {
  options: Options;
  files: Files;
  texts: Files;
  /** A path, or `LISTING`, whose text is then among `texts`. */
  main: string;
  /** Whether it is likely to fail, so that all errors are wanted, and soon. */
  isTrial?: boolean;
}

export class Code {
  options = DEFAULTS;
  files: Files = new Map();
  /** What was typed, by path. */
  readonly texts = new Map<string, string>();
  private outermost?: { files: Files; options: Options; paths: string[] };

  static restore(options: string, texts: [string, string][], files: Files): Code {
    const code = new Code();
    code.options = parseOptions(options);
    code.files = files;
    for (const [path, text] of texts) code.texts.set(path, text);
    return code;
  }

  change(options: Partial<Options>): void {
    this.options = { ...this.options, ...options };
  }

  /** The user's own files, and the listing if there is one. */
  paths(): string[] {
    const own = this.ownPaths().filter((path) => path !== LISTING);
    return this.main() === LISTING ? [LISTING, ...own] : own;
  }

  text(path: string): string {
    const given = this.files.get(path);
    return this.texts.get(path) ?? (given ? textOf(given) : path === LISTING ? this.listing() : "");
  }

  /** Whether the editor's text of a file has all its characters, so that an edit would lose none. */
  isEditable(path: string): boolean {
    const given = this.files.get(path);
    return !given || this.texts.has(path) || isUtf8(given);
  }

  /** Takes in files, and finds the folders that they and the rest need. */
  add(given: Files): void {
    const [isFirst, isAwaited] = [this.ownPaths().length === 0, this.awaits(given)];
    const added = this.placed(given);
    const files = new Map([...this.files, ...added]);
    checkLimits(
      files.size,
      Array.from(files.values()).reduce((sum, bytes) => sum + bytes.length, 0),
    );
    const tops = new Set(Array.from(added.keys(), topOf));
    const known = this.ownPaths();
    const newTops = isFirst ? [] : [...tops].filter((top) => !known.some((path) => liesIn(path, top)));
    const sdk = sdkFolders(added);
    const sdkTops = newTops.filter((top) => sdk.some((folder) => liesIn(folder, top)));
    this.files = files;
    for (const path of added.keys()) this.texts.delete(path);
    this.change({
      sdkPlaces: [...new Set([...this.options.sdkPlaces, ...sdkTops])],
      unlisted: [...this.options.unlisted, ...(isAwaited ? newTops : [])],
      leftOut: [],
      isTried: false,
    });
    if (sdk.length > 0) this.change(withSdk(this.options, [...sdk, ...sdkOf(this.options)]));
    const includers = this.ownPaths().filter((path) => !this.isAside(path));
    this.change({
      includeFolders: [...this.options.includeFolders, ...this.graph().lackedFolders(includers)],
    });
    const isC = known.length === 0 && includers.some((path) => path.endsWith(".c"));
    if (isC && includers.every((path) => /\.[ch]$/.test(path))) this.change({ standard: "c17" });
    if (isFirst) this.change({ shown: this.main() });
  }

  /** Whether some files are newer versions of these, an SDK, or a header whose lack keeps these from compiling. */
  wants(given: Files, isLacking: boolean): boolean {
    const isKnown = (path: string): boolean => this.files.has(path) || this.texts.has(path);
    return (
      [...this.placed(given).keys()].some(isKnown) ||
      sdkFolders(given).length > 0 ||
      (isLacking && this.awaits(given))
    );
  }

  private awaits(given: Files): boolean {
    const lacked = new Set(Array.from(this.graph().unresolvedIn(this.ownPaths()), nameOf));
    return [...given.keys()].some((path) => lacked.has(nameOf(path)));
  }

  /** A file that was picked without its folder goes where it was before, or where an include looks for it. */
  placed(dropped: Files): Files {
    const given = this.apartFromSdks(dropped);
    const all = new Map([...this.withTexts(), ...given]);
    const lacked = [...new IncludeGraph(all, this.options.includeFolders).unresolvedIn([...all.keys()])];
    const place = ([path, bytes]: [string, Bytes]): [string, Bytes] => {
      if (path.includes("/") || this.files.has(path) || this.texts.has(path)) return [path, bytes];
      const isIt = (other: string): boolean => nameOf(other) === path && !other.includes("..");
      const namesakes = [...this.files.keys()].filter(isIt);
      return [(namesakes.length === 1 ? namesakes[0] : lacked.find(isIt)) ?? path, bytes];
    };
    const placed = Array.from(given, place);
    // Files that were picked together lay together.
    const moved = placed.find(([path]) => !given.has(path) && !this.files.has(path));
    const beside = (path: string): string =>
      moved && this.files.size + this.texts.size === 0 && !path.includes("/")
        ? `${folderOf(moved[0])}/${path}`
        : path;
    return new Map(placed.map(([path, bytes]) => [beside(path), bytes]));
  }

  /** Many folders are called `include`. One gets a number where it would mix an SDK with anything else. */
  private apartFromSdks(given: Files): Files {
    const sdks = [...sdkFolders(given), ...this.options.sdkPlaces];
    const [known, names] = [[...this.files.keys()], new Map<string, string>()];
    for (const top of new Set(Array.from(given.keys(), topOf))) {
      // A project that has an SDK inside it is still updated in place.
      const isProject = this.ownPaths().some((path) => given.has(path) && liesIn(path, top));
      if (isProject || !sdks.some((folder) => liesIn(folder, top))) continue;
      const own = [...given].filter(([path]) => liesIn(path, top));
      const isKnownAs = (name: string): boolean =>
        own.every(([path, { length }]) => this.files.get(name + path.slice(top.length))?.length === length);
      let name = top;
      for (let number = 2; known.some((path) => liesIn(path, name)) && !isKnownAs(name); number++)
        name = `${top}-${number}`;
      names.set(top, name);
    }
    const renamed = (path: string): string =>
      (names.get(topOf(path)) ?? topOf(path)) + path.slice(topOf(path).length);
    return new Map(Array.from(given, ([path, bytes]) => [renamed(path), bytes]));
  }

  unit(options = this.options): Unit {
    const texts = new Map(Array.from(this.texts, ([path, text]) => [path, encode(text)]));
    const main = this.main();
    if (main === LISTING) texts.set(LISTING, encode(this.text(LISTING)));
    return { options, files: this.files, texts, main };
  }

  /** The headers that may be listed, or the source files if there are none. */
  candidates(): string[] {
    const own = this.ownPaths().filter((path) => !this.options.unlisted.some((it) => liesIn(path, it)));
    const central = own.filter((path) => !this.isAside(path));
    const choices = [central.filter(isHeader), own.filter(isHeader), central.filter(isSourceFile), own];
    return choices.find((paths) => paths.length > 0) ?? [];
  }

  graph(): IncludeGraph {
    return new IncludeGraph(this.withTexts(), this.options.includeFolders);
  }

  listed(): string[] {
    const { files, options } = this;
    if (this.outermost?.files !== files || this.outermost.options !== options) {
      const leftOut = new Map(options.leftOut);
      const paths = this.graph().outermost(this.candidates().filter((path) => !leftOut.has(path)));
      this.outermost = { files, options, paths };
    }
    return this.outermost.paths;
  }

  /** The file that clang is given. */
  main(): string {
    const [only, ...others] = this.candidates();
    return only === undefined || others.length > 0 || this.texts.has(LISTING) ? LISTING : only;
  }

  private listing(): string {
    const lines = this.listed().map((path) => `#include "${path}"\n`);
    return `// These lead to all other headers.\n${lines.join("")}`;
  }

  private isAside(path: string): boolean {
    return SIDE_FOLDER.test(path);
  }

  private ownPaths(): string[] {
    const paths = [...new Set([...this.files.keys(), ...this.texts.keys()])];
    return paths.filter((path) => !this.options.sdkPlaces.some((it) => liesIn(path, it))).sort();
  }

  private withTexts(): Files {
    return new Map([
      ...this.files,
      ...Array.from(this.texts, ([path, text]) => [path, encode(text)] as const),
    ]);
  }
}
