// The gutter of offsets, and the mark on the line of the member that is pointed at. Both move with the text.
import { RangeSet, StateEffect, StateField, type EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, type DecorationSet } from "@codemirror/view";
import { counted, element } from "./dom.ts";

/** What the engine says of a line. engine/protocol/src/code.rs has the meanings. */
export interface LineNote {
  line: number;
  key: string;
  is_heading: boolean;
  figure: string;
  padding_bits: number;
}

export interface Lines {
  path: string;
  notes: LineNote[];
  is_shown_gone: boolean;
}

export class OffsetMarker extends GutterMarker {
  readonly note: LineNote;

  constructor(note: LineNote) {
    super();
    this.note = note;
  }

  override eq(other: OffsetMarker): boolean {
    return JSON.stringify(this.note) === JSON.stringify(other.note);
  }

  override toDOM(): Node {
    const { key, is_heading, figure, padding_bits: bits } = this.note;
    const [count, unit, sign] = bits % 8 > 0 ? [bits, "bit", "b"] : [bits / 8, "byte", ""];
    const padding = bits > 0 ? `, and then ${counted(count, unit)} of padding` : "";
    const title = `${is_heading ? "Size of" : "Offset in"} ${key}${padding}`;
    return element(
      "span",
      { className: is_heading ? "size" : "offset", title },
      element("span", { className: "figure" }, figure),
      element("span", { className: "waste" }, bits > 0 && `+${count}${sign}`),
    );
  }
}

export const setOffsets = StateEffect.define<RangeSet<OffsetMarker>>();
export const setMark = StateEffect.define<number | undefined>({
  map: (at, changes) => at && changes.mapPos(at),
});

const offsets = StateField.define<RangeSet<OffsetMarker>>({
  create: () => RangeSet.empty as RangeSet<OffsetMarker>,
  update: (markers, { effects, changes }) =>
    effects.find((effect) => effect.is(setOffsets))?.value ?? markers.map(changes),
});

const markedLine = Decoration.line({ class: "marked" });
const mark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const effect = effects.find((it) => it.is(setMark));
    if (!effect) return docChanged ? Decoration.none : marks;
    return effect.value === undefined ? Decoration.none : Decoration.set(markedLine.range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const offsetGutter: Extension = [
  offsets,
  mark,
  gutter({
    class: "offsets",
    lineMarker: (view, line) => markerAt(view.state, line.from) ?? null,
    lineMarkerChange: (update) => update.startState.field(offsets) !== update.state.field(offsets),
  }),
];

/** The marker of the line that holds a position. */
export function markerAt(state: EditorState, position: number): OffsetMarker | undefined {
  const { from, to } = state.doc.lineAt(position);
  const cursor = state.field(offsets).iter(from);
  return cursor.value && cursor.from <= to ? cursor.value : undefined;
}

/** The last marker before a position, or else the first. */
export function markerNear(state: EditorState, position: number): OffsetMarker | undefined {
  const cursor = state.field(offsets).iter();
  let near = cursor.value ?? undefined;
  while (cursor.value && cursor.from <= position) {
    near = cursor.value;
    cursor.next();
  }
  return near;
}
