// Reads what the user gave: headers, folders and zips.
import { unzipSync, type UnzipFileInfo } from "fflate";
import { encode, joined, nameOf, textOf, type Bytes, type Files, type Source } from "./files.ts";
import { MAX_FILES, MAX_SOURCE_BYTES } from "./limits.ts";

const UTF_16_MARKS = new Map([
  ["255,254", "utf-16le"],
  ["254,255", "utf-16be"],
]);

/** A larger file with no ending is a program. */
const MAX_BARE_BYTES = 1e6;

/** Some libraries' headers have no ending. */
const isBare = (path: string): boolean => !nameOf(path).includes(".");
export const isHeader = (path: string): boolean => /\.(h|hh|hpp|hxx|h\+\+)$/i.test(path) || isBare(path);
export const isSourceFile = (path: string): boolean => /\.(c|cc|cpp|cxx)$/i.test(path);

export function checkLimits(count: number, bytes: number): void {
  if (count > MAX_FILES || bytes > MAX_SOURCE_BYTES) {
    throw new Error(
      `Clang in the page takes up to ${MAX_FILES.toLocaleString("en")} files and ${MAX_SOURCE_BYTES / 1e6} MB. ` +
        "Give it the include folders alone.",
    );
  }
}

export async function readSources(given: Source[]): Promise<Files> {
  const sources = given.filter(({ path, file }) => !isBare(path) || file.size <= MAX_BARE_BYTES);
  checkLimits(
    sources.length,
    sources.reduce((sum, { file }) => sum + file.size, 0),
  );
  const read = async ({ path, file }: Source): Promise<[string, Bytes]> => {
    const contents = await file.arrayBuffer().catch(() => {
      throw new Error(
        `The browser could not read ${path}. It may have been changed or moved. Pick it again.`,
      );
    });
    return [joined(path), asClangReads(new Uint8Array(contents))];
  };
  const isCode = ([path, bytes]: [string, Bytes]): boolean =>
    !isBare(path) || /^\s*#\s*(include\s*[<"]|pragma once|ifndef \w+\s*#)/m.test(textOf(bytes));
  return new Map((await Promise.all(sources.map(read))).filter(isCode));
}

/** Visual Studio saves headers in UTF-16, which clang refuses. */
function asClangReads(bytes: Bytes): Bytes {
  const encoding = UTF_16_MARKS.get(bytes.subarray(0, 2).join());
  return encoding ? encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** The files in a zip whose paths `isWanted`. Loose ones go into a folder that is named after it. */
export async function unzip(zip: File, isWanted: (path: string) => boolean): Promise<Source[]> {
  let [count, bytes] = [0, 0];
  const filter = ({ name, originalSize }: UnzipFileInfo): boolean => {
    const isTaken = !/[/\\]$/.test(name) && isWanted(`/${joined(name)}`);
    if (isTaken) checkLimits(++count, (bytes += originalSize));
    return isTaken;
  };
  const entries = Object.entries(unzipSync(new Uint8Array(await zip.arrayBuffer()), { filter }));
  if (!entries.some(([path]) => !isBare(path) || nameOf(path) === "cstddef")) {
    throw new Error("There is no header in it. If it holds a dump, unpack it and open that.");
  }
  const folder = entries.every(([path]) => joined(path).includes("/")) ? "" : zip.name.replace(/\.zip$/i, "");
  return entries.map(([name, contents]) => {
    const path = joined(folder, joined(name));
    return { path, file: new File([contents], nameOf(path)) };
  });
}
