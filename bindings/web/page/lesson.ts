// The guided lesson. Its step is in the address, so each move goes through the history.
import { find, make, onClick, STILL, withCommas } from "./dom.js";
import type { Flock } from "./flock.js";
import { type Step, STEPS } from "./lesson-steps.js";
import { goTo, lessonAddress } from "./link.js";
import { attempt, onPress } from "./notice.js";
import type { Panel } from "./panel.js";
import type { Link, Timing } from "./protocol.js";

/** A count is timed once it has stayed for so many milliseconds, and so not all along a drag. */
const SETTLING = 250;

function linkFor(step: Step): Link {
  const { clientWidth, clientHeight } = find("canvas", "picture");
  const height = Math.round(Math.sqrt((step.area * clientHeight) / clientWidth));
  const width = Math.round(step.area / height);
  return {
    source: { toml: step.toml, title: "lesson", files: [] },
    changes: [["world.size", [width, height]], ...step.changes(width, height)],
  };
}

function showTimes(step: Step, caption: string, timings: Timing[]): void {
  const longest = Math.max(...timings.map(({ milliseconds }) => milliseconds));
  const rows = (step.timed ?? []).map((name, i, all) => {
    const timing = timings.at(i);
    const bar = make("div", { className: "bar" });
    bar.style.setProperty("--filled", String(timing ? timing.milliseconds / longest : 0));
    const digits = timing && withCommas(Number(timing.milliseconds.toPrecision(2)));
    const time = timing ? `${timing.estimated ? "≈ " : ""}${digits} ms` : "–";
    const cells = [make("th", {}, name), make("td", {}, bar), make("td", {}, time)];
    return make("tr", { className: i === all.length - 1 ? "current" : "" }, ...cells);
  });
  find("table", "lesson-times").replaceChildren(make("caption", {}, caption), ...rows);
}

export class Lesson {
  /** The step on show, from 1, or 0. */
  #number = 0;
  /** The step that the buttons count from, which may not be on show yet. */
  #wanted = 0;
  /** The step and the count that the table is for. */
  #timed = "";
  /** The scene to go back to, where the entry of the history doesn't say. */
  #before: string | undefined;

  constructor(
    private readonly flock: Flock,
    private readonly panel: Panel,
    private readonly addressOfScene: () => string | undefined,
  ) {
    const before = (): string =>
      (history.state as { before?: string } | null)?.before ?? this.#before ?? "#";
    const move = (by: number): void => {
      const number = Math.max(this.#wanted + by, 1);
      goTo(number > STEPS.length ? before() : lessonAddress(number), before());
    };
    onPress("lesson-start", async () => {
      await flock.upToDate();
      if (this.#wanted > 0) return; // It was a double click.
      flock.view.paused = STILL.matches;
      goTo(lessonAddress(1), addressOfScene());
    });
    onClick("lesson-back", () => this.#wanted > 1 && move(-1));
    onClick("lesson-next", () => move(1));
    onClick("lesson-leave", () => goTo(before()));
  }

  get running(): boolean {
    return this.#number > 0;
  }

  async show(number: number): Promise<void> {
    const step = STEPS[number - 1] as Step | undefined;
    if (!step) throw new Error(`the lesson has no step ${number}`);
    const { flock } = this;
    if (this.#wanted === 0 && flock.asked) this.#before = this.addressOfScene();
    this.#wanted = number;
    const opened = flock.open(linkFor(step), step.prelude);
    attempt(flock.remote.call("select", step.selects ?? false));
    await opened;
    Object.assign(flock.view, {
      timeScale: step.selects ? 0.4 : 1,
      showIndex: step.timed !== undefined,
    });
    const entering = !this.running;
    this.#number = number;
    this.#describe(step);
    this.update();
    if (!entering) return;
    document.querySelector<HTMLInputElement>('[name="tool"]')?.click();
    find("button", "lesson-next").focus({ preventScroll: true });
  }

  /** Puts the lesson away, and leaves the scene as it is. */
  close(): void {
    this.#wanted = 0;
    if (!this.running) return;
    this.#number = 0;
    this.#timed = "";
    Object.assign(this.flock.view, { timeScale: 1, showIndex: false });
    document.body.classList.remove("learning");
    this.panel.feature([]);
    find("button", "lesson-start").focus({ preventScroll: true });
  }

  /** Times the indexes anew if the count has changed. That leaves the flock on show alone. */
  update(): void {
    const step = STEPS[this.#number - 1] as Step | undefined;
    const count = this.flock.asked?.running.count ?? 0;
    const timed = `${this.#number} ${count}`;
    if (this.#timed === (this.#timed = timed) || !step?.timed) return;
    showTimes(step, "Timing…", []);
    const indexes = step.timed;
    const measure = async (): Promise<void> => {
      await new Promise((resolve) => setTimeout(resolve, SETTLING));
      if (this.#timed !== timed) return;
      const timings = await Promise.all(
        indexes.map((index) => this.flock.remote.call("timeWith", index)),
      );
      if (this.#timed === timed)
        showTimes(step, `One step of ${withCommas(count)} boids, on this device`, timings);
    };
    attempt(measure());
  }

  #describe(step: Step): void {
    document.body.classList.add("learning");
    find("p", "lesson-place").textContent = `${this.#number} of ${STEPS.length}`;
    find("aside", "panel").scrollTop = 0;
    find("p", "lesson-chapter").textContent = step.chapter;
    find("h2", "lesson-title").textContent = step.title;
    find("p", "lesson-text").textContent = step.text;
    find("table", "lesson-times").hidden = !step.timed;
    find("button", "lesson-back").ariaDisabled = String(step === STEPS[0]);
    find("button", "lesson-next").textContent = step === STEPS.at(-1) ? "Finish" : "Next";
    this.panel.feature(step.keys);
  }
}
