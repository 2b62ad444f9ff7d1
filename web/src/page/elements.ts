// The page's elements, which page.html has.

function find<Found extends Element>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** The page as it was served, before any script changed it. */
export const original = document.documentElement.cloneNode(true) as HTMLElement;

/** A restart replaces it, since a canvas can be handed to only one worker. */
export const canvas = (): HTMLCanvasElement => find("canvas");
export const typing = find<HTMLInputElement>("#typing");
export const chooser = find<HTMLInputElement>("#chooser");
export const notices = find<HTMLElement>("#notices");
export const card = {
  frame: find<HTMLElement>("#card"),
  text: find<HTMLElement>("#card p"),
  progress: find<HTMLProgressElement>("#card progress"),
  choices: find<HTMLElement>("#choices"),
};
