// Keeps the flock within what the device can do, and says what it did.
import { withCommas } from "./dom.js";
import type { Flock } from "./flock.js";
import { attempt, state } from "./notice.js";
import type { Picture } from "./picture.js";
import { FEWEST, type Load, MOST, type Source } from "./protocol.js";

// In milliseconds.
const SLOW_FRAME = 45; // 30 frames a second, as in a phone's power saving, is not slow
const GOOD_FRAME = 25;
const WATCHED_FOR = 1200;
const LONG_WAIT = 400;

function aboutLowering(whole: Load, running: Load): string | false {
  const [asked, taken] = [whole, running].map(({ stepRate }) => Math.round(stepRate));
  if (running.count < whole.count) {
    const counts = `${withCommas(whole.count)} boids to ${withCommas(running.count)}`;
    return `Lowered from ${counts} to suit this device.`;
  }
  return taken < asked && `Lowered from ${asked} steps a second to ${taken} to suit this device.`;
}

export class Governor {
  #frames: number[] = [];
  #source: Source | undefined;
  #lastFrame = 0;

  constructor(
    private readonly flock: Flock,
    private readonly picture: Picture,
  ) {}

  /** Lightens the load if a scene starts slowly: fewer pixels, steps, then boids. */
  noteFrame(milliseconds: number, plain: boolean): void {
    const { flock, picture } = this;
    this.#lastFrame = milliseconds;
    if (this.#source !== (this.#source = flock.source)) this.#frames = [];
    if (!plain || !flock.mayLower) return;
    this.#frames.push(milliseconds);
    if (this.#frames.length < 5 || this.#frames.reduce((sum, frame) => sum + frame) < WATCHED_FOR)
      return;
    const frames = this.#frames.splice(0).sort((a, b) => a - b);
    const median = frames[frames.length >> 1];
    if (median >= SLOW_FRAME && picture.sharpness > 1) picture.sharpness = 1;
    else if (median < SLOW_FRAME || (flock.asked?.running.count ?? 0) < 1.2 * FEWEST)
      flock.mayLower = false;
    else attempt(flock.remote.call("lower", Math.max(GOOD_FRAME / median, 0.2)));
  }

  /** Call this on every frame. */
  report(): void {
    const { flock } = this;
    const nothing: Load = { count: 0, stepRate: 0 };
    const { whole = nothing, running = nothing } = flock.asked ?? {};
    const runAll = (): void => {
      flock.mayLower = false;
      attempt(flock.remote.call("runAll"));
    };
    state(
      "lowered",
      aboutLowering(whole, running),
      whole.count <= MOST ? { label: "Run all", act: runAll } : undefined,
    );

    const waited = flock.remote.busyFor ?? 0;
    const slow = Math.max(waited, flock.view.paused ? 0 : this.#lastFrame) > LONG_WAIT;
    const runFewer = (): void => ((this.#lastFrame = 0), flock.runFewer());
    const crowded = running.count > 2 * FEWEST;
    state(
      "slow",
      slow && (crowded ? "Working. This many boids take a while on this device." : "Working…"),
      crowded ? { label: "Run fewer", act: runFewer } : undefined,
    );
  }
}
