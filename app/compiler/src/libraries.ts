// Which standard library answers on each target: the one that comes with the site, or the user's own.
import { folderOf, joined, type Files } from "./files.ts";
import { sdkOf, type Options } from "./options.ts";

/** No dropped folder starts with a dot. The engine knows the system's files by `.sdk/usr/include`. */
export const BUNDLED = ".bundled";
export const bundled = (part: string): string => `${BUNDLED}/${part}.sdk/usr/include`;
export const LIBCXX = `${bundled("libc++")}/c++/v1`;
export const CLANG_HEADERS = `${BUNDLED}/lib/clang/21/include`;
export const PROCESSORS = [
  "x86",
  "aarch64",
  "arm",
  "riscv",
  "powerpc",
  "mips",
  "s390x",
  "sparc",
  "loongarch",
];
const GLIBC_MINOR = 42;

export interface Libraries {
  /** In the order of the search. */
  folders: string[];
  macros: string[];
  /** What the page calls them. */
  name: string;
  isCxxBundled: boolean;
  hasC: boolean;
}

interface CLibrary {
  name: string;
  folders: string[];
  macros: string[];
  /** The part with the `__config_site` that fits libc++ to it. */
  configuration: string;
}

function bundledC(target: string): CLibrary | undefined {
  if (target === "wasm32-unknown-unknown") {
    return { name: "wasi-libc", folders: [bundled("wasi")], macros: ["__wasi__"], configuration: "for-wasi" };
  }
  const processor = PROCESSORS.find((it) => target.replace("i386", "x86").startsWith(it));
  if (!processor || !target.includes("-linux-gnu")) return undefined;
  return {
    name: `glibc 2.${GLIBC_MINOR}`,
    folders: [`glibc-${processor}`, "glibc", `linux-${processor}`, "linux"].map(bundled),
    macros: [`__GLIBC_MINOR__=${GLIBC_MINOR}`],
    configuration: "for-glibc",
  };
}

export function librariesFor(options: Options, files: Files): Libraries {
  const [{ target }, isCxx] = [options, options.standard.includes("++")];
  const sdk = sdkOf(options).map((folder) => joined(folder));
  const has = (folder: string, name: string): boolean => files.has(folder ? `${folder}/${name}` : name);
  // Microsoft keeps some C headers beside its C++ library.
  const isOnlyCxx = (it: string): boolean => it.includes("c++") || has(it, "__config");
  const ownC = sdk.find((it) => has(it, "stdio.h") && !isOnlyCxx(it));
  // One glibc's part for a processor does not fit another glibc.
  const fits = (it: string): boolean => ownC !== undefined || !has(it, "bits/wordsize.h");
  const own = sdk.filter((it) => fits(it) && (isCxx || !isOnlyCxx(it)));
  const ownCxx = own.find((it) => has(it, "cstddef"));
  const usual = bundledC(target);
  const c = ownC === undefined ? usual : undefined;
  const isCxxBundled = isCxx && ownCxx === undefined;
  const cxx = isCxxBundled ? [bundled(usual?.configuration ?? "for-none"), LIBCXX] : own.filter(isOnlyCxx);
  const names = [
    isCxx && (ownCxx === undefined ? "libc++ 21" : `your ${ownCxx}`),
    ownC === undefined ? (c?.name ?? "no C library") : `your ${ownC}`,
  ];
  return {
    folders: [...cxx, CLANG_HEADERS, ...own.filter((it) => !isOnlyCxx(it)), ...(c?.folders ?? [])],
    macros: c?.macros ?? [],
    name: names.filter(Boolean).join(" and "),
    isCxxBundled,
    hasC: ownC !== undefined || c !== undefined,
  };
}

/** Files that only a C or C++ library or a platform has, by their paths from its include folder. */
const SDK_MARKS = [
  ["cstddef", "cstdint"],
  ["bits/c++config.h"],
  ["__config_site"],
  ["stdio.h", "stdlib.h", "ctype.h", "setjmp.h"],
  ["bits/wordsize.h"],
  ["asm/bitsperlong.h"],
  ["windows.h", "winbase.h"],
  ["winapifamily.h"],
];

/** The include folders of an SDK among some files. Of several variants of one, it takes the nearest to the top. */
export function sdkFolders(files: Files): string[] {
  const paths = Array.from(files.keys(), (path) => [path.toLowerCase(), path] as const);
  const known = new Set(paths.map(([lower]) => lower));
  const found = SDK_MARKS.map(([first = "", ...others]) => {
    const folders = paths
      .filter(([lower]) => lower.endsWith(`/${first}`))
      .map(([, path]) => folderOf(path.slice(0, -first.length)))
      .filter((folder) => others.every((name) => known.has(`${folder.toLowerCase()}/${name}`)))
      // A C++ library has wrappers under the names of the C headers.
      .filter((folder) => first !== "stdio.h" || !files.has(`${folder}/cstdio`));
    return folders.sort().sort((left, right) => left.length - right.length)[0];
  });
  // The second and third marks are the configurations of libstdc++ and of libc++. Only one can be in use.
  found.splice(files.has(`${found[0] ?? ""}/__config`) ? 1 : 2, 1);
  return [...new Set(found.filter((folder) => folder !== undefined))];
}
