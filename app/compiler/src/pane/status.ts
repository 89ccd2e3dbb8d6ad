// The lines below the editor: what clang is doing, what it said, and what the user can do about it.
import { quote, split } from "shlex";
import { LISTING } from "../code.ts";
import { nameOf } from "../files.ts";
import type { Outcome } from "../messages.ts";
import type { Options } from "../options.ts";
import type { Place, Problem } from "../problems.ts";
import { button, counted, element } from "./dom.ts";

const MAX_LISTED = 50;
const MAX_NAMED = 4;

interface Actions {
  cancel: () => void;
  configure: (options: Partial<Options>) => void;
  goTo: (place: Place) => void;
}

export class Status {
  readonly element: HTMLElement;
  isFetching = true;
  private hasCompiled = false;
  private readonly actions: Actions;
  private readonly text = element("span", { className: "spacer", role: "status" });
  private readonly progress = element("progress", { ariaLabel: "Fetching clang", hidden: true });
  private readonly cancel: HTMLButtonElement;
  private readonly again: HTMLButtonElement;
  private readonly news = element("p", { className: "callout", role: "status", hidden: true });
  private readonly details = element("div", {
    className: "findings",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Clang's messages",
  });

  constructor(actions: Actions) {
    this.actions = actions;
    this.cancel = button("Cancel", actions.cancel);
    this.again = button("Compile again", () => {
      actions.configure({});
    });
    const line = element("div", { className: "toolbar" }, this.text, this.progress, this.cancel, this.again);
    this.element = element("div", { className: "code-status" }, line, this.news, this.details);
  }

  /** With no figures it is not yet known whether clang has to be fetched. With zeros it runs. */
  showWork(done?: number, all?: number, isTrial = false): void {
    if (all !== undefined) this.isFetching = all > 0;
    const megabytes = (bytes = 0): number => Math.round(bytes / 1e6);
    this.text.textContent = all
      ? `Fetching clang, once: ${megabytes(done)} of ${megabytes(all)} MB`
      : this.isFetching
        ? "Starting clang…"
        : isTrial
          ? "Looking for a standard and for headers that compile…"
          : "Compiling…";
    Object.assign(this.progress, { hidden: !all, max: all ?? 1, value: done ?? 0 });
    [this.cancel.hidden, this.again.hidden] = [false, true];
  }

  announce(text: string): void {
    Object.assign(this.news, { textContent: text, hidden: text === "" });
  }

  offer(label: string, act: () => void): void {
    this.details.prepend(element("p", {}, button(label, act)));
  }

  showOutcome(outcome: Outcome | undefined, options: Options, main: string, library: string): void {
    const problems = outcome?.problems ?? [];
    const errors = problems.filter((it) => it.isError);
    const isStopped = errors.some((it) => !it.place);
    this.hasCompiled ||= outcome?.archive !== undefined;
    const kept = this.hasCompiled ? "The views keep the last code that compiled." : "";
    this.text.textContent = !outcome
      ? `Cancelled. ${kept}`
      : outcome.archive
        ? `Compiled by clang 21, with ${library}.`
        : `${counted(errors.length, "error")}. ${kept}`;
    [this.progress.hidden, this.cancel.hidden, this.again.hidden] = [true, true, !!outcome && !isStopped];
    const missing = errors.find((it) => it.missing)?.missing;
    const cause = missing
      ? `The page has no ${missing} for ${options.target}. Drop the folder that has it, or the include folders of your SDK.`
      : outcome?.lacksLibrary
        ? `The page has no C library for ${options.target}. Drop the include folders of your SDK.`
        : errors.some((it) => it.message.startsWith("Clang was stopped")) && "";
    const rows = (listed: Problem[]): HTMLElement[] =>
      listed.slice(0, MAX_LISTED).map((it) => this.problem(it));
    const warnings = problems.filter((it) => !it.isError);
    const summary = element("summary", {}, counted(warnings.length, "warning"));
    const parts = [
      // What the library then stumbles over tells nothing more.
      ...rows(outcome?.lacksLibrary ? errors.slice(0, 1) : errors),
      cause !== false && remedy(cause, options, main),
      options.leftOut.length > 0 && this.leftOut(options, main),
      warnings.length > 0 && element("details", {}, summary, ...rows(warnings)),
    ];
    this.details.replaceChildren(...parts.filter((part) => part !== false));
  }

  private problem({ isError, message, place, notes }: Problem): HTMLElement {
    const label = place && `${place.path === LISTING ? "list" : nameOf(place.path)}:${place.line}`;
    const go = (): void => {
      if (place) this.actions.goTo(place);
    };
    const properties = { className: `problem ${isError ? "error" : "warning"}`, title: notes.join("\n") };
    return element("p", properties, label && button(label, go, "quiet"), label && " ", message);
  }

  private leftOut(options: Options, main: string): HTMLElement {
    const { leftOut } = options;
    const row = (reason: string): HTMLElement => {
      const include = (): void => {
        this.actions.configure({ leftOut: leftOut.filter(([, other]) => other !== reason) });
      };
      const names = leftOut.filter(([, other]) => other === reason).map(([path]) => nameOf(path));
      const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
      const text = `${reason}\nSo without ${names.slice(0, MAX_NAMED).join(", ")}${more}. `;
      return element("p", { className: "problem" }, text, button("Put back", include, "quiet"));
    };
    const reasons = [...new Set(leftOut.map(([, reason]) => reason))];
    const isMissing = reasons.some((reason) => reason.includes("file not found"));
    const advice = "Drop the folders that have the missing headers, or the include folders of your SDK.";
    return element(
      "details",
      { className: "callout warning", open: isMissing && reasons.length === 1 },
      element("summary", {}, `Left out because of errors: ${counted(leftOut.length, "header")}`),
      ...reasons.map(row),
      isMissing && remedy(advice, options, main),
    );
  }
}

function remedy(cause: string, options: Options, main: string): HTMLElement {
  const isCxx = options.standard.includes("++");
  const command = [
    ...(isCxx ? ["clang++", "-x", "c++"] : ["clang", "-x", "c"]),
    ...[`-std=${options.standard}`, `--target=${options.target}`, "-fsyntax-only", "-fparse-all-comments"],
    ...options.includeFolders.flatMap((folder) => ["-I", folder]),
    ...split(options.flags),
    ...["-Xclang", "-ast-dump=json", main === LISTING ? "all.hpp" : main.replace(/^[-@]/, "./$&")],
  ];
  const how = main === LISTING ? "include your headers in all.hpp, run this" : "run this";
  return element(
    "div",
    { className: "callout warning" },
    element(
      "p",
      {},
      `${cause && `${cause} Or `}${cause ? how : `You can ${how}`} with your own clang, and drop all.json here:`,
    ),
    element(
      "code",
      { className: "command" },
      ...[...command.map(quote), "> all.json"].flatMap((word) => [element("span", {}, word), " "]),
    ),
  );
}
