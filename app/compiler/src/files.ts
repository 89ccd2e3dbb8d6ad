// Files in memory, and the form in which they are stored: a line of JSON with each path and length, then the bytes.

export type Bytes = Uint8Array<ArrayBuffer>;
/** Contents by path. */
export type Files = ReadonlyMap<string, Bytes>;

/** A file that the user gave, with its path from the dropped folder on. */
export interface Source {
  path: string;
  file: File;
}

export async function pack(files: Files): Promise<Bytes> {
  const index = JSON.stringify(Array.from(files, ([path, bytes]) => [path, bytes.length]));
  const plain = new Blob([`${index}\n`, ...files.values()]);
  return bytesOf(plain.stream().pipeThrough(new CompressionStream("gzip")));
}

export async function unpack(packed: Blob, maxBytes = Infinity): Promise<Files> {
  let total = 0;
  const limit = new TransformStream<Bytes, Bytes>({
    transform(chunk, controller): void {
      total += chunk.length;
      if (total > maxBytes) throw new Error("They are larger than any that cxxray stores.");
      controller.enqueue(chunk);
    },
  });
  const bytes = await bytesOf(gunzip(packed).pipeThrough(limit));
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const index = JSON.parse(textOf(bytes.subarray(0, end))) as [string, number][];
  return new Map(index.map(([path, length]) => [path, bytes.subarray(end, (end += length))]));
}

export function gunzip(packed: Blob): ReadableStream<Bytes> {
  return packed.stream().pipeThrough(new DecompressionStream("gzip"));
}

async function bytesOf(stream: ReadableStream<Bytes>): Promise<Bytes> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
export const isUtf8 = (bytes: Uint8Array): boolean => !textOf(bytes).includes("\ufffd");
export const encode = (text: string): Bytes => new TextEncoder().encode(text);

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const topOf = (path: string): string => path.split("/", 1).join();
export const liesIn = (path: string, place: string): boolean => `${path}/`.startsWith(`${place}/`);

/** The path that some steps lead to from the top, with forward slashes and no dots. */
export function joined(...steps: string[]): string {
  const parts: string[] = [];
  for (const part of steps.join("/").split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}
