// The pane beside the layout: the choice of file, target and standard, the editor, and clang's messages.
import { LISTING, type Code } from "../code.ts";
import { nameOf } from "../files.ts";
import type { Outcome } from "../messages.ts";
import { STANDARDS, sdkOf, withSdk, type Options } from "../options.ts";
import type { Place, Problem } from "../problems.ts";
import type { Tell } from "../project.ts";
import { usualIncludes } from "../usual-includes.ts";
import { Documents, type Versions } from "./documents.ts";
import { button, counted, element, fill, select } from "./dom.ts";
import type { LineNote, Lines } from "./offsets.ts";
import { OptionsCard } from "./options.ts";
import style from "./pane.css";
import { Status } from "./status.ts";

interface Actions {
  edit: (path: string, text: string) => void;
  configure: (options: Partial<Options>) => void;
  cancel: () => void;
  tell: Tell;
}

document.head.append(element("style", {}, style));

export class Pane {
  readonly element: HTMLElement;
  readonly status: Status;
  private readonly code: Code;
  private readonly targets: string[];
  private readonly actions: Actions;
  private readonly documents: Documents;
  private readonly options: OptionsCard;
  private readonly unused = element(
    "p",
    { className: "callout", hidden: true },
    "Nothing that is compiled includes this file.",
  );
  private readonly menus: Record<"file" | "target" | "standard", HTMLSelectElement>;
  /** What clang said last, and of which texts. */
  private latest?: [Outcome, Versions];
  /** The texts that the model was made from. */
  private compiled?: Versions;
  /** Whether the next offsets are of something that the user has just written. */
  private isFollowing = false;
  private hasTyped: boolean;
  private isJustPasted: boolean;
  private pointed?: LineNote;

  constructor(code: Code, targets: string[], actions: Actions) {
    [this.code, this.targets, this.actions] = [code, targets, actions];
    const { configure, cancel, tell } = actions;
    this.hasTyped = !code.options.isTried;
    this.isJustPasted = this.hasTyped && code.files.size === 0;
    this.documents = new Documents((path) => code.text(path), {
      edit: (path, text): void => {
        this.hasTyped = true;
        this.status.announce("");
        actions.edit(path, text);
      },
      allows: (path): boolean => {
        const isEditable = code.isEditable(path);
        const remedy = "Save it as UTF-8, and drop it again.";
        if (!isEditable)
          this.status.announce(`${path} is not UTF-8, so an edit would lose characters. ${remedy}`);
        return isEditable;
      },
      point: this.point.bind(this),
      enter: ({ key }): void => {
        tell("entered", key);
      },
    });
    this.status = new Status({ configure, cancel, goTo: this.goToProblem.bind(this) });
    const give = (files: FileList): void => {
      tell("given", files);
    };
    this.options = new OptionsCard({ configure, give, save: this.save.bind(this) });
    this.menus = {
      file: select("File", this.showFile.bind(this)),
      target: select("Compile for", (target) => {
        configure({ target });
      }),
      standard: select("Language and standard", (standard) => {
        configure({ standard, isStandardChosen: true });
      }),
    };
    const toggle = button("Options", () => {
      this.options.element.hidden = !this.options.element.hidden;
      toggle.ariaExpanded = String(!this.options.element.hidden);
    });
    toggle.ariaExpanded = "false";
    const toolbar = element("div", { className: "toolbar" }, ...Object.values(this.menus), toggle);
    this.element = element(
      "div",
      { className: "code" },
      toolbar,
      this.options.element,
      this.unused,
      this.documents.view.dom,
      this.status.element,
    );
    // The page's own keys and pastes are not for here.
    for (const type of ["keydown", "paste"]) {
      this.element.addEventListener(type, (event) => {
        event.stopPropagation();
      });
    }
    this.showFile(code.options.shown);
    if (this.isJustPasted) this.goTo({ path: this.documents.path, line: Infinity, column: 1 }, false);
  }

  versions(): Versions {
    return this.documents.versions();
  }

  drawOptions(): void {
    const { options } = this.code;
    const label = (path: string): string => (path === LISTING ? "List of headers" : path);
    fill(this.menus.file, this.code.paths(), this.documents.path, label);
    fill(this.menus.target, this.targets, options.target);
    fill(this.menus.standard, STANDARDS, options.standard, (it) => it.toUpperCase());
    this.options.draw(options);
  }

