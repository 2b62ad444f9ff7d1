import type { PageValues, Send } from "../messages";

export const post: Send<PageValues> = (kind, value) => postMessage({ kind, value });

/** The bytes are copied, since they lie in the module's memory. */
export const blobOf = (bytes: Uint8Array<ArrayBuffer>): Blob => new Blob([bytes]);
