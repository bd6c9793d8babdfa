// Messages over the picture.
import { find, make, onClick } from "./dom.js";

export interface Offer {
  label: string;
  act(): void;
}

const box = find("div", "notice");
let timer = 0;

export function dismiss(): void {
  box.replaceChildren();
}

/** Shows a message until it is closed, or until the next one. */
export function say(text: string, offer?: Offer): void {
  clearTimeout(timer);
  const close = make("button", { className: "close", ariaLabel: "Close", onclick: dismiss }, "×");
  box.className = "";
  box.replaceChildren(make("p", {}, text), close);
  if (!offer) return;
  const onclick = (): void => void attempt(() => (dismiss(), offer.act()));
  close.before(make("button", { className: "offer", onclick }, offer.label));
}

/** Shows a message for a moment. */
export function mention(text: string): void {
  say(text);
  timer = window.setTimeout(dismiss, 4000);
}

export function complain(error: unknown, lead = ""): void {
  say(lead + (error instanceof Error ? error.message : String(error)));
  box.className = "error";
}

/** Shows why the action failed, if it did. Returns whether it succeeded. */
export function attempt(act: () => void, lead = ""): boolean {
  try {
    act();
    return true;
  } catch (error) {
    complain(error, lead);
    return false;
  }
}

/** Takes away a complaint that a later success has settled. */
export function forgive(): void {
  if (box.className === "error") dismiss();
}

export function onPress(id: string, act: () => void): void {
  onClick(id, () => attempt(act));
}
