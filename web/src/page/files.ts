// Files that come into the page, and downloads that leave it.

import type { Send, WorkerValues } from "../messages";
import { chooser } from "./elements";

/** Such a file is opened only if no other comes with it. Otherwise it is there for the other to name. */
const RULE_FILE = /\.(rules?|table|tree|colors|icons)$/i;

/** All that the user has handed over, by name. A worker that is started again gets them again. */
export const usersFiles = new Map<string, File>();

export function listenForFiles(send: Send<WorkerValues>, isPlayer: () => boolean): void {
  const take = (kind: "dropped" | "chosen", list: FileList): void => {
    const files = [...list];
    if (files.length === 0 || isPlayer()) return;
    for (const file of files) usersFiles.set(file.name, file);
    send("files", usersFiles);
    // A project or a film's script names the other files, so it comes first.
    const rank = ({ name }: File): number => (/\.toml$/i.test(name) ? 0 : RULE_FILE.test(name) ? 2 : 1);
    send(kind, files.sort((one, other) => rank(one) - rank(other))[0].name);
  };
  chooser.addEventListener("change", () => {
    if (chooser.files) take("chosen", chooser.files);
    // Choosing the same file again is then a change too.
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("dragenter", () => send("dragging", !isPlayer()));
  addEventListener("dragleave", () => send("dragging", false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    send("dragging", false);
    const text = event.dataTransfer?.getData("text/plain");
    if (event.dataTransfer?.files.length) take("dropped", event.dataTransfer.files);
    else if (text) send("paste", text);
  });
  addEventListener("paste", (event) => {
    event.preventDefault();
    if (event.clipboardData?.files.length) take("dropped", event.clipboardData.files);
    else send("paste", event.clipboardData?.getData("text/plain") ?? "");
  });
}

/** Fetches the files that the address names, from the site's own folder. One that is not there is for the window to report. */
export async function fetchNamedFiles(query: URLSearchParams): Promise<void> {
  const folder = new URL(".", location.href).href;
  for (const name of ["input", "rule", "palette"].flatMap((key) => query.getAll(key))) {
    const address = URL.parse(name, folder)?.href;
    if (!/\.[a-z]{2,6}$/i.test(name) || !address?.startsWith(folder)) continue;
    const response = await fetch(address, { mode: "same-origin" }).catch(() => null);
    if (response?.ok) usersFiles.set(name.replace(/^\.\//, ""), new File([await response.blob()], name));
  }
}

export function download(name: string, contents: Blob): void {
  /** The browser reads the contents some time after the click. */
  const KEPT_MS = 60_000;
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
