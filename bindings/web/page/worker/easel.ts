// The canvas that the worker paints on.
import type { Answer, Request } from "../protocol.js";
import type { PageEngine, Show } from "./show.js";

/** In pixels, as `#labels span` in style.css has them. */
const LABEL_HEIGHT = 20;
const LABEL_PADDING = 12;

export class Easel {
  readonly #canvas = new OffscreenCanvas(1, 1);
  readonly #ruler = new OffscreenCanvas(1, 1).getContext("2d");
  readonly #context: WebGL2RenderingContext;
  #lost = false;

  constructor(
    engine: PageEngine,
    private readonly show: Show,
  ) {
    const context = this.#canvas.getContext("webgl2", { alpha: false, antialias: true });
    if (!context) {
      throw new Error(
        "This browser offers no WebGL 2, which draws the flock. " +
          "Turn on graphics acceleration in its settings, or try another browser.",
      );
    }
    this.#context = context;
    engine.GL.makeContextCurrent(engine.GL.registerContext(context, { majorVersion: 2 }));
    show.startPainting();
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks for the context back
      this.#lost = true;
      show.stopPainting();
    });
    this.#canvas.addEventListener("webglcontextrestored", () => {
      show.startPainting();
      this.#lost = false;
    });
  }

  paint({ size, sharpness, font }: Request): Pick<Answer, "picture" | "labels"> {
    if (this.#lost || this.#context.isContextLost()) return { labels: [] };
    const [width, height] = size.map((side) => Math.max(Math.round(side * sharpness), 1));
    if (this.#canvas.width !== width || this.#canvas.height !== height)
      Object.assign(this.#canvas, { width, height });
    if (this.#ruler) this.#ruler.font = font;
    const sizeOf = (text: string): [number, number] => [
      (this.#ruler?.measureText(text).width ?? 0) + LABEL_PADDING,
      LABEL_HEIGHT,
    ];
    const labels = this.show.paint(width, height, sizeOf);
    return { picture: this.#canvas.transferToImageBitmap(), labels };
  }
}
