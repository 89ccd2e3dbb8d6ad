// How the source of a workspace is compiled.
import { split } from "shlex";

export const STANDARDS = ["c++11", "c++14", "c++17", "c++20", "c++23", "c++26", "c99", "c11", "c17", "c23"];

/** Stored as JSON. A new field needs a default, and any other change a new version. */
export interface Options {
  version: number;
  target: string;
  standard: string;
  /** Whether the user chose it, so that no trial may change it. */
  isStandardChosen: boolean;
  flags: string;
  includeFolders: string[];
  /** The include folders of the user's SDK for each target. Its headers would give wrong sizes on another. */
  sdks: [string, string[]][];
  /** The folders that hold SDKs, whose files are not the user's own. */
  sdkPlaces: string[];
  /** Files and folders that are there only to be included. */
  unlisted: string[];
  /** Each header that does not compile, with clang's reason. */
  leftOut: [string, string][];
  /** Whether the standard and the headers to leave out have been found by trial. */
  isTried: boolean;
  /** The file in the editor. */
  shown: string;
}

export const DEFAULTS: Options = {
  version: 1,
  target: "x86_64-linux-gnu",
  standard: "c++17",
  isStandardChosen: false,
  flags: "",
  includeFolders: [],
  sdks: [],
  sdkPlaces: [],
  unlisted: [],
  leftOut: [],
  isTried: false,
  shown: "",
};

export const sdkOf = ({ sdks, target }: Options): string[] => new Map(sdks).get(target) ?? [];

/** The change that gives the present target these SDK folders. */
export function withSdk({ sdks, sdkPlaces, target }: Options, folders: string[]): Partial<Options> {
  return {
    sdks: [...new Map(sdks).set(target, [...new Set(folders)])],
    sdkPlaces: [...new Set([...sdkPlaces, ...folders])],
  };
}

export function parseOptions(json: string): Options {
  const options = { ...DEFAULTS, ...(JSON.parse(json) as Partial<Options>) };
  if (options.version > DEFAULTS.version) throw new Error("This source is from a newer version of cxxray.");
  const shape = (value: unknown): string => (Array.isArray(value) ? "list" : typeof value);
  const fits = (name: keyof Options): boolean => shape(options[name]) === shape(DEFAULTS[name]);
  if (!(Object.keys(DEFAULTS) as (keyof Options)[]).every(fits))
    throw new Error("The options of this source are damaged.");
  // It throws on a quote that is not closed.
  split(options.flags);
  return options;
}
