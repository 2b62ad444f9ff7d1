// The mouse, pens and fingers.

import type { Point, Send, WorkerValues } from "../messages";
import { canvas, typing } from "./elements";
import { sendModifiers } from "./keyboard";

/** A finger presses only once it has moved this many points or is lifted. If a second comes first, they pinch and paint nothing. */
const SLOP = 8;
/** The most points that one event of a wheel scrolls. It is a notch on a desktop, where browsers report three times as much. */
const NOTCH = 40;

const pointOf = (event: MouseEvent): Point => [event.clientX, event.clientY];

export function listenToPointer(send: Send<WorkerValues>, isPlayer: () => boolean): void {
  const fingers = new Set<number>();
  /** The finger that stands for the mouse, until there is a second. */
  let first: { start: Point; isPressed: boolean } | null = null;

  const pressFirst = (): void => {
    if (!first || first.isPressed) return;
    send("button", { at: first.start, button: 0, pressed: true });
    first.isPressed = true;
  };
  const releaseFirst = (at: Point): void => {
    if (first?.isPressed) send("button", { at, button: 0, pressed: false });
    first = null;
  };

  const onFinger = (event: PointerEvent): void => {
    const [id, at] = [event.pointerId, pointOf(event)];
    if (event.type === "pointerdown") {
      releaseFirst(at);
      if (fingers.add(id).size === 1) {
        first = { start: at, isPressed: false };
        send("pointer", at);
      }
      send("touch", { id, phase: "start", at });
    } else if (event.type === "pointermove" && fingers.has(id)) {
      if (first && Math.hypot(at[0] - first.start[0], at[1] - first.start[1]) > SLOP) pressFirst();
      if (first?.isPressed) send("pointer", at);
      send("touch", { id, phase: "move", at });
    } else if (fingers.delete(id)) {
      if (event.type === "pointerup") pressFirst();
      releaseFirst(at);
      send("touch", { id, phase: "end", at });
      if (fingers.size === 0) send("pointer", null);
    }
  };

  const onMouse = (event: PointerEvent): void => {
    sendModifiers(send, event);
    // The browser merges moves that come within a frame, and a quick stroke needs them all.
    const merged = event.buttons ? (event.getCoalescedEvents?.() ?? []) : [];
    for (const move of merged.length ? merged : [event]) send("pointer", pointOf(move));
    // A second button's press or release comes as a move. `buttons` has the middle and the right one the other way round.
    if (event.button < 0 && event.type !== "pointercancel") return;
    const button = Math.max(event.button, 0);
    send("button", { at: pointOf(event), button, pressed: (event.buttons & [1, 4, 2][button]) > 0 });
  };

  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => {
      if (event.target !== canvas()) return;
      if (type === "pointerdown") {
        canvas().setPointerCapture(event.pointerId);
        if (document.activeElement !== typing) canvas().focus({ preventScroll: true });
      }
      (event.pointerType === "touch" ? onFinger : onMouse)(event);
    });
  }
  addEventListener("pointerout", (event) => event.pointerType === "touch" || send("pointer", null));
  // A click would take the focus from the unseen input, and the right button pans.
  for (const type of ["mousedown", "contextmenu"]) {
    addEventListener(type, (event) => event.target === canvas() && event.preventDefault());
  }

  const onWheel = (event: WheelEvent): void => {
    // Until a player is clicked, the wheel scrolls the page around it.
    if (event.target !== canvas() || (isPlayer() && !document.hasFocus())) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : NOTCH;
    const points = (delta: number): number => Math.max(-NOTCH, Math.min(-delta * unit, NOTCH));
    // A pinch on a touchpad comes as the wheel with Ctrl.
    if (event.ctrlKey) send("zoom", Math.exp(points(event.deltaY) / 100));
    else send("wheel", [points(event.deltaX), points(event.deltaY)]);
  };
  addEventListener("wheel", onWheel, { passive: false });
}
