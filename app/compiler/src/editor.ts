// What the page imports when it is first given code.
import { Code } from "./code.ts";
import { unpack, type Bytes, type Source } from "./files.ts";
import { readSources } from "./intake.ts";
import { MAX_SOURCE_BYTES } from "./limits.ts";
import { Project } from "./project.ts";

export { unzip } from "./intake.ts";

const PASTED = "pasted.hpp";

export function ofText(text: string): Project {
  const code = new Code();
  code.texts.set(PASTED, text);
  code.change({ shown: PASTED });
  return new Project(code);
}

export async function ofFiles(sources: Source[]): Promise<Project> {
  const code = new Code();
  code.add(await readSources(sources));
  if (code.candidates().length > 0) return new Project(code);
  throw new Error(
    code.options.sdkPlaces.length > 0
      ? "That is an SDK. Paste or drop your own code first, and then drop it again."
      : "There is no dump and no header in it.",
  );
}

export async function restore([[options, texts], packed]: [
  [string, [string, string][]],
  Bytes,
]): Promise<Project> {
  const files = packed.length > 0 ? await unpack(new Blob([packed]), 2 * MAX_SOURCE_BYTES) : new Map();
  return new Project(Code.restore(options, texts, files));
}
