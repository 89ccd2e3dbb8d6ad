// The file system that clang sees.
import { Directory, File, type Inode } from "@bjorn3/browser_wasi_shim";
import type { Bytes, Files } from "../files.ts";
import { withPlainComments } from "./comments.ts";

/** Headers from Windows and macOS name each other in any case. */
class Entries extends Map<string, Inode> {
  private readonly byLowerCase = new Map<string, Inode>();

  override set(name: string, entry: Inode): this {
    this.byLowerCase.set(name.toLowerCase(), entry);
    return super.set(name, entry);
  }

  override get(name: string): Inode | undefined {
    return super.get(name) ?? this.byLowerCase.get(name.toLowerCase());
  }
}

class WatchedFile extends File {
  private readonly onOpen: () => void;
  private isChecked = false;

  constructor(bytes: Bytes, onOpen: () => void) {
    super([], { readonly: true });
    [this.data, this.onOpen] = [bytes, onOpen];
  }

  override path_open(...given: Parameters<File["path_open"]>): ReturnType<File["path_open"]> {
    this.onOpen();
    if (!this.isChecked) [this.data, this.isChecked] = [withPlainComments(this.data as Bytes), true];
    return super.path_open(...given);
  }
}

/** The entries of the top folder. The path of each file that is opened goes into `opened`. */
export function treeOf(files: Files, opened: Set<string>): Map<string, Inode> {
  const top = new Entries();
  for (const [path, bytes] of files) {
    const steps = path.split("/");
    const name = steps.pop() ?? "";
    let entries: Map<string, Inode> = top;
    for (const step of steps) {
      const known = entries.has(step) ? entries.get(step) : undefined;
      const folder = known instanceof Directory ? known : new Directory(new Entries());
      entries.set(step, folder);
      entries = folder.contents;
    }
    entries.set(name, new WatchedFile(bytes, () => opened.add(path)));
  }
  return top;
}
