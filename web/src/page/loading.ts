// What the window needs before it can start: a browser that can run it, and the module.

import { showProgress } from "./card";
import { saved } from "./saved";

// build.js supplies these.
declare const MODULE_NAME: string;
declare const MODULE_BYTES: number;

/** What this browser lacks, in words, if it lacks anything. */
export async function findLack(): Promise<string | null> {
  if (!("WebAssembly" in globalThis && "Suspending" in WebAssembly)) {
    return "This browser lacks JavaScript Promise Integration for WebAssembly. Chrome 137, Firefox 153 and Safari 27 have it.";
  }
  if ((await navigator.gpu?.requestAdapter()) || new OffscreenCanvas(1, 1).getContext("webgl2")) return null;
  return "This browser offers neither WebGPU nor WebGL2, and pulsefield needs one of them to draw. Turn on graphics acceleration in its settings, or try another browser.";
}

/** The module, still gzipped. */
export async function fetchModule(): Promise<Blob> {
  const response = await fetch(saved?.module ?? MODULE_NAME);
  if (!response.ok || !response.body) throw new Error(`the site answered ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, out) {
      bytes += part.length;
      showProgress(bytes / MODULE_BYTES);
      out.enqueue(part);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}
