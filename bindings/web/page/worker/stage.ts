// The flock on show, and how its document and history differ from their source.
import type { NativeScene } from "../../src/native.js";
import type { Value } from "../../src/types.js";
import type { Asked, History, Link, Prelude, Timing, Tuning } from "../protocol.js";
import { keysOf } from "./keys.js";
import { changed, Origin } from "./origin.js";
import { borrow, type PageEngine, type Show } from "./show.js";

/** What a step may take to be timed, in seconds. */
const TIMED_BUDGET = 0.2;

/** The goals, obstacles and the like whose keys are sent to the page. */
const MOST_ITEMS = 100;

export class Stage {
  readonly show: Show;
  #origin: Origin | undefined;
  /** Those of the history's versions, by their ids. */
  #tunings = new Map<number, Tuning>();

  constructor(private readonly engine: PageEngine) {
    this.show = engine.Show.make();
  }

  async open(link: Link, prelude?: Prelude, history?: History): Promise<string[]> {
    const { show } = this;
    const origin = await Origin.of(this.engine, link.source);
    try {
      const warnings = borrow(origin.tuned(link), (asked) => {
        borrow(changed(asked, prelude?.changes ?? []), (first) => show.open(first));
        if (prelude) {
          show.pass(prelude.seconds);
          show.setScene(asked);
        }
        return asked.warnings();
      });
      this.#origin?.scene.delete();
      this.#origin = origin;
      const [undoable, redoable] = [history?.undoable ?? [], history?.redoable ?? []].map(
        (tunings) => tunings.map((tuning) => origin.tuned(tuning)),
      );
      show.setHistory(undoable, redoable);
      for (const scene of [...undoable, ...redoable]) scene.delete();
      return warnings;
    } finally {
      if (this.#origin !== origin) origin.scene.delete();
    }
  }

  set(path: string, value: Value | null): void {
    this.edit(() => (value === null ? this.show.erase(path) : this.show.set(path, value)));
  }

  /** A new seed shows only in a new start. */
  edit(change: () => void): void {
    const seed = (): string =>
      borrow(this.show.scene(), (scene) => String(scene.get("world.seed")));
    const before = seed();
    change();
    if (seed() !== before) this.show.restart();
  }

  timeWith(index: string): Timing {
    const { Show } = this.engine;
    const scene = borrow(this.show.runningScene(), (now) => changed(now, [["world.index", index]]));
    return borrow(scene, () => {
      const timed = Show.affordableCount(scene, TIMED_BUDGET);
      const more = Math.max(Show.totalCount(scene), 1) / Math.max(timed, 1);
      return {
        milliseconds: 1000 * Show.stepSeconds(scene, timed) * more ** 2,
        estimated: more > 1,
      };
    });
  }

  /** None until a scene is open. `featured` keys are listed whichever species is chosen. */
  describe(featured: string[]): Asked | undefined {
    const origin = this.#origin;
    if (!origin) return undefined;
    const { Scene, Show } = this.engine;
    const loadOf = (scene: NativeScene): Asked["running"] => ({
      count: Show.totalCount(scene),
      stepRate: 1 / Number(scene.get("world.dt")),
    });
    return borrow(this.show.scene(), (asked) => {
      const all = keysOf(Scene, asked);
      const species = asked.names("species");
      const chosen = species[this.show.status().species];
      const placed = all.filter(({ section }) => section !== "world" && section !== "species");
      const items = [...new Set(placed.map(({ section, item }) => `${section}.${item}`))];
      const listed = new Set(["world.", `species.${chosen}`, ...items.slice(0, MOST_ITEMS)]);
      return {
        tuning: origin.tuningOf(all),
        history: this.#history(origin),
        toml: asked.toToml(),
        species,
        chosen,
        keys: all
          .filter((key) => listed.has(`${key.section}.${key.item}`) || featured.includes(key.path))
          .map((key) => ({
            ...key,
            value: key.main ? Show.shownValue(asked, key.path) : key.value,
            original: origin.keys.get(key.path)?.value,
          })),
        unlistedItems: Math.max(items.length - MOST_ITEMS, 0),
        whole: loadOf(asked),
        running: borrow(this.show.runningScene(), loadOf),
      };
    });
  }

  #history(origin: Origin): History {
    const known = this.#tunings;
    this.#tunings = new Map();
    const [undoable, redoable] = [false, true].map((ahead) =>
      this.show.versions(ahead).map((id, place) => {
        const tuning =
          known.get(id) ??
          borrow(this.show.versionAt(ahead, place), (scene) =>
            origin.tuningOf(keysOf(this.engine.Scene, scene)),
          );
        this.#tunings.set(id, tuning);
        return tuning;
      }),
    );
    return { undoable, redoable };
  }
}
