// Dumps of real libraries: Bullet, and the packed structs of Linux's USB and network headers.
import { copyFileSync, mkdirSync } from "node:fs";
import path from "node:path";
import { dumpSource } from "./clang.ts";

export const bulletDir = "/usr/include/bullet";

export function dumpBullet(dir: string): string {
  return dumpSource(dir, "bullet", "#include <btBulletDynamicsCommon.h>\n", ["-I", bulletDir]);
}

/** Its headers are copied to `dir/usb`, as a project has them. */
export function dumpWire(dir: string): string {
  mkdirSync(path.join(dir, "usb"));
  const headers = ["usb/ch9.h", "usb/cdc.h", "usb/video.h", "ip.h", "tcp.h"];
  const copy = (header: string): string => `usb/${path.basename(header)}`;
  for (const header of headers) copyFileSync(`/usr/include/linux/${header}`, path.join(dir, copy(header)));
  const source = headers.map((header) => `#include "${copy(header)}"\n`).join("");
  return dumpSource(dir, "wire", source, ["-x", "c", "-std=gnu11"]);
}
