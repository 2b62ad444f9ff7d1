// The card in the middle of the page, for all that the window cannot say itself.

import { canvas, card } from "./elements";

interface Contents {
  /** The share that is done, or null if that is not known. */
  progress?: number | null;
  /** What each button does, by its label. */
  choices?: Record<string, () => void>;
}

export function showCard(text: string, { progress, choices = {} }: Contents = {}): void {
  card.frame.hidden = false;
  card.text.textContent = text;
  showProgress(progress);
  const buttons = Object.entries(choices).map(([label, action]) => {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.addEventListener("click", () => {
      hideCard();
      canvas().focus();
      action();
    });
    return button;
  });
  card.choices.replaceChildren(...buttons);
}

export function showProgress(share: number | null | undefined): void {
  card.progress.hidden = share === undefined;
  if (typeof share === "number") card.progress.value = share;
  else card.progress.removeAttribute("value");
}

export function hideCard(): void {
  card.frame.hidden = true;
}

/**
 * Does something that a browser allows only right after a click or a key. The window's answer to that may have come too late, and
 * then the user is asked for another click.
 */
export async function withGesture(label: string, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch {
    const retry = async (): Promise<void> => {
      try {
        await action();
      } catch (cause) {
        showCard(`The browser has refused. ${cause}`, { choices: { Close() {} } });
      }
    };
    showCard("The browser wants one more click for this.", { choices: { [label]: retry, Cancel() {} } });
  }
}
