// The canvas: its context, its size, and the words over it.
import { find, make } from "./dom.js";
import { attempt, complain, dismiss } from "./notice.js";
import type { Label, PageEngine, Show } from "./show.js";

/** In pixels, as `#labels span` in style.css has them. */
const LABEL_HEIGHT = 20;
const LABEL_PADDING = 12;

export class Picture {
  readonly canvas = find("canvas", "picture");
  /** Device pixels for each CSS pixel. More than 2 costs much and shows little. */
  sharpness = Math.min(devicePixelRatio, 2);

  readonly #labels = find("div", "labels");
  readonly #ruler = make("canvas").getContext("2d");

  constructor(
    engine: PageEngine,
    private readonly show: Show,
  ) {
    const context = this.canvas.getContext("webgl2", { alpha: false, antialias: true });
    if (!context) {
      throw new Error(
        "This browser offers no WebGL 2, which draws the flock. " +
          "Turn on graphics acceleration in its settings, or try another browser.",
      );
    }
    engine.GL.makeContextCurrent(engine.GL.registerContext(context, { majorVersion: 2 }));
    show.startPainting();
    if (this.#ruler) this.#ruler.font = getComputedStyle(this.#labels).font;

    this.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for the context back
      show.stopPainting();
      complain("The graphics context was lost. The flock flies on, and shows when it is back.");
    });
    this.canvas.addEventListener("webglcontextrestored", () => {
      dismiss();
      attempt(() => show.startPainting());
    });
  }

  paint(): void {
    const { canvas } = this;
    this.show.resize(canvas.clientWidth, canvas.clientHeight);
    const width = Math.max(Math.round(canvas.clientWidth * this.sharpness), 1);
    const height = Math.max(Math.round(canvas.clientHeight * this.sharpness), 1);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const sizeOf = (text: string): [number, number] => [
      (this.#ruler?.measureText(text).width ?? 0) + LABEL_PADDING,
      LABEL_HEIGHT,
    ];
    this.#setLabels(this.show.paint(width, height, sizeOf));
  }

  #setLabels(labels: Label[]): void {
    if (labels.length === 0 && !this.#labels.hasChildNodes()) return;
    const spans = labels.map(({ text, color, x, y }) => {
      const span = make("span", {}, text);
      span.style.color = `rgb(${color.map((part) => Math.round(255 * part)).join()})`;
      span.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
      span.classList.toggle("dark", Math.max(...color) < 0.3);
      return span;
    });
    this.#labels.replaceChildren(...spans);
  }
}
