// The guided lesson. Each step sets all that it needs, so the steps work in any order.
import { find, make, STILL, withCommas } from "./dom.js";
import type { Flock } from "./flock.js";
import {
  ANGLE,
  INDEXES,
  keysFor,
  RADIUS,
  RULES,
  SCENE,
  type Step,
  STEPS,
  WEIGHTS,
} from "./lesson-steps.js";
import type { Link } from "./link.js";
import { dismiss, onPress } from "./notice.js";
import type { Panel } from "./panel.js";
import type { Status } from "./show.js";

export class Lesson {
  #place: number | undefined;
  /** The scene to go back to. */
  #before: Link | undefined;
  readonly #times = new Map<string, number>();
  #timedCount = 0;

  constructor(
    private readonly flock: Flock,
    private readonly panel: Panel,
  ) {
    onPress("lesson-start", () => {
      this.#before = flock.link();
      flock.view.paused = STILL.matches;
      this.#go(0);
      find("button", "lesson-next").focus({ preventScroll: true });
    });
    onPress("lesson-back", () => this.#go(Math.max((this.#place ?? 0) - 1, 0)));
    onPress("lesson-next", () => this.#go((this.#place ?? 0) + 1));
    onPress("lesson-leave", () => this.#go(STEPS.length));
  }

  get running(): boolean {
    return this.#place !== undefined;
  }

  /** Puts the lesson away, and leaves the scene as it is. */
  close(): void {
    if (!this.running) return;
    this.#place = undefined;
    Object.assign(this.flock.view, { timeScale: 1, showIndex: false });
    document.body.classList.remove("learning");
    this.panel.feature([]);
  }

  /** Notes the step time of the index in use. */
  update({ count, steps, stepMilliseconds }: Status): void {
    if (this.#place === undefined || !STEPS[this.#place].index) return;
    if (count !== this.#timedCount) this.#times.clear();
    this.#timedCount = count;
    const index = this.flock.keys.find((key) => key.path === "world.index")?.value;
    if (stepMilliseconds !== null && steps > 3) this.#times.set(String(index), stepMilliseconds);
    const longest = Math.max(...this.#times.values());
    const rows = INDEXES.map((name) => {
      const time = this.#times.get(name);
      const bar = make("div", { className: "bar" });
      bar.style.setProperty("--filled", String(time ? time / longest : 0));
      const cells = [bar, time === undefined ? "–" : `${time.toFixed(2)} ms`];
      const row = make("tr", { className: name === index ? "current" : "" }, make("th", {}, name));
      row.append(...cells.map((cell) => make("td", {}, cell)));
      return row;
    });
    const caption = make("caption", {}, `One step of ${withCommas(count)} boids, on this device`);
    find("table", "lesson-times").replaceChildren(caption, ...rows);
  }

  #go(place: number): void {
    dismiss();
    if (place === STEPS.length) {
      this.close();
      if (this.#before) this.flock.open(this.#before);
      find("button", "lesson-start").focus({ preventScroll: true });
      return;
    }
    const step = STEPS[place];
    this.#stage(step, this.#place === undefined ? undefined : STEPS[this.#place]);
    this.#place = place;
    document.body.classList.add("learning");
    find("p", "lesson-place").textContent = `${place + 1} of ${STEPS.length}`;
    find("h2", "lesson-title").textContent = step.title;
    find("p", "lesson-text").textContent = step.text;
    find("table", "lesson-times").hidden = !step.index;
    find("button", "lesson-back").disabled = place === 0;
    find("button", "lesson-next").textContent = place + 1 < STEPS.length ? "Next" : "Finish";
    this.panel.feature(step.keys);
  }

  #stage(step: Step, last: Step | undefined): void {
    const { flock } = this;
    if (!last || !last.index !== !step.index) {
      const source = { toml: SCENE, title: "lesson", files: [] };
      const { clientWidth, clientHeight } = find("canvas", "picture");
      flock.open({
        source,
        changes: keysFor(step.index !== undefined, clientWidth / clientHeight),
      });
      flock.mayLower = false; // brute force is meant to be slow
    }
    RULES.forEach((path, i) => flock.set(path, i < step.rules ? WEIGHTS[i] : 0));
    flock.set(RADIUS, 8);
    flock.set(ANGLE, step.vision || step.index ? 270 : 360);
    flock.set("world.index", step.index ?? "auto");
    // Each index is timed on the same start, and without rules a flock would stay aligned.
    if (step.index || step.rules === 0) flock.restart();

    const { vision = false, index } = step;
    Object.assign(flock.view, { timeScale: vision ? 0.4 : 1, showIndex: index !== undefined });
    flock.show.select(vision);
  }
}
