// Elements are made only here, and strings go into them only as text.

type Tags = HTMLElementTagNameMap;

export function make<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An element of index.html. */
export function find<Tag extends keyof Tags>(tag: Tag, id: string): Tags[Tag] {
  const element = document.querySelector<Tags[Tag]>(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return element;
}

export function onClick(id: string, act: () => void): void {
  find("button", id).addEventListener("click", act);
}

export function isTyping(): boolean {
  return document.activeElement?.matches('[type="text"]') ?? false;
}

/** The field then reports what has been typed into it. */
export function endTyping(): void {
  if (isTyping()) (document.activeElement as HTMLElement).blur();
}

export function withCommas(count: number): string {
  return count.toLocaleString("en-US");
}

/** Who asks for less motion gets a paused flock. */
export const STILL = matchMedia("(prefers-reduced-motion: reduce)");
