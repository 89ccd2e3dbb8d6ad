// Counts a dump's nodes with none of the engine's code, and without holding the file in memory.
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

/** Goes by clang's indentation: a node is the root, or an element of an array of children. */
export async function countNodes(dump: string): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  const lastAtIndent: string[] = [];
  const lines = createInterface({ input: createReadStream(dump) });
  lines.on("line", (line) => {
    const text = line.trimStart();
    const indent = line.length - text.length;
    lastAtIndent[indent] = text;
    if (!text.startsWith('"kind": "') || lastAtIndent[indent - 2] !== "{") return;
    const array = lastAtIndent[indent - 4];
    if (array !== undefined && array !== '"inner": [' && array !== '"array_filler": [') return;
    const kind = text.split('"')[3] ?? "";
    counts[kind] = (counts[kind] ?? 0) + 1;
  });
  await once(lines, "close");
  return counts;
}
