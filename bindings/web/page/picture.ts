// The canvas that shows the worker's pictures, and the words over it.
import { find, make } from "./dom.js";
import { state } from "./notice.js";
import type { Answer, Label, Request } from "./protocol.js";

export class Picture {
  readonly canvas = find("canvas", "picture");
  /** Device pixels for each CSS pixel. More than 2 costs much and shows little. */
  sharpness = Math.min(devicePixelRatio, 2);
  /** Whether the worker has no graphics context for now. */
  lost = false;

  readonly #context = this.canvas.getContext("bitmaprenderer");
  readonly #labels = find("div", "labels");
  readonly #font: string;

  constructor() {
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(this.#labels);
    this.#font = `${fontWeight} ${fontSize} ${fontFamily}`;
  }

  /** What the worker needs to know of it. */
  get format(): Pick<Request, "size" | "sharpness" | "font"> {
    return {
      size: [this.canvas.clientWidth, this.canvas.clientHeight],
      sharpness: this.sharpness,
      font: this.#font,
    };
  }

  show({ picture, labels }: Answer): void {
    this.lost = !picture;
    state(
      "graphics",
      this.lost && "The graphics context was lost. The flock flies on, and shows when it is back.",
    );
    if (picture) {
      const { width, height } = picture;
      if (this.canvas.width !== width || this.canvas.height !== height)
        Object.assign(this.canvas, { width, height });
      this.#context?.transferFromImageBitmap(picture);
    }
    this.#setLabels(labels);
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
