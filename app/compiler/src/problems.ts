// Clang's messages, each at the place in the user's files that it concerns.
import { joined } from "./files.ts";
import { BUNDLED } from "./libraries.ts";

export interface Place {
  path: string;
  line: number;
  /** In bytes, from 1. */
  column: number;
}

export interface Problem {
  isError: boolean;
  message: string;
  /** None for a fault in the flags. */
  place?: Place;
  notes: string[];
  /** The user's files through which clang came there, the outermost first. */
  trail: string[];
  /** The header that was not found, if that is the fault. */
  missing?: string;
}

const INCLUDED = /^In file included from (.*):(\d+):$/;
const MESSAGE = /^(?:(.*?):(\d+):(\d+): |[\w-]*: )?(?:fatal )?(error|warning|note): (.*)$/;

/** `locate` gives a file's own path, which an include may have spelled in another case. */
export function parseProblems(printed: string, locate: (path: string) => string): Problem[] {
  const placeAt = (path: string, line = "1", column = "1"): Place => ({
    path: locate(joined(path)),
    line: Number(line),
    column: Number(column),
  });
  const problems: Problem[] = [];
  // Clang leaves out the includes when they are those of the last message.
  const includersOf = new Map<string, Place[]>();
  let includers: Place[] = [];
  let isInLibrary = false;
  for (const text of printed.split("\n")) {
    const included = INCLUDED.exec(text);
    if (included) includers.push(placeAt(included[1] ?? "", included[2], "1"));
    const [, path, line, column, severity, message] = MESSAGE.exec(text) ?? [];
    if (message === undefined || message.startsWith("too many errors emitted")) continue;
    const place = path === undefined ? undefined : placeAt(path, line, column);
    if (place && includers.length > 0) includersOf.set(place.path, includers);
    includers = [];
    const own = (place ? [...(includersOf.get(place.path) ?? []), place] : []).filter(isOwn);
    const last = problems.at(-1);
    if (severity !== "note") {
      isInLibrary = place !== undefined && !isOwn(place);
      problems.push({
        isError: severity === "error",
        message: place && !isOwn(place) ? `${shortPath(place.path)}: ${message}` : message,
        place: own.at(-1),
        notes: [],
        trail: own.map((it) => it.path),
        missing: /^'(.*)' file not found/.exec(message)?.[1],
      });
    } else if (last) {
      last.notes.push(place ? `${shortPath(place.path)}:${place.line}: ${message}` : message);
      // A template that fails in the library is best shown where the user asked for it.
      if (isInLibrary && place && isOwn(place)) [last.place, isInLibrary] = [place, false];
    }
  }
  return problems;
}

const isOwn = ({ path }: Place): boolean =>
  !path.startsWith(BUNDLED) && !/^<(built-in|command line)>$/.test(path);
const shortPath = (path: string): string => path.replace(/^\.bundled.*?\/include\/(c\+\+\/v1\/)?/, "");
