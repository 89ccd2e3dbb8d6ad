// Runs clang once, as a WASI program.
import { File, OpenFile, PreopenDirectory, WASI, wasi, type Inode } from "@bjorn3/browser_wasi_shim";
import { encode, textOf, type Bytes } from "../files.ts";
import { MAX_MEMORY_BYTES } from "../limits.ts";

export const HAS_ERROR = /(^|: )(fatal )?error: /m;
const MAX_MESSAGE_BYTES = 1e6;
/** Takes a piece of the output, and what clang has said so far. Returning false ends the run. */
export type Output = (chunk: Bytes, printed: () => string) => boolean;

export interface Run {
  isSuccess: boolean;
  printed: string;
}

/** It passes for a plain file, since clang does not buffer what it writes to a terminal. */
class Sink extends OpenFile {
  private readonly take: (chunk: Bytes) => void;

  constructor(take: (chunk: Bytes) => void) {
    super(new File([]));
    this.take = take;
  }

  override fd_write(data: Bytes): { ret: number; nwritten: number } {
    this.take(data);
    return { ret: wasi.ERRNO_SUCCESS, nwritten: data.length };
  }
}

/** Clang takes any other error than "not found" for a fatal one, as for a path that leads above the top. */
class Top extends PreopenDirectory {
  override path_open(
    ...given: Parameters<PreopenDirectory["path_open"]>
  ): ReturnType<PreopenDirectory["path_open"]> {
    given[1] = given[1].replaceAll("\\", "/");
    const opened = super.path_open(...given);
    return opened.ret === wasi.ERRNO_NOTCAPABLE ? { ...opened, ret: wasi.ERRNO_NOENT } : opened;
  }
}

class Unwanted extends Error {}

export function runClang(
  module: WebAssembly.Module,
  words: string[],
  tree: Map<string, Inode>,
  input: Bytes,
  output: Output,
): Run {
  const messages: number[] = [];
  const printed = (): string => textOf(Uint8Array.from(messages));
  const files = [
    new OpenFile(new File(input)),
    new Sink((chunk) => {
      if (!output(chunk, printed)) throw new Unwanted();
    }),
    new Sink((chunk) => {
      if (messages.length < MAX_MESSAGE_BYTES || textOf(chunk).includes("error"))
        for (const byte of chunk) messages.push(byte);
    }),
    new Top("/", tree),
  ];
  const system = new WASI(["llvm", "clang", ...words], [], files, { debug: false });
  const imports = {
    ...system.wasiImport,
    // The shim counts characters, and so leaves too little room for a name that is not ASCII.
    args_sizes_get(count: number, bytes: number): number {
      const memory = new DataView(system.inst.exports.memory.buffer);
      memory.setUint32(count, system.args.length, true);
      memory.setUint32(bytes, encode(system.args.join(" ")).length + 1, true);
      return wasi.ERRNO_SUCCESS;
    },
  };
  const instance = new WebAssembly.Instance(module, { wasi_snapshot_preview1: imports });
  try {
    const status = system.start(instance as unknown as Parameters<WASI["start"]>[0]);
    return { isSuccess: status === 0, printed: printed() };
  } catch (error) {
    if (error instanceof Unwanted) return { isSuccess: false, printed: printed() };
    if (/out of memory|bad_alloc|Buffer allocation failed/i.test(printed())) {
      throw new Error(`Clang was stopped at its limit of ${MAX_MEMORY_BYTES / 2 ** 30} GiB of memory.`);
    }
    if (/call stack|too much recursion/i.test(String(error))) {
      throw new Error("Clang was stopped, because the code nests more deeply than this browser allows.");
    }
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    // Broken code is the usual cause, and its errors are what the user needs.
    if (HAS_ERROR.test(printed())) return { isSuccess: false, printed: printed() };
    throw new Error(`Clang was stopped by a fault of its own. ${/^Assertion.*/m.exec(printed())?.[0] ?? ""}`);
  }
}
