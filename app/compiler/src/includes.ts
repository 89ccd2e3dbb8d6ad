// What the `#include` lines of a project tell: its include folders, and which headers lead to all others.
// Nothing here runs a preprocessor, so it only makes a first choice, which clang then checks.
import { folderOf, joined, nameOf, textOf, type Bytes, type Files } from "./files.ts";

const DIRECTIVE = /^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\r\n]+)/gm;
/** A project's file of such a name must not hide the system's. */
const STANDARD_NAME =
  /^(\w+|(sys|arpa|netinet)\/.*|(assert|complex|ctype|dirent|endian|errno|fcntl|features|float|inttypes|limits|locale|malloc|math|memory|pthread|sched|semaphore|setjmp|signal|std\w+|strings?|threads|time|unistd|wchar)\.h)$/;

interface Include {
  name: string;
  isQuoted: boolean;
}

const scanned = new WeakMap<Bytes, Include[]>();

function includesIn(bytes: Bytes | undefined): Include[] {
  if (!bytes) return [];
  const found =
    scanned.get(bytes) ??
    Array.from(textOf(bytes).matchAll(DIRECTIVE), ([, bracket, name = ""]) => ({
      name: name.replaceAll("\\", "/"),
      isQuoted: bracket === '"',
    }));
  scanned.set(bytes, found);
  return found;
}

export class IncludeGraph {
  private readonly files: Files;
  private readonly folders: string[];
  private readonly byLowerCase: Map<string, string>;
  private readonly edges = new Map<string, string[]>();

  constructor(files: Files, folders: string[]) {
    [this.files, this.folders] = [files, folders];
    this.byLowerCase = new Map(Array.from(files.keys(), (path) => [path.toLowerCase(), path]));
  }

  private resolve(includer: string, { name, isQuoted }: Include): string | undefined {
    return [...(isQuoted ? [folderOf(includer)] : []), ...this.folders]
      .map((folder) => joined(folder, name))
      .map((path) => (this.files.has(path) ? path : this.byLowerCase.get(path.toLowerCase())))
      .find((path) => path !== undefined);
  }

  includedBy(path: string): string[] {
    const resolve = (include: Include): string | never[] => this.resolve(path, include) ?? [];
    const included = this.edges.get(path) ?? includesIn(this.files.get(path)).flatMap(resolve);
    this.edges.set(path, included);
    return included;
  }

  /** The names that these files include and that no folder has, apart from the system's. */
  unresolvedIn(paths: string[]): Set<string> {
    const unresolved = (path: string): Include[] =>
      includesIn(this.files.get(path)).filter((it) => !this.resolve(path, it));
    const names = paths.flatMap(unresolved).map(({ name }) => name);
    return new Set(names.filter((name) => !STANDARD_NAME.test(name)));
  }

  /** The further folders that resolve the includes of these files, the most useful first. */
  lackedFolders(paths: string[]): string[] {
    const byName = grouped(this.files.keys(), (path) => nameOf(path).toLowerCase());
    const foldersWith = (name: string): string[] =>
      (byName.get(nameOf(name).toLowerCase()) ?? [])
        .filter((path) => `/${path}`.toLowerCase().endsWith(`/${name.toLowerCase()}`))
        .map((path) => path.slice(0, -name.length - 1) || ".");
    let choices = Array.from(this.unresolvedIn(paths), foldersWith).filter((it) => it.length > 0);
    const chosen: string[] = [];
    while (choices.length > 0) {
      const [best] = Array.from(grouped(choices.flat(), String)).reduce((left, right) =>
        (right[1].length - left[1].length || left[0].length - right[0].length) > 0 ? right : left,
      );
      chosen.push(best);
      choices = choices.filter((folders) => !folders.includes(best));
    }
    return chosen;
  }

  /** Those of `paths` that lead to all the others. The widest come first, since the rest may lean on them. */
  outermost(paths: string[]): string[] {
    const included = new Set(paths.flatMap((path) => this.includedBy(path)));
    const roots = paths.filter((path) => !included.has(path));
    const reached = closure(roots, (path) => this.includedBy(path));
    // Headers that include each other have no root.
    for (const path of paths) {
      if (reached.has(path)) continue;
      roots.push(path);
      for (const next of closure([path], (it) => this.includedBy(it))) reached.add(next);
    }
    const reach = new Map(roots.map((root) => [root, closure([root], (it) => this.includedBy(it)).size]));
    return roots.sort((left, right) => (reach.get(right) ?? 0) - (reach.get(left) ?? 0));
  }

  /** A file, and those of `paths` that lead to it. */
  leadingTo(file: string, paths: string[]): Set<string> {
    const edges = paths.flatMap((path) => this.includedBy(path).map((next) => ({ path, next })));
    const includers = grouped(edges, ({ next }) => next);
    return closure([file], (path) => includers.get(path)?.map((edge) => edge.path) ?? []);
  }
}

function closure(starts: string[], next: (path: string) => string[]): Set<string> {
  const reached = new Set(starts);
  for (const path of reached) for (const other of next(path)) reached.add(other);
  return reached;
}

function grouped<T>(items: Iterable<T>, key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item)) ?? [];
    groups.set(key(item), group);
    group.push(item);
  }
  return groups;
}
