// The headers that come with the compiler: clang's own, libc++, WASI's C library, glibc's and Linux's.
import { parseTar } from "nanotar";
import { encode, liesIn, textOf, type Bytes, type Files } from "../src/files.ts";
import { CLANG_HEADERS, LIBCXX, PROCESSORS, bundled } from "../src/libraries.ts";

/** Headers for other languages, for C++03 and for clang's own runtimes. */
const UNUSED =
  /cuda|_hip_|spirv|hlsl|opencl|openmp|offload|llvm_libc|zos_|fuzzer|^orc|__cxx03|modulemap|__config_site/;
const ZIG_HEADERS = "ziglang/lib/libc/include";

export function bundledHeaders(resources: Uint8Array, zig: Files): Files {
  const llvm = new Map(
    parseTar(resources).flatMap(({ name, data }) => (data ? [[name, data as Bytes]] : [])),
  );
  const headers = new Map<string, Bytes>();
  const copy = (
    files: Files,
    from: string,
    to: string,
    isWanted: (name: string) => boolean = () => true,
  ): void => {
    const found = [...files].filter(([path]) => liesIn(path, from));
    if (found.length === 0) throw new Error(`There are no headers in ${from}.`);
    for (const [path, bytes] of found) {
      const name = path.slice(from.length + 1);
      if (isWanted(name)) headers.set(`${to}/${name}`, bytes);
    }
  };
  copy(
    llvm,
    "include",
    CLANG_HEADERS,
    (name) => !UNUSED.test(name) && !/^(c\+\+|wasm32-wasip1)\//.test(name),
  );
  copy(llvm, "include/c++/v1", LIBCXX, (name) => !UNUSED.test(name));
  copy(llvm, "include/wasm32-wasip1", bundled("wasi"));
  copy(zig, `${ZIG_HEADERS}/generic-glibc`, bundled("glibc"));
  copy(zig, `${ZIG_HEADERS}/any-linux-any`, bundled("linux"));
  for (const processor of PROCESSORS) {
    copy(zig, `${ZIG_HEADERS}/${processor}-linux-gnu`, bundled(`glibc-${processor}`));
    copy(zig, `${ZIG_HEADERS}/${processor}-linux-any`, bundled(`linux-${processor}`));
  }
  const wasi = textOf(llvm.get("include/c++/v1/__config_site") ?? new Uint8Array());
  for (const [part, text] of Object.entries(configurations(wasi))) {
    headers.set(`${bundled(part)}/__config_site`, encode(text));
  }
  return headers;
}

/** libc++ as it is built for each C library. Only WebAssembly's has the second version of its ABI. */
function configurations(wasi: string): Record<string, string> {
  const glibc = wasi
    .replace("ABI_VERSION 2", "ABI_VERSION 1")
    .replace("ABI_NAMESPACE __2", "ABI_NAMESPACE __1")
    .replace("MUSL_LIBC 1", "MUSL_LIBC 0");
  const none = glibc
    .replace(
      /(THREADS|MONOTONIC_CLOCK|TERMINAL|FILESYSTEM|RANDOM_DEVICE|LOCALIZATION|UNICODE|WIDE_CHARACTERS) 1/g,
      "$1 0",
    )
    .replace("#define _LIBCPP_PSTL_BACKEND_STD_THREAD", "#define _LIBCPP_PSTL_BACKEND_SERIAL")
    .replace("/* #undef _LIBCPP_NO_VCRUNTIME */", "#define _LIBCPP_NO_VCRUNTIME");
  return { "for-wasi": wasi, "for-glibc": glibc, "for-none": none };
}
