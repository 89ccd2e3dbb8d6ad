// A workspace's code as the page holds it: it compiles what is typed, and tells the page what came of that.
import { LISTING, type Code, type Unit } from "./code.ts";
import { compile } from "./compiler.ts";
import { nameOf, pack, topOf, type Bytes, type Files, type Source } from "./files.ts";
import { readSources } from "./intake.ts";
import { librariesFor } from "./libraries.ts";
import type { Outcome } from "./messages.ts";
import type { Options } from "./options.ts";
import type { Lines } from "./pane/offsets.ts";
import { Pane } from "./pane/pane.ts";
import { compileByTrial } from "./trial.ts";

const PAUSE_MILLISECONDS = 100;
/** A run that an edit has outdated may go on for as long as the last good one took, and at least this long. */
const PATIENCE_MILLISECONDS = 2000;

/** What the page does for a project. app/src/workspace/code.rs is the other side. */
export type Tell = (news: News, value: unknown) => void;
type News = "code" | "files" | "compiled" | "confirmed" | "opened" | "pointed" | "entered" | "given";

export class Project {
  private readonly code: Code;
  private tell: Tell = () => undefined;
  private pane?: Pane;
  private timer?: ReturnType<typeof setTimeout>;
  private run?: AbortController;
  private otherRuns = new AbortController();
  private isOutdated = true;
  /** Whether the model in the store is of other code than this. */
  private hasChanged = false;
  private good?: { unit: Unit; hasDump: boolean; milliseconds: number };
  private hasFailed = false;
  private keepsDump = false;

  constructor(code: Code) {
    this.code = code;
  }

  /** That of the dropped folder, or of the first file. */
  name(): string {
    const first = this.code.listed()[0] ?? "";
    const others = this.code.candidates().length - 1;
    return first.includes("/") || others === 0 ? topOf(first) : `${first} + ${others} more`;
  }

  async connect(tell: Tell, isNew: boolean): Promise<void> {
    [this.tell, this.hasChanged] = [tell, !this.code.options.isTried];
    if (isNew) await this.keepAll();
  }

  /** Draws the editor in an element, and compiles unless that has been done. */
  show(element: HTMLElement, targets: string[]): void {
    this.pane ??= new Pane(this.code, targets, {
      edit: this.edit.bind(this),
      configure: this.configure.bind(this),
      cancel: this.cancel.bind(this),
      tell: (news, value): void => {
        this.tell(news, value);
      },
    });
    element.append(this.pane.element);
    this.tell("opened", this.code.options.shown);
    void this.refresh();
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.isOutdated = false;
    this.run?.abort();
    this.otherRuns.abort();
    this.otherRuns = new AbortController();
  }

  /** Takes in files, if they belong here or the user insists. */
  async add(sources: Source[], isMeant: boolean): Promise<boolean> {
    const files = await readSources(sources);
    const isLacking = this.hasFailed || this.code.options.leftOut.length > 0;
    if (!isMeant && !this.code.wants(files, isLacking)) return false;
    const overwritten = [...this.code.placed(files).keys()].filter((path) => this.code.texts.has(path));
    this.run?.abort();
    this.pane?.remember(overwritten);
    this.code.add(files);
    this.pane?.tookFiles(files.size, overwritten);
    this.outdate(0);
    await this.keepAll();
    return true;
  }

  setTarget(target: string): void {
    this.configure({ target });
  }

  /** The AST view reads the dump, which is large and so is kept only while that is open. */
  keepDump(isWanted: boolean): void {
    this.keepsDump = isWanted;
    if (!isWanted || this.good?.hasDump) return;
    this.isOutdated ||= this.good !== undefined || this.run !== undefined;
    void this.refresh();
  }

  setLines(lines: Lines): void {
    this.pane?.setLines(lines);
  }

  mark(path: string, line: number): void {
    this.pane?.mark(path, line);
  }

  /** Shows a line in the editor, if the file is one of the user's. */
  reveal(path: string, line: number): boolean {
    return this.pane?.reveal(path, line) ?? false;
  }

