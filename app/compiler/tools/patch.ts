// Two changes to clang's WebAssembly. Each replaces bytes that occur once in the pinned version by as many others.
import { MAX_MEMORY_BYTES } from "../src/limits.ts";

const PAGE_BYTES = 65_536;
/** What lies between the call in the C library's `fstat` and the store to `st_blksize`. */
const FSTAT_BODY =
  "41ffff03712200450d00410020003602ec89ba8800417f21000c010b20014200370318200120022903183703102001200229030837030820012002290300370300";

/** A number in three bytes of LEB128. */
const leb = (value: number): string =>
  Buffer.from([(value & 127) | 128, ((value >> 7) & 127) | 128, value >> 14]).toString("hex");

const PATCHES = [
  // The memory section: the most that it may grow to.
  [`050701018f02${leb(65_536)}`, `050701018f02${leb(MAX_MEMORY_BYTES / PAGE_BYTES)}`],
  // `fstat` gives a block size of 64 KiB in place of 0, which clang takes to mean that output is not to be buffered.
  // The room for the longer constant comes from a call whose index was padded.
  [`108780808000${FSTAT_BODY}20014200370338`, `1007${FSTAT_BODY}2001428080848000370338`],
] as const;

export function patched(wasm: Buffer): Buffer {
  for (const [old, replacement] of PATCHES) {
    const at = wasm.indexOf(old, 0, "hex");
    if (at < 0 || wasm.includes(old, at + 1, "hex")) {
      throw new Error(`This version of clang does not have ${old} exactly once. Make the patch again.`);
    }
    wasm.write(replacement, at, "hex");
  }
  return wasm;
}
