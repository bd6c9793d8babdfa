// The flock as the page knows it: where its scene came from, and what it is now.
import { endTyping, withCommas } from "./dom.js";
import {
  type Answer,
  type Asked,
  type Change,
  type History,
  type Link,
  MOST,
  type Prelude,
  type Source,
  type View,
} from "./protocol.js";
import type { Remote } from "./remote.js";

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
    featured: [],
  };
  source: Source = { name: "" };
  /** None until a scene is open. */
  asked: Asked | undefined;
  /** Whether the count is still the page's to lower, and not the user's choice. */
  mayLower = false;

  /** Whether the worker has no scene. */
  #blank = true;
  #isNewGesture = true;
  #waiting: (() => void)[] = [];

  constructor(readonly remote: Remote) {}

  get link(): Link | undefined {
    return this.asked && { source: this.source, ...this.asked.tuning };
  }

  /** Waits until `asked` has every change that the user has made, a half-typed one too. */
  upToDate(): Promise<void> {
    endTyping();
    if (!this.remote.hasCommands) return Promise.resolve();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Gives the scene's warnings. If it fails, the old scene stays. */
  open(link: Link, prelude?: Prelude, history?: History): Promise<string[]> {
    if (this.#stuck()) this.remote.startOver(() => (this.#blank = true), false);
    return this.remote.call("open", link, prelude, history).then(
      (warnings) => {
        Object.assign(this, { source: link.source, mayLower: true });
        this.#blank = false;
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
    if (this.#isNewGesture) void this.remote.call("endGesture");
    this.#isNewGesture = false;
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

  /** The changes of one key from here to the next call are undone together. */
  beginGesture(): void {
    this.#isNewGesture = true;
  }

  take({ asked }: Answer): void {
    if (asked) this.asked = asked;
    if (!this.remote.hasCommands) for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #stuck(): boolean {
    return this.asked !== undefined && (this.remote.busyFor ?? 0) > PATIENCE;
  }

  #reopen(): void {
    const { link, asked } = this;
    this.#blank = true;
    if (link)
      void this.remote
        .call("open", link, undefined, asked?.history)
        .then(() => (this.#blank = false));
  }
}