  tookFiles(count: number, overwritten: string[]): void {
    const undo = ` Your changes to ${overwritten.join(", ")} were replaced. Undo in the editor brings them back.`;
    this.status.announce(`Took ${counted(count, "file")}.${overwritten.length > 0 ? undo : ""}`);
    this.documents.reload();
    this.drawOptions();
  }

  /** Opens the documents of these files, so that a change to them can be undone. */
  remember(paths: string[]): void {
    for (const path of paths) this.documents.remember(path);
  }

  showOutcome(outcome: Outcome | undefined, versions: Versions, library: string): void {
    this.status.showOutcome(outcome, this.code.options, this.code.main(), library);
    this.element.classList.toggle("stale", !outcome?.archive);
    if (outcome) this.latest = [outcome, versions];
    this.documents.reload([LISTING]);
    this.drawOptions();
    this.drawProblems();
    this.offerIncludes(outcome?.problems ?? []);
    if (outcome?.lacksLibrary || outcome?.problems.some((it) => it.missing)) this.offerSdk();
  }

  /** The views now have the model of these texts. */
  tookModel(versions: Versions, isOutdated: boolean): void {
    [this.compiled, this.isFollowing] = [versions, this.hasTyped];
    this.hasTyped &&= isOutdated;
  }

  /** An SDK may have been dropped before its target was chosen. */
  private offerSdk(): void {
    const { options } = this.code;
    const [target, folders] = options.sdks.find(([, it]) => it.length > 0) ?? [];
    if (!folders || sdkOf(options).length > 0) return;
    this.status.offer(`Use the SDK that was dropped for ${target}`, () => {
      this.actions.configure(withSdk(this.code.options, folders));
    });
  }

  /** Code that was just pasted gets them unasked. */
  private offerIncludes(problems: Problem[]): void {
    const own = problems.filter(({ place }) => place?.path === this.documents.path);
    const headers = usualIncludes(this.code.text(this.documents.path), own).map((header) => `<${header}>`);
    const add = (): void => {
      this.documents.prepend(headers.map((header) => `#include ${header}\n`).join(""));
      this.status.announce(`Added the includes that the code needs: ${headers.join(", ")}.`);
    };
    if (headers.length > 0 && this.isJustPasted) {
      add();
      this.actions.configure({ isTried: false });
    } else if (headers.length > 0) {
      this.status.offer(`Include ${headers.join(", ")}`, add);
    }
    this.isJustPasted = false;
  }

  setLines({ path, notes, is_shown_gone }: Lines): void {
    if (path !== this.documents.path || !this.compiled) return;
    this.documents.setNotes(notes, this.compiled);
    const wasFollowing = this.isFollowing;
    const note = wasFollowing ? this.documents.noteAtCursor(is_shown_gone) : undefined;
    this.isFollowing = false;
    if (note ?? (wasFollowing && is_shown_gone)) this.actions.tell("entered", note?.key);
  }

  mark(path: string, line: number): void {
    const isHere = path === this.documents.path;
    if (this.compiled) this.documents.mark(isHere ? { path, line, column: 1 } : undefined, this.compiled);
  }

  reveal(path: string, line: number): boolean {
    const isOwn = this.code.paths().includes(path);
    if (isOwn) this.goTo({ path, line, column: 1 }, false, this.compiled);
    return isOwn;
  }

  private goToProblem(place: Place): void {
    this.goTo(place, true, this.latest?.[1]);
  }

  private goTo(place: Place, isFocused: boolean, versions = this.versions()): void {
    if (place.path !== this.documents.path) this.showFile(place.path);
    this.documents.goTo(place, versions, isFocused);
  }

  private showFile(path: string): void {
    this.documents.show(path);
    this.code.options.shown = path;
    this.drawOptions();
    this.drawProblems();
    this.actions.tell("opened", path);
  }

  private drawProblems(): void {
    if (!this.latest) return;
    const [[{ problems, archive, opened }, versions], { path }] = [this.latest, this.documents];
    this.documents.setProblems(problems, versions);
    this.unused.hidden = !archive || path === LISTING || opened.includes(path);
  }

  private point(note: LineNote | undefined): void {
    if (note === this.pointed) return;
    this.pointed = note;
    this.actions.tell("pointed", note?.line);
  }

  private save(): void {
    const { path } = this.documents;
    const href = URL.createObjectURL(
      new Blob([this.code.unit().texts.get(path) ?? this.code.files.get(path) ?? ""]),
    );
    element("a", { href, download: path === LISTING ? "all.hpp" : nameOf(path) }).click();
  }
}
