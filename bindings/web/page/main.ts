import { find, STILL } from "./dom.js";
import { Flock } from "./flock.js";
import { Gestures } from "./gestures.js";
import { Governor } from "./governor.js";
import { Lesson } from "./lesson.js";
import { Navigation } from "./navigation.js";
import { complain } from "./notice.js";
import { Panel } from "./panel.js";
import { Picture } from "./picture.js";
import { type Answer, messageOf } from "./protocol.js";
import { Remote } from "./remote.js";
import { SceneLibrary } from "./scene-library.js";
import { Toolbar } from "./toolbar.js";

const STIRRING = ["click", "change", "keydown", "resize"];

function giveUp(message: string): void {
  document.body.classList.add("broken");
  complain("broken", message);
}

class Page {
  readonly #remote = new Remote((answer, milliseconds) => this.#take(answer, milliseconds), giveUp);
  readonly #flock = new Flock(this.#remote);
  readonly #picture = new Picture();
  readonly #gestures = new Gestures(this.#picture.canvas, this.#flock);
  readonly #governor = new Governor(this.#flock, this.#picture);
  readonly #panel = new Panel(this.#flock);
  readonly #lesson = new Lesson(this.#flock, this.#panel, () => this.#navigation.hash);
  readonly #toolbar = new Toolbar(this.#flock);
  readonly #navigation: Navigation = new Navigation(this.#flock, this.#lesson);
  #library: SceneLibrary | undefined;

  /** A paused picture is painted only when something may have changed it. */
  #stirred = true;
  #shownView = "";
  /** Whether a frame has come since the last request. */
  #due = false;
  #lastRequest: { at: number; plain: boolean } | undefined;

  constructor() {
    this.#flock.view.paused = STILL.matches;
    for (const type of STIRRING) addEventListener(type, () => this.#stir(), { capture: true });
    void this.#remote.call("catalog").then((catalog) => {
      this.#toolbar.offer(catalog);
      this.#library = new SceneLibrary(catalog, this.#flock, this.#navigation);
    });
    const frame = (now: number): void => {
      requestAnimationFrame(frame);
      this.#due = true;
      this.#request();
      this.#toolbar.update();
      this.#governor.report();
      this.#navigation.update(now);
    };
    requestAnimationFrame(frame);
  }

  #stir(): void {
    this.#stirred = true;
    find("main", "scenery").ariaBusy = "true";
  }

  #request(): void {
    const { view } = this.#flock;
    if (!this.#due || this.#remote.busyFor !== undefined) return;
    this.#gestures.hold();
    if (this.#shownView !== (this.#shownView = JSON.stringify(view))) this.#stirred = true;
    const asked = this.#stirred || this.#remote.hasCommands;
    find("main", "scenery").ariaBusy = String(asked);
    if (view.paused && !asked && !this.#picture.lost) {
      this.#lastRequest = undefined;
      return;
    }
    const at = performance.now();
    const seconds = (at - (this.#lastRequest?.at ?? at)) / 1000;
    this.#lastRequest = { at, plain: !view.paused && !this.#remote.hasCommands };
    this.#stirred = this.#due = false;
    this.#remote.send({ view, seconds, ...this.#picture.format });
  }

  #take(answer: Answer, milliseconds: number): void {
    this.#governor.noteFrame(milliseconds, this.#lastRequest?.plain ?? false);
    if (answer.fault) {
      this.#flock.view.paused = true;
      complain("fault", `The flock has stopped: ${answer.fault}`);
    }
    this.#flock.take(answer);
    this.#picture.show(answer);
    this.#toolbar.read(answer.status);
    if (answer.asked) {
      this.#panel.update();
      this.#library?.update();
      this.#lesson.update();
      find("aside", "panel").inert = false;
    }
    this.#request();
  }
}

try {
  new Page();
} catch (error) {
  giveUp(`This browser can't run the page. Try a newer one. (${messageOf(error)})`);
}
