// Serves dist/ for the whole run: on a free port, and under a sub-path, as a static host might.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import sirv, { type Options } from "sirv";
import { repositoryDir } from "./clang.ts";

const subPath = "/tools/cxxray";

export interface Site {
  url: string;
  /** The path of each request so far. */
  requests: string[];
  stop: () => void;
}

export async function serveSite(options: Options = {}): Promise<Site> {
  const [files, requests] = [sirv(path.join(repositoryDir, "dist"), options), Array<string>()];
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${subPath}/`)) {
      request.url = request.url.slice(subPath.length);
      requests.push(request.url);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = (): void => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${subPath}/`, requests, stop };
}

export default async function serveForAllTests(): Promise<() => void> {
  const site = await serveSite();
  process.env.SITE_URL = site.url;
  return site.stop;
}
