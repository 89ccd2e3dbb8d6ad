// The page's end of the line to the worker that runs clang: one job at a time, each within the limit of time.
import type { Unit } from "./code.ts";
import { download, type Progress } from "./download.ts";
import type { Files } from "./files.ts";
import { MAX_SECONDS } from "./limits.ts";
import { messageOf, stopped, type Job, type Outcome, type Tools } from "./messages.ts";

export interface Request {
  unit: Unit;
  keepsDump: boolean;
  signal: AbortSignal;
  progress: Progress;
}

interface Connection {
  worker: Worker;
  port: MessagePort;
  /** Those that it has been sent. */
  files?: Files;
}

let tools: [Tools, string] | undefined;
let connection: Connection | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** It gives nothing if it was aborted. */
export function compile(request: Request): Promise<Outcome | undefined> {
  const turn = queue.then(() => runNow(request));
  queue = turn;
  return turn;
}

async function runNow({ unit, keepsDump, signal, progress }: Request): Promise<Outcome | undefined> {
  try {
    if (!tools) {
      const [fetched, script] = await download(progress, signal);
      // Only a worker that starts from a blob is bound by the page's security policy.
      tools = [fetched, URL.createObjectURL(script)];
    }
    signal.throwIfAborted();
  } catch (error) {
    const remedy = "Check the connection to this site, and try again.";
    return signal.aborted
      ? undefined
      : stopped(`Clang could not be fetched (${messageOf(error)}). ${remedy}`);
  }
  progress(0, 0);
  const own = (connection ??= connect(...tools));
  const job: Job = { ...unit, files: own.files === unit.files ? undefined : unit.files, keepsDump };
  own.files = unit.files;
  return new Promise((resolve) => {
    const end = (outcome: Outcome | undefined, isSpent: boolean): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      if (isSpent) {
        own.worker.terminate();
        own.port.close();
        connection = undefined;
      }
      resolve(outcome);
    };
    const abort = (): void => {
      end(undefined, true);
    };
    const timer = setTimeout(() => {
      end(stopped(`Clang was stopped at its limit of ${MAX_SECONDS} seconds.`), true);
    }, MAX_SECONDS * 1000);
    signal.addEventListener("abort", abort);
    own.worker.onerror = (event): void => {
      event.preventDefault();
      end(stopped(`Clang stopped: ${event.message}`), true);
    };
    own.port.onmessage = ({ data }: MessageEvent<{ outcome: Outcome; isSpent: boolean }>): void => {
      end(data.outcome, data.isSpent);
    };
    own.port.postMessage(job);
  });
}

function connect(given: Tools, script: string): Connection {
  const [worker, channel] = [new Worker(script), new MessageChannel()];
  worker.postMessage(given, [channel.port2]);
  return { worker, port: channel.port1 };
}
