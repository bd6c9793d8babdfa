// The mouse, fingers and keys on the canvas. One pointer uses the tool, and two move the camera.
import type { Flock } from "./flock.js";
import { attempt, mention } from "./notice.js";
import type { Pixel } from "./protocol.js";

// A finger uses the tool once it has moved or rested so long that no second one is likely.
const FINGER_SLIP = 10; // pixels
const FINGER_WAIT = 200; // milliseconds

/** A tap of Enter holds the tool for so many milliseconds, or a push would be over at once. */
const SHORTEST_KEY_HOLD = 500;

const KEY_STRIDE = 40; // pixels
const ARROWS: Record<string, Pixel | undefined> = {
  ArrowLeft: [KEY_STRIDE, 0],
  ArrowRight: [-KEY_STRIDE, 0],
  ArrowUp: [0, KEY_STRIDE],
  ArrowDown: [0, -KEY_STRIDE],
};

/** The middle of the pointers, and how far the first two are apart. */
function grip(pixels: Pixel[]): { middle: Pixel; span: number } {
  const [[ax, ay], [bx, by] = [ax, ay]] = pixels;
  return { middle: [(ax + bx) / 2, (ay + by) / 2], span: Math.hypot(ax - bx, ay - by) };
}

function pushes(): boolean {
  return (
    document.querySelector('[name="tool"]:checked:is([value="Attract"], [value="Scatter"])') !==
    null
  );
}

export class Gestures {
  readonly #pointers = new Map<number, Pixel>();
  /** Where the tool is held, while it is. */
  #held: Pixel | undefined;
  /** A finger that has yet to use the tool. */
  #undecided: { pixel: Pixel; since: number } | undefined;
  /** When a tool that Enter holds is let go. */
  #keyEnd = Infinity;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly flock: Flock,
  ) {
    canvas.onpointerdown = (event) => this.#down(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = ({ pointerId }) => {
      this.#pointers.delete(pointerId);
      this.#decide();
      this.#release();
    };
    canvas.onpointercancel = ({ pointerId }) => {
      this.#pointers.delete(pointerId);
      this.#abandon();
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Call this before every request. */
  hold(): void {
    const now = performance.now();
    if (this.#undecided && now - this.#undecided.since > FINGER_WAIT) this.#decide();
    if (now > this.#keyEnd) this.#release();
    if (this.#held) attempt(this.flock.remote.call("hold", ...this.#held));
  }

  #down(event: PointerEvent): void {
    const pixel: Pixel = [event.offsetX, event.offsetY];
    const finger = event.pointerType === "touch";
    if (!finger) this.canvas.setPointerCapture(event.pointerId); // a finger is captured as it is
    this.#pointers.set(event.pointerId, pixel);
    if (this.#pointers.size > 1) return this.#abandon();
    if (event.button !== 0 || event.shiftKey) return;
    if (finger) this.#undecided = { pixel, since: performance.now() };
    else this.#press(pixel);
  }

  #move(event: PointerEvent): void {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = grip([...this.#pointers.values()]);
    this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    const { middle, span } = grip([...this.#pointers.values()]);
    if (this.#undecided) {
      if (grip([middle, this.#undecided.pixel]).span < FINGER_SLIP) return;
      this.#decide();
    }
    if (this.#held) {
      this.#held = middle;
      return;
    }
    const { remote } = this.flock;
    attempt(remote.call("pan", middle[0] - before.middle[0], middle[1] - before.middle[1]));
    if (span > 0 && before.span > 0) attempt(remote.call("zoom", span / before.span, ...middle));
  }

  #decide(): void {
    if (this.#undecided) this.#press(this.#undecided.pixel);
    this.#undecided = undefined;
  }

  #press(pixel: Pixel): void {
    this.#release();
    this.#held = pixel;
    attempt(this.flock.remote.call("press", ...pixel));
    if (pushes() && this.flock.view.paused)
      mention("The flock is paused. Press Play to see it react.");
  }

  #release(): void {
    const { remote } = this.flock;
    if (this.#held)
      attempt(Promise.all([remote.call("hold", ...this.#held), remote.call("release")]));
    [this.#held, this.#keyEnd] = [undefined, Infinity];
  }

  #abandon(): void {
    if (this.#held) attempt(this.flock.remote.call("cancel"));
    this.#held = this.#undecided = undefined;
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch arrives as a fine wheel with the control key.
    const factor = Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015));
    attempt(this.flock.remote.call("zoom", factor, event.offsetX, event.offsetY));
  }

  #key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { remote } = this.flock;
    const middle: Pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const arrow = ARROWS[event.key];
    if (arrow) attempt(remote.call(event.shiftKey ? "pan" : "orbit", ...arrow));
    else if (event.key === "+" || event.key === "=") attempt(remote.call("zoom", 1.25, ...middle));
    else if (event.key === "-") attempt(remote.call("zoom", 0.8, ...middle));
    else if (event.key === "Enter") this.#enter(middle);
    else return;
    event.preventDefault();
  }

  /** A key that is kept down repeats, and so goes on pushing. */
  #enter(middle: Pixel): void {
    if (!this.#held) this.#press(middle);
    if (!pushes()) return this.#release();
    this.#keyEnd = performance.now() + SHORTEST_KEY_HOLD;
    this.hold();
  }
}
