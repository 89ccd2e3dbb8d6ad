// What passes between the page's thread and the worker that runs clang.
import type { Unit } from "./code.ts";
import type { Bytes, Files } from "./files.ts";
import type { Problem } from "./problems.ts";

export interface Tools {
  clang: WebAssembly.Module;
  /** The bundled headers, packed. */
  headers: Blob;
  engine: WebAssembly.Module;
  engineScript: Blob;
}

export interface Job extends Omit<Unit, "files"> {
  /** None if they are those of the last job. */
  files?: Files;
  /** Whether even a large dump is wanted. */
  keepsDump: boolean;
}

export interface Outcome {
  /** The model, as a `.cxxray` file. There is none after an error. */
  archive?: Bytes;
  dump?: Blob;
  /** The user's files that clang opened. */
  opened: string[];
  problems: Problem[];
  /** Whether an error may come from the target's lack of a C library. */
  lacksLibrary: boolean;
}

/** A run that ended for a reason of its own. */
export function stopped(message: string): Outcome {
  return { opened: [], problems: [{ isError: true, message, notes: [], trail: [] }], lacksLibrary: false };
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
