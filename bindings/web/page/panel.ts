// The controls for a scene's keys: the rules in view, and the rest in folds.
import { type Control, makeControl } from "./control.js";
import { find, make } from "./dom.js";
import type { Flock } from "./flock.js";
import type { Key } from "./keys.js";
import type { Source } from "./link.js";
import { attempt, forgive } from "./notice.js";

const RULES = ["separation.weight", "alignment.weight", "cohesion.weight"];

/** The three rules or, for a research model that has none, the keys that replace them. */
function leadingKeys(species: Key[]): Key[] {
  const acting = species.filter((key) => key.applies);
  const rules = RULES.flatMap((within) => acting.filter((key) => key.within === within));
  return rules.length > 0 ? rules : acting.filter((key) => /^(noise|zones)\./.test(key.within));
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
};

/** The item of a key, or within a species its state or trigger. */
function tableOf(key: Key): string {
  return key.path.slice(0, -key.within.length - 1);
}

function isLook(key: Key): boolean {
  return /^(look|camera)\./.test(key.within);
}

export class Panel {
  #controls: [path: string, control: Control][] = [];
  #layout = "";
  #source: Source | undefined;
  #featured: string[] = [];
  readonly #open = new Set<string>();
  readonly #picker = find("select", "species");

  constructor(private readonly flock: Flock) {
    this.#picker.onchange = () => flock.show.chooseSpecies(this.#picker.selectedIndex);
  }

  /** Puts these keys' controls in view, in place of the rules'. An empty list undoes that. */
  feature(paths: string[]): void {
    this.#featured = paths;
    this.update();
  }

  update(): void {
    const { keys } = this.flock;
    const names = [...new Set(keys.filter((k) => k.section === "species").map((k) => k.item))];
    const chosen = names[this.flock.show.status().species];
    const species = keys.filter((key) => tableOf(key) === `species.${chosen}`);
    const nested = keys.filter((key) => tableOf(key).startsWith(`species.${chosen}.`));
    const featured = this.#featured.flatMap((path) => keys.filter((key) => key.path === path));
    const leading = featured.length > 0 ? featured : leadingKeys(species);

    const layout = [...leading, ...keys].map((key) => key.path).join("\n");
    if (layout !== this.#layout || this.flock.source !== this.#source) {
      this.#layout = layout;
      this.#source = this.flock.source;
      this.#picker.replaceChildren(
        ...names.map((name) => new Option(name, name, false, name === chosen)),
      );
      find("div", "species-row").hidden = names.length < 2;
      this.#build(keys, species, nested, leading);
    }
    const byPath = new Map(keys.map((key) => [key.path, key]));
    for (const [path, control] of this.#controls) {
      const key = byPath.get(path);
      if (key) control.update(key);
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
    const remove = make("button", { onclick: () => this.#set(path, null) }, "Remove");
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
    const control = makeControl(key, (value) => this.#set(key.path, value), explained);
    this.#controls.push([key.path, control]);
    return control.element;
  }

  #set(...change: Parameters<Flock["set"]>): void {
    if (attempt(() => this.flock.set(...change))) forgive();
    this.update();
  }
}
