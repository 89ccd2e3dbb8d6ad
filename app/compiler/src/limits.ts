// The limits that docs/reference/limits.md states.

export const MAX_SECONDS = 120;
export const MAX_MEMORY_BYTES = 2 ** 30;
export const MAX_FILES = 50_000;
export const MAX_SOURCE_BYTES = 256e6;
/** A larger dump is not kept for the AST view. */
export const MAX_KEPT_DUMP_BYTES = 2e9;
