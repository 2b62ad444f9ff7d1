// What src/platform/browser/ imports.

import { files } from "./files";
import { blobOf, post } from "./post";
import { VideoWriter } from "./video";

let adapterName = "WebGPU";

export async function findAdapterName(): Promise<void> {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))?.info;
  adapterName = info?.description || [info?.vendor, info?.architecture].filter(Boolean).join(" ") || adapterName;
}

// A timer would wait some milliseconds, and far longer in a hidden page. A message does not wait.
const waitingForTask: (() => void)[] = [];
const tasks = new MessageChannel();
tasks.port1.onmessage = () => waitingForTask.shift()?.();

export const platform = {
  files,
  startVideo: VideoWriter.start,
  adapterName: (): string => adapterName,
  browserName: (): string => navigator.userAgent,
  callAfter: (milliseconds: number, callback: () => void): void => void setTimeout(callback, Math.ceil(milliseconds)),
  nextTask: (): Promise<void> =>
    new Promise((resolve) => {
      waitingForTask.push(resolve);
      tasks.port2.postMessage(null);
    }),
  download: (name: string, bytes: Uint8Array<ArrayBuffer>): void => post("download", { name, contents: blobOf(bytes) }),
};
