// The mouse, fingers and keys on the canvas. One pointer uses the tool, and two move the camera.
import { attempt } from "./notice.js";
import type { Show } from "./show.js";

type Pixel = [x: number, y: number];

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

export class Gestures {
  readonly #pointers = new Map<number, Pixel>();
  /** Where the tool is held, while it is. */
  #held: Pixel | undefined;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly show: Show,
  ) {
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      this.#pointers.delete(event.pointerId);
      this.#release();
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onkeydown = (event) => this.#key(event);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get active(): boolean {
    return this.#pointers.size > 0;
  }

  /** Call this on every frame. */
  hold(): void {
    const held = this.#held;
    if (held) attempt(() => this.show.hold(...held));
  }

  #press(event: PointerEvent): void {
    const pixel: Pixel = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixel);
    this.#release();
    if (this.#pointers.size > 1 || event.button !== 0 || event.shiftKey) return;
    this.#held = pixel;
    attempt(() => this.show.press(...pixel));
  }

  #move(event: PointerEvent): void {
    if (!this.#pointers.has(event.pointerId)) return;
    const before = grip([...this.#pointers.values()]);
    this.#pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    const { middle, span } = grip([...this.#pointers.values()]);
    if (this.#held) {
      this.#held = middle;
      return;
    }
    this.show.pan(middle[0] - before.middle[0], middle[1] - before.middle[1]);
    if (span > 0 && before.span > 0) this.show.zoom(span / before.span, ...middle);
  }

  #release(): void {
    if (!this.#held) return;
    this.hold();
    this.#held = undefined;
    attempt(() => this.show.release());
  }

  #wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch arrives as a fine wheel with the control key.
    const factor = Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015));
    this.show.zoom(factor, event.offsetX, event.offsetY);
  }

  #key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const middle: Pixel = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const arrow = ARROWS[event.key];
    if (arrow) this.show[event.shiftKey ? "pan" : "orbit"](...arrow);
    else if (event.key === "+" || event.key === "=") this.show.zoom(1.25, ...middle);
    else if (event.key === "-") this.show.zoom(0.8, ...middle);
    else if (event.key === "Enter")
      attempt(() => (this.show.press(...middle), this.show.release()));
    else return;
    event.preventDefault();
  }
}
