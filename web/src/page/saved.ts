// A saved page: a copy of this one, with the module and a field inside.

import type { PageValues } from "../messages";
import { original } from "./elements";

/** The last two are `data:` addresses. */
export interface Saved {
  name: string;
  view: string;
  snapshot: string;
  module: string;
}

const ID = "saved";

/** What this page holds, if it is a saved one. */
export const saved: Saved | null = JSON.parse(document.getElementById(ID)?.textContent ?? "null");

function dataAddress(contents: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(contents);
  });
}

export async function makePage({ name, view, snapshot }: PageValues["savePage"], module: Blob): Promise<Blob> {
  const contents: Saved = { name, view, snapshot: await dataAddress(snapshot), module: await dataAddress(module) };
  // With no `<` in it, no name can end the element.
  const textContent = JSON.stringify(contents).replaceAll("<", "\\u003c");
  const page = original.cloneNode(true) as HTMLElement;
  page.dataset.role = "player";
  page.querySelector(`#${ID}`)?.remove();
  const data = Object.assign(document.createElement("script"), { type: "application/json", id: ID, textContent });
  page.querySelector("head")?.append(data);
  return new Blob(["<!doctype html>\n", page.outerHTML]);
}
