// What the page and its worker say to each other. The types that reach Rust are also in src/bin/pulsefield/window/browser/.

export type Point = [number, number];

export interface Size {
  pixels: Point;
  /** Pixels per point. */
  density: number;
}

/** What the page remembers through a reload. */
export interface Session {
  copy: string | null;
  view: string | null;
  step: string | null;
}

export interface Options {
  site: string;
  query: [string, string][];
  input: string | null;
  view: string | null;
  session: Session | null;
  size: Size;
  isPlayer: boolean;
  isEmbedded: boolean;
  prefersStillness: boolean;
  userAgent: string;
}

export interface Shown {
  title: string;
  cursor: string;
  isTyping: boolean;
  busy: string | null;
  notices: string[];
  isPlayer: boolean;
  session: Session;
}

/** A message of each kind that `Values` names, with the value that it gives for that kind. */
type Tagged<Values> = { [Kind in keyof Values]: { kind: Kind; value: Values[Kind] } }[keyof Values];

/** Sends such a message. */
export type Send<Values> = <Kind extends keyof Values>(kind: Kind, value: Values[Kind]) => void;

/** What the window is told of. */
export interface Events {
  resize: Size;
  focus: boolean;
  modifiers: { alt: boolean; ctrl: boolean; shift: boolean; cmd: boolean };
  key: { key: string; code: string; pressed: boolean; repeat: boolean; text: string | null };
  text: string;
  paste: string;
  pointer: Point | null;
  button: { at: Point; button: number; pressed: boolean };
  wheel: Point;
  zoom: number;
  touch: { id: number; phase: "start" | "move" | "end"; at: Point };
  dragging: boolean;
  dropped: string;
  chosen: string;
  permalink: string;
}

/** The worker's script takes these itself, and passes the events on. */
export interface WorkerValues extends Events {
  start: { canvas: OffscreenCanvas; module: Blob; options: Options };
  files: Map<string, File>;
  clipboard: string | null;
}

export interface PageValues {
  ready: null;
  show: Shown;
  copy: string;
  browse: null;
  fullscreen: null;
  openWorkbench: null;
  fail: string;
  /** The worker is not stuck in a long piece of work. */
  alive: null;
  reading: { name: string; share: number };
  readClipboard: null;
  download: { name: string; contents: Blob };
  savePage: { name: string; view: string; snapshot: Blob };
}

export type ToWorker = Tagged<WorkerValues>;
export type ToPage = Tagged<PageValues>;
