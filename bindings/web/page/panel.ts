// The controls for a scene's keys: the rules in view, and the rest in folds.
import type { Value } from "../src/types.js";
import { type Control, makeControl } from "./control.js";
import { find, make } from "./dom.js";
import type { Flock } from "./flock.js";
import { attempt, complain, withdraw } from "./notice.js";
import { type Key, messageOf, type Source } from "./protocol.js";
import { aboutValue } from "./words.js";

const RULES = ["separation.weight", "alignment.weight", "cohesion.weight"];

/** The three rules or, for a research model that has none, the keys that replace them. */
function leadingKeys(species: Key[]): Key[] {
  const acting = species.filter((key) => key.applies);
  const rules = RULES.flatMap((within) => acting.filter((key) => key.within === within));
  return rules.length > 0
    ? rules
    : acting.filter((key) => /^(noise|zones)\./.test(key.within) && key.main);
}

const KINDS: Record<string, string> = {
  states: "State",
  triggers: "Trigger",
  pairs: "Pair rule",
  goals: "Goal",
  obstacles: "Obstacle",
  perches: "Perch",
  emitters: "Emitter",
  sinks: "Sink",
  observers: "Observer",
  formations: "Formation",
  cues: "Cue",
};

/** The item of a key, or within a species its state or trigger. */
function tableOf(key: Key): string {
  return key.path.slice(0, -key.within.length - 1);
}

function isLook(key: Key): boolean {
  return /^(look|camera)\./.test(key.within);
}

/** Takes the focus to the fold at the same place, once the folds have been made anew. */
function keepFocus(folds: HTMLElement, rebuild: () => void): void {
  const place = [...folds.children].findIndex((fold) => fold.contains(document.activeElement));
  rebuild();
  const summaries = folds.querySelectorAll("summary");
  if (place >= 0) summaries[Math.min(place, summaries.length - 1)].focus();
}

export class Panel {
  #controls: [path: string, control: Control][] = [];
  #layout = "";
  #source: Source | undefined;
  readonly #open = new Set<string>();
  readonly #picker = find("select", "species");

  constructor(private readonly flock: Flock) {
    this.#picker.onchange = () =>
      attempt(flock.remote.call("chooseSpecies", this.#picker.selectedIndex));
  }

  /** Puts these keys' controls in view, in place of the rules'. An empty list undoes that. */
  feature(paths: string[]): void {
    this.flock.view.featured = paths;
    this.update();
  }

  update(): void {
    if (!this.flock.asked) return;
    const { keys, species: names, chosen, unlistedItems } = this.flock.asked;
    const species = keys.filter((key) => tableOf(key) === `species.${chosen}`);
    const nested = keys.filter((key) => tableOf(key).startsWith(`species.${chosen}.`));
    const featured = this.flock.view.featured.flatMap((path) =>
      keys.filter((key) => key.path === path),
    );
    const leading = featured.length > 0 ? featured : leadingKeys(species);

    const layout = [chosen, ...[...leading, ...keys].map((key) => key.path)].join("\n");
    if (layout !== this.#layout || this.flock.source !== this.#source) {
      this.#layout = layout;
      this.#source = this.flock.source;
      this.#picker.replaceChildren(
        ...names.map((name) => new Option(name, name, false, name === chosen)),
      );
      find("div", "species-row").hidden = names.length < 2;
      const folds = find("div", "folds");
      keepFocus(folds, () => this.#build(keys, species, nested, leading));
      if (unlistedItems > 0)
        folds.append(make("p", {}, `${unlistedItems} more items are not listed.`));
    }
    const byPath = new Map(keys.map((key) => [key.path, key]));
    for (const [path, control] of this.#controls) {
      const key = byPath.get(path);
      // The answer is then about an earlier moment of a drag, or of a key that is held down.
      if (key && !this.flock.remote.isSetting(path)) control.update(key);
    }
  }

  #build(keys: Key[], species: Key[], nested: Key[], leading: Key[]): void {
    this.#controls = [];
    find("div", "rules").replaceChildren(...leading.map((key) => this.#control(key, true)));

    const rest = species.filter((key) => !leading.includes(key));
    const world = keys.filter((key) => key.section === "world");
    const items = new Map<string, Key[]>();
    for (const key of [...nested, ...keys.filter(({ section }) => section in KINDS)]) {
      const path = tableOf(key);
      items.set(path, [...(items.get(path) ?? []), key]);
    }
    find("div", "folds").replaceChildren(
      this.#fold(
        "Count, vision and speed",
        rest.filter((key) => key.main),
      ),
      this.#fold(
        "More behavior",
        rest.filter((key) => !key.main && !isLook(key)),
      ),
      this.#fold(
        "World",
        world.filter((key) => !isLook(key)),
      ),
      this.#fold(
        "Look",
        [...rest, ...world].filter((key) => !key.main && isLook(key)),
      ),
      ...[...items].map(([path, own]) => this.#itemFold(path, own)),
    );
  }

  #itemFold(path: string, keys: Key[]): HTMLElement {
    const [kind, name] = path.split(".").slice(-2);
    const title = `${KINDS[kind]} ${name}`;
    const remove = make("button", { onclick: () => void this.#set(path, () => null) }, "Remove");
    return this.#fold(title, keys, remove);
  }

  /** A fold makes its controls when it is first opened, since a scene may have hundreds. */
  #fold(title: string, keys: Key[], ...after: HTMLElement[]): HTMLElement {
    const fold = make("details", { open: this.#open.has(title) }, make("summary", {}, title));
    const fill = (): void => {
      if (fold.open && fold.childElementCount === 1)
        fold.append(...keys.map((key) => this.#control(key, false)), ...after);
    };
    fold.ontoggle = () => {
      this.#open[fold.open ? "add" : "delete"](title);
      fill();
      this.update();
    };
    fill();
    return fold;
  }

  #control(key: Key, explained: boolean): HTMLElement {
    const control = makeControl(
      key,
      (read, isTyped) => void this.#set(key.path, read, isTyped),
      explained,
    );
    control.update(key);
    this.#controls.push([key.path, control]);
    return control.element;
  }

  async #set(path: string, read: () => Value | null, isTyped = false): Promise<void> {
    try {
      if (isTyped) this.flock.beginGesture();
      const done = this.flock.set(path, read());
      if (isTyped) this.flock.beginGesture();
      await done;
      withdraw("value");
    } catch (error) {
      complain("value", aboutValue(messageOf(error), this.flock.asked?.keys ?? []));
    }
    if (this.flock.remote.isSetting(path)) return;
    // The field then shows what holds, however that was typed.
    const key = this.flock.asked?.keys.find((each) => each.path === path);
    for (const [own, control] of this.#controls) if (key && own === path) control.update(key, true);
  }
}
