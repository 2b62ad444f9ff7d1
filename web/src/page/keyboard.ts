// Keys and typed text.

import type { Send, WorkerValues } from "../messages";
import { canvas, typing } from "./elements";

/** Reloading, the address bar, tabs and windows, zooming the page, and pasting, which comes back as an event of its own. */
const BROWSERS_OWN = { plain: ["F5", "F12"], withCommand: [..."lnqrtwv+-=0123456789", "tab"] };

let lastModifiers = "";

/** It sends them only if they have changed. */
export function sendModifiers(send: Send<WorkerValues>, event: KeyboardEvent | MouseEvent): void {
  const modifiers = { alt: event.altKey, ctrl: event.ctrlKey, shift: event.shiftKey, cmd: event.metaKey };
  if (JSON.stringify(modifiers) !== lastModifiers) send("modifiers", modifiers);
  lastModifiers = JSON.stringify(modifiers);
}

export function listenToKeyboard(send: Send<WorkerValues>, isPlayer: () => boolean): void {
  const onKey = (event: KeyboardEvent): void => {
    const { key, code, repeat, target } = event;
    if ((target !== canvas() && target !== typing) || event.isComposing) return;
    // AltGr is reported as Ctrl together with Alt.
    const hasCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const isBrowsers = hasCommand
      ? isPlayer() || BROWSERS_OWN.withCommand.includes(key.toLowerCase())
      : BROWSERS_OWN.plain.includes(key) || (key === "Tab" && isPlayer());
    sendModifiers(send, event);
    if (isBrowsers) return;
    const pressed = event.type === "keydown";
    send("key", { key, code, pressed, repeat, text: pressed && !hasCommand && [...key].length === 1 ? key : null });
    // A dead key or a phone's keyboard gives its text to the unseen input.
    if (!["Dead", "Process", "Unidentified"].includes(key)) event.preventDefault();
  };
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);

  const takeText = (): void => {
    if (typing.value) send("text", typing.value);
    typing.value = "";
  };
  typing.addEventListener("compositionend", takeText);
  typing.addEventListener("input", (event) => event.isComposing || takeText());
  addEventListener("focus", () => send("focus", true));
  addEventListener("blur", () => send("focus", false));
}

/** While the unseen input has the focus, a phone shows its keyboard. */
export function setTyping(isTyping: boolean): void {
  const [from, to] = isTyping ? [canvas(), typing] : [typing, canvas()];
  if (document.activeElement === from) to.focus({ preventScroll: true });
}
