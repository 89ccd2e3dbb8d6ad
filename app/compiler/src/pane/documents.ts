// The editor. It has a document for each file that has been opened, each with its own cursor and undo.
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, RangeSet, Text, type ChangeDesc, type Extension } from "@codemirror/state";
import { EditorView, drawSelection, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { encode, textOf } from "../files.ts";
import type { Place, Problem } from "../problems.ts";
import {
  OffsetMarker,
  markerAt,
  markerNear,
  offsetGutter,
  setMark,
  setOffsets,
  type LineNote,
} from "./offsets.ts";

interface Document {
  state: EditorState;
  first: Text;
  /** All changes so far, by which a place in an earlier text is found in this one. */
  changes: ChangeDesc[];
  lineEnd: string;
}

/** For each document that was open at some time, its text then and how many changes it had had. */
export type Versions = Map<string, [Text, number]>;

interface Listener {
  /** Whether the user may change a file. */
  allows: (path: string) => boolean;
  edit: (path: string, text: string) => void;
  /** The pointer, or else the cursor, is on another line. */
  point: (note: LineNote | undefined) => void;
  /** The user has put the cursor on a line of a type. */
  enter: (note: LineNote) => void;
}

export class Documents {
  readonly view = new EditorView();
  path = "";
  private readonly open = new Map<string, Document>();
  private readonly read: (path: string) => string;
  private readonly listener: Listener;

  constructor(read: (path: string) => string, listener: Listener) {
    [this.read, this.listener] = [read, listener];
    this.view.scrollDOM.addEventListener("mousemove", ({ clientY }) => {
      const height = clientY - this.view.documentTop;
      const line = this.view.lineBlockAtHeight(height);
      listener.point(height <= line.bottom ? markerAt(this.view.state, line.from)?.note : undefined);
    });
    this.view.scrollDOM.addEventListener("mouseleave", () => {
      listener.point(this.view.hasFocus ? this.noteAtCursor(false) : undefined);
    });
    this.view.scrollDOM.addEventListener("focusout", () => {
      listener.point(undefined);
    });
  }

  show(path: string): void {
    this.path = path;
    this.view.setState(this.document(path).state);
    const cursor = this.view.state.selection.main.head;
    this.view.dispatch({ effects: EditorView.scrollIntoView(cursor, { y: "center" }) });
  }

  remember(path: string): void {
    this.document(path);
  }

  /** Has documents take their files' present text, as a step that can be undone. */
  reload(paths = [...this.open.keys()]): void {
    for (const path of paths) {
      const [document, insert] = [this.open.get(path), asText(this.read(path))];
      if (!document || insert.eq(document.state.doc)) continue;
      const transaction = document.state.update({
        changes: { from: 0, to: document.state.doc.length, insert },
        annotations: isolateHistory.of("full"),
        filter: false,
      });
      // Places are found by their lines again after the next compile.
      Object.assign(document, { state: transaction.state, first: insert, changes: [] });
      if (path === this.path) this.view.setState(document.state);
    }
  }

  prepend(insert: string): void {
    this.view.dispatch({ changes: { from: 0, insert } });
  }

  versions(): Versions {
    return new Map(Array.from(this.open, ([path, it]) => [path, [it.state.doc, it.changes.length]]));
  }

  setProblems(problems: Problem[], versions: Versions): void {
    const diagnostic = ({ place, isError, message, notes }: Problem): Diagnostic[] => {
      if (place?.path !== this.path) return [];
      const at = this.position(place, versions);
      const { from, to } = this.view.state.wordAt(at) ?? { from: at, to: this.view.state.doc.lineAt(at).to };
      return [{ from, to, severity: isError ? "error" : "warning", message: [message, ...notes].join("\n") }];
    };
    this.view.dispatch(setDiagnostics(this.view.state, problems.flatMap(diagnostic)));
  }

  setNotes(notes: LineNote[], versions: Versions): void {
    // A marker sits after the first character of its line, and so stays when a line is put in before.
    const marker = (note: LineNote): ReturnType<OffsetMarker["range"]> =>
      new OffsetMarker(note).range(this.position({ path: this.path, line: note.line, column: 2 }, versions));
    this.view.dispatch({ effects: setOffsets.of(RangeSet.of(notes.map(marker), true)) });
  }

  noteAtCursor(isNearEnough: boolean): LineNote | undefined {
    const { state } = this.view;
    return (
      markerAt(state, state.selection.main.head) ??
      (isNearEnough ? markerNear(state, state.selection.main.head) : undefined)
    )?.note;
  }

  mark(place: Place | undefined, versions: Versions): void {
    const from = place && this.view.state.doc.lineAt(this.position(place, versions)).from;
    const scroll = from === undefined ? [] : [EditorView.scrollIntoView(from, { yMargin: 40 })];
    this.view.dispatch({ effects: [setMark.of(from), ...scroll] });
  }

  goTo(place: Place, versions: Versions, isFocused: boolean): void {
    const anchor = this.position(place, versions);
    this.view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    if (isFocused) this.view.focus();
  }

  /** Where a place that clang saw at `versions` is now. */
  private position({ path, line, column }: Place, versions: Versions): number {
    const document = this.document(path);
    const [then, count] = versions.get(path) ?? [document.first, 0];
    const { from, text } = then.line(Math.min(Math.max(line, 1), then.lines));
    const start = from + Math.min(textOf(encode(text).subarray(0, column - 1)).length, text.length);
    const carry = (at: number, changes: ChangeDesc): number => changes.mapPos(Math.min(at, changes.length));
    return Math.min(document.changes.slice(count).reduce(carry, start), document.state.doc.length);
  }

  private document(path: string): Document {
    let document = this.open.get(path);
    if (!document) {
      const text = this.read(path);
      const state = EditorState.create({ doc: asText(text), extensions: this.extensions() });
      document = { state, first: state.doc, changes: [], lineEnd: text.includes("\r\n") ? "\r\n" : "\n" };
      this.open.set(path, document);
    }
    return document;
  }

  private extensions(): Extension {
    return [
      [lineNumbers(), offsetGutter, history(), drawSelection(), indentOnInput(), bracketMatching()],
      [cpp(), syntaxHighlighting(classHighlighter)],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Code", tabindex: "0" }),
      EditorState.changeFilter.of(({ docChanged }) => !docChanged || this.listener.allows(this.path)),
      EditorView.updateListener.of(this.hear.bind(this)),
    ];
  }

  private hear({ state, docChanged, changes, transactions }: ViewUpdate): void {
    const document = this.document(this.path);
    document.state = state;
    if (docChanged) {
      document.changes.push(changes.desc);
      this.listener.point(undefined);
      this.listener.edit(this.path, state.doc.sliceString(0, state.doc.length, document.lineEnd));
    } else if (transactions.some((it) => it.isUserEvent("select"))) {
      const note = this.noteAtCursor(false);
      if (note) this.listener.enter(note);
      this.listener.point(note);
    }
  }
}

const asText = (text: string): Text => Text.of(text.split(/\r\n?|\n/));
