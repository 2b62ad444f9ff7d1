// The worker, in which the whole window runs.

import init, { deliver, run } from "../../../target/bindings/pulsefield.js";
import type { ToWorker, WorkerValues } from "../messages";
import { addUsersFiles } from "./files";
import { findAdapterName, platform } from "./platform";
import { blobOf, post } from "./post";

const HEARTBEAT_MS = 250;

/** The events that come before the module can take them. */
let early: string[] | null = [];
let answerClipboard: (text: string | null) => void = () => {};

/** What src/bin/pulsefield/window/browser/page.rs imports. */
const page = {
  order: (json: string): void => postMessage(JSON.parse(json)),
  requestFrame: (): void => void requestAnimationFrame(() => deliver('{"kind":"frame"}')),
  readClipboard: (): Promise<string | null> =>
    new Promise((resolve) => {
      answerClipboard = resolve;
      post("readClipboard", null);
    }),
  savePage: (name: string, view: string, snapshot: Uint8Array<ArrayBuffer>): void =>
    post("savePage", { name, view, snapshot: blobOf(snapshot) }),
};
Object.assign(globalThis, { page, platform });

async function start({ canvas, module, options }: WorkerValues["start"]): Promise<void> {
  const unpacked = module.stream().pipeThrough(new DecompressionStream("gzip"));
  const response = new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
  await Promise.all([init({ module_or_path: response }), findAdapterName()]);
  const running = run(canvas, JSON.stringify(options));
  for (const event of early ?? []) deliver(event);
  early = null;
  await running;
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.kind === "start") void start(data.value);
  else if (data.kind === "files") addUsersFiles(data.value);
  else if (data.kind === "clipboard") answerClipboard(data.value);
  else if (early) early.push(JSON.stringify(data));
  else deliver(JSON.stringify(data));
});

// Running out of memory ends the module in this way.
addEventListener("unhandledrejection", ({ reason }) => post("fail", `pulsefield has crashed: ${reason}`));
setInterval(() => post("alive", null), HEARTBEAT_MS);
