// The flock as the page knows it: where its scene came from, what it is now, and what it was.
import { withCommas } from "./dom.js";
import {
  type Answer,
  type Asked,
  type Change,
  type Link,
  MOST,
  type Prelude,
  type Source,
  type Tuning,
  type View,
} from "./protocol.js";
import type { Remote } from "./remote.js";
import { writeAddress } from "./link.js";

/** What starts the flock anew doesn't wait longer than this for the worker, in milliseconds. */
const PATIENCE = 700;

export class Flock {
  readonly view: View = {
    paused: false,
    timeScale: 1,
    showIndex: false,
    showTurbulence: false,
    showRoutes: false,
    tool: 0,
  };
  source: Source = { name: "" };
  /** None until a scene is open. */
  asked: Asked | undefined;
  /** Whether the count is still the page's to lower, and not the user's choice. */
  mayLower = false;

  /** Whether the worker has no scene. */
  #blank = true;
  #reopened = false;
  /** The tuning that each gesture found, the latest last. */
  #earlier: Tuning[] = [];
  #gesture = { recorded: true };

  constructor(readonly remote: Remote) {}

  get link(): Link | undefined {
    return this.asked && { source: this.source, ...this.asked.tuning };
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  /** Gives the scene's warnings. If it fails, the old scene stays. */
  open(link: Link, prelude?: Prelude): Promise<string[]> {
    if (this.#stuck()) this.remote.startOver(() => (this.#blank = true), false);
    return this.remote.call("open", link, prelude).then(
      (warnings) => {
        Object.assign(this, { source: link.source, mayLower: true });
        [this.#blank, this.#reopened, this.#earlier] = [false, true, []];
        return warnings;
      },
      (error: unknown) => {
        if (this.#blank) this.#reopen();
        throw error;
      },
    );
  }

  async set(...[path, value]: Change): Promise<void> {
    if (path.endsWith(".count")) {
      if (Number(value) > MOST) throw new Error(`This page runs up to ${withCommas(MOST)} boids.`);
      if (this.#stuck()) this.runFewer();
      this.mayLower = false;
    }
    await this.remote.call("set", path, value);
  }

  restart(): Promise<void> {
    if (this.#stuck()) this.runFewer();
    return this.remote.call("restart");
  }

  /** Starts again with as many boids as suit this device, whatever the worker is doing. */
  runFewer(): void {
    this.remote.startOver(() => this.#reopen(), true);
  }

  /** All edits until the next call are one for `undo`. */
  beginGesture(): void {
    this.#gesture = { recorded: false };
  }

  async undo(): Promise<void> {
    const tuning = this.#earlier.pop();
    this.#gesture.recorded = true;
    if (!tuning) return;
    await this.remote.call("retune", tuning);
    // Another gesture may have begun since, which must not take this change for its own.
    if (this.asked) this.asked = { ...this.asked, tuning };
  }

  /** Takes back whatever the present gesture has done, or is about to do. */
  async abandonGesture(): Promise<void> {
    const gesture = this.#gesture;
    const before = this.#earlier.length - Number(gesture.recorded);
    await this.remote.call("cancel");
    if (gesture.recorded && this.#earlier.length > before) await this.undo();
  }

  take({ asked }: Answer): void {
    if (!asked) return;
    const before = this.asked?.tuning;
    const textOf = (tuning: Tuning): string => writeAddress({ source: { name: "" }, ...tuning });
    if (
      before &&
      !this.#reopened &&
      !this.#gesture.recorded &&
      textOf(before) !== textOf(asked.tuning)
    ) {
      this.#earlier.push(before);
      this.#gesture.recorded = true;
    }
    [this.asked, this.#reopened] = [asked, false];
  }

  #stuck(): boolean {
    return this.asked !== undefined && (this.remote.busyFor ?? 0) > PATIENCE;
  }

  #reopen(): void {
    const { link } = this;
    this.#blank = true;
    if (link) void this.remote.call("open", link).then(() => (this.#blank = false));
  }
}
