// Messages over the picture. Each topic has at most one, so none pushes another away.
import { find, make, onClick } from "./dom.js";
import { messageOf } from "./protocol.js";

export interface Offer {
  label: string;
  act(): void;
}

interface Notice {
  text: string;
  element: HTMLElement;
}

const MOMENT = 4000; // milliseconds

const box = find("div", "notice");
/** One that the user has closed is still here, so that the same words don't come back. */
const notices = new Map<string, Notice>();

export function withdraw(topic: string): void {
  notices.get(topic)?.element.remove();
  notices.delete(topic);
}

function show(topic: string, text: string, offer?: Offer): HTMLElement {
  withdraw(topic);
  const element = make("div", {}, make("p", {}, text));
  if (offer)
    element.append(make("button", { className: "offer", onclick: offer.act }, offer.label));
  const onclick = (): void => element.remove();
  element.append(make("button", { className: "close", ariaLabel: "Close", onclick }, "×"));
  notices.set(topic, { text, element });
  box.append(element);
  return element;
}

/** Says what is so now. Call it again, with no text, when that is over. */
export function state(topic: string, text: string | false | undefined, offer?: Offer): void {
  if (!text) withdraw(topic);
  else if (text !== notices.get(topic)?.text) show(topic, text, offer);
}

/** Shows a message for a moment. */
export function mention(text: string): void {
  const element = show("mention", text);
  setTimeout(() => element.remove(), MOMENT);
}

/** It stays until it is closed. */
export function complain(topic: string, text: string): void {
  show(topic, text).className = "error";
}

/** Shows why some work failed, if it does. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => complain("fault", `That didn't work: ${messageOf(error)}`));
}

export function onPress(id: string, act: () => Promise<unknown>): void {
  onClick(id, () => attempt(act()));
}
