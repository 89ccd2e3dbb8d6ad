// The standard headers that code from the middle of a file takes for granted.
import type { Problem } from "./problems.ts";

const OF_C: [RegExp, string][] = [
  [/^u?int(_least|_fast)?(\d+|ptr|max)_t$/, "stdint.h"],
  [/^(size_t|ptrdiff_t|max_align_t|NULL|offsetof)$/, "stddef.h"],
  [/^bool$/, "stdbool.h"],
];
const OF_CXX: [RegExp, string][] = [
  [/^u?int(_least|_fast)?(\d+|ptr|max)_t$/, "cstdint"],
  [/^(size_t|ptrdiff_t|byte)$/, "cstddef"],
  [/^(unique|shared|weak)_ptr$/, "memory"],
  [/^pair$/, "utility"],
  [/^function$/, "functional"],
  [
    /^(any|array|atomic|bitset|chrono|complex|deque|list|mutex|optional|queue|span|stack|tuple|variant|vector)$/,
    "$1",
  ],
  [/^(string|string_view|map|set|unordered_map|unordered_set)$/, "$1"],
];

/** The headers that declare the names which clang missed in `text`, and which it does not include. */
export function usualIncludes(text: string, problems: Problem[]): string[] {
  const headersOf = (names: string[], table: [RegExp, string][]): string[] =>
    names.flatMap((name) => table.filter(([it]) => it.test(name)).map((row) => name.replace(...row)));
  const messages = problems.filter((it) => it.isError).map((it) => it.message);
  const unknown = messages.flatMap(
    (it) => /^(?:unknown type name|use of undeclared identifier) '(\w+)'/.exec(it)?.[1] ?? [],
  );
  const lacksStd =
    unknown.includes("std") || messages.some((it) => /in namespace 'std'|undefined template 'std::/.test(it));
  const inStd = lacksStd ? Array.from(text.matchAll(/\bstd::(\w+)/g), ([, name = ""]) => name) : [];
  const headers = new Set([...headersOf(unknown, OF_C), ...headersOf(inStd, OF_CXX)]);
  return [...headers].filter((header) => !text.includes(`<${header}>`)).sort();
}