  /** The model for another target as a `.cxxray` file, or why there is none. It gives nothing if cancelled. */
  async compileFor(target: string): Promise<Bytes | string | undefined> {
    const own = this.good?.unit ?? this.code.unit();
    const unit = { ...own, options: { ...own.options, target } };
    const outcome = await compile({
      unit,
      keepsDump: false,
      signal: this.otherRuns.signal,
      progress: () => undefined,
    });
    if (!outcome || outcome.archive) return outcome?.archive;
    const error = outcome.problems.find((it) => it.isError);
    const place = error?.place ? `${nameOf(error.place.path)}:${error.place.line}: ` : "";
    const remedy = (error?.missing ?? outcome.lacksLibrary) ? " Drop the include folders of its SDK." : "";
    return `${place}${outcome.lacksLibrary ? "it needs a C library" : (error?.message ?? "")}.${remedy}`;
  }

  private edit(path: string, text: string): void {
    this.code.texts.set(path, text);
    const leftOut = this.code.options.leftOut.filter(([other]) => other !== path);
    if (leftOut.length < this.code.options.leftOut.length) this.code.change({ leftOut });
    this.changed(PAUSE_MILLISECONDS);
  }

  private configure(options: Partial<Options>): void {
    // What kept a header from compiling may be gone now.
    const mayMend = ["standard", "flags", "includeFolders", "sdks"].some((name) => name in options);
    const isRetried = mayMend && (this.hasFailed || this.code.options.leftOut.length > 0);
    this.code.change({ ...(isRetried && { leftOut: [], isTried: false }), ...options });
    this.run?.abort();
    this.pane?.drawOptions();
    this.changed(0);
  }

  private changed(pause: number): void {
    this.keep();
    this.outdate(pause);
  }

  private outdate(pause: number): void {
    [this.isOutdated, this.hasChanged] = [true, true];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), pause);
    const { run } = this;
    const patience = Math.max(this.good?.milliseconds ?? 0, PATIENCE_MILLISECONDS);
    setTimeout(() => {
      if (this.pane?.status.isFetching === false) run?.abort();
    }, patience);
  }

  private keep(): void {
    this.tell("code", [JSON.stringify(this.code.options), [...this.code.texts]]);
  }

  private async keepAll(): Promise<void> {
    this.keep();
    const { files } = this.code;
    const packed = files.size > 0 ? await pack(files) : undefined;
    if (packed && files === this.code.files) this.tell("files", [[...files.keys()], packed]);
  }

  private async refresh(): Promise<void> {
    const { pane } = this;
    if (this.run || !this.isOutdated || !pane) return;
    const run = (this.run = new AbortController());
    const isTrial = !this.code.options.isTried;
    let [unit, started, versions] = [this.code.unit(), 0, pane.versions()];
    const attempt = (tried: Unit): Promise<Outcome | undefined> => {
      [unit, versions] = [tried, pane.versions()];
      const progress = (done: number, all: number): void => {
        started = performance.now();
        pane.status.showWork(done, all, tried.isTrial);
      };
      return compile({ unit, keepsDump: this.keepsDump, signal: run.signal, progress });
    };
    this.isOutdated = false;
    pane.status.showWork();
    const outcome = await (isTrial ? compileByTrial(this.code, attempt) : attempt(unit));
    [this.run, this.hasFailed] = [undefined, !outcome?.archive];
    if (isTrial && outcome) this.keep();
    if (outcome?.archive) {
      this.good = {
        unit,
        hasDump: this.keepsDump || !!outcome.dump,
        milliseconds: performance.now() - started,
      };
      const onTaken = (): void => {
        pane.tookModel(versions, this.isOutdated || this.run !== undefined);
      };
      const sources = this.sourcesOf(unit, outcome.archive, outcome);
      this.tell(this.hasChanged ? "compiled" : "confirmed", { ...sources, onTaken });
    }
    const library = librariesFor(this.code.options, this.code.files).name;
    pane.showOutcome(outcome, versions, library);
    void this.refresh();
  }

  /** The model, with the files that it was made from, as app/wire has them. */
  private sourcesOf({ files, texts }: Unit, archive: Bytes, { opened, dump }: Outcome): object {
    const source = (path: string, contents: BlobPart = ""): Source => ({
      path,
      file: new File([contents], nameOf(path)),
    });
    const all: Files = new Map([...files, ...texts]);
    const own = opened.filter((path) => path !== LISTING);
    return {
      dumps: [source("compiled.cxxray", archive)],
      layout_texts: [],
      headers: own.map((path) => source(path, all.get(path))),
      original: dump && source(`${this.name()}.json`, dump),
    };
  }
}
