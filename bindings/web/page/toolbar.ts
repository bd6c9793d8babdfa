// Time, undoing, the pointer's tools, the overlays and the readout.
import { endTyping, find, isTyping, make, onClick, withCommas } from "./dom.js";
import type { Flock } from "./flock.js";
import { attempt, onPress, state, withdraw } from "./notice.js";
import type { Catalog, Status } from "./protocol.js";

const SWITCHES = [
  ["showIndex", "show-index"],
  ["showTurbulence", "show-turbulence"],
  ["showRoutes", "show-routes"],
] as const;

/** Numbers that change faster can't be read. */
const READ_EVERY = 400; // milliseconds

function icon(name: string): SVGElement {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  use.setAttribute("href", `#icon-${name.toLowerCase()}`);
  svg.append(use);
  return svg;
}

/** A new element starts its fading anew. */
function advise(help: string): void {
  find("p", "hint").replaceWith(make("p", { id: "hint" }, help));
}

export class Toolbar {
  #readAt = -Infinity;

  constructor(private readonly flock: Flock) {
    const { view, remote } = flock;
    onClick("pause", () => (view.paused = !view.paused));
    onPress("restart", () => flock.restart());
    onPress("reset-camera", () => remote.call("resetCamera"));
    onPress("step", () => ((view.paused = true), remote.call("step")));
    const travel = (way: "undo" | "redo"): Promise<void> => (withdraw("value"), remote.call(way));
    onPress("undo", () => travel("undo"));
    onPress("redo", () => travel("redo"));
    for (const type of ["pointerdown", "keydown"] as const) {
      const begins = (event: PointerEvent | KeyboardEvent): boolean =>
        "repeat" in event ? !event.repeat : event.isPrimary;
      addEventListener(type, (event) => begins(event) && flock.beginGesture(), { capture: true });
    }
    // A slider moves before the field loses its focus, which would put the two edits out of order.
    const leaveField = ({ target }: PointerEvent): void => {
      if (target !== document.activeElement) endTyping();
    };
    addEventListener("pointerdown", leaveField, { capture: true });
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
      // The browser's own undo would put a number into some field, and not into the flock.
      event.preventDefault();
      const field = document.activeElement as HTMLInputElement;
      if (isTyping() && field.value !== field.defaultValue) field.value = field.defaultValue;
      else attempt(travel(key === "y" || event.shiftKey ? "redo" : "undo"));
    });
    const [why, follow] = [find("input", "why"), find("input", "follow")];
    why.onchange = () => attempt(remote.call("select", why.checked));
    follow.onchange = () => attempt(remote.call("follow", follow.checked));
    const pace = find("select", "time-scale");
    pace.onchange = () => (view.timeScale = Number(pace.value));
    for (const [name, id] of SWITCHES) {
      const box = find("input", id);
      box.onchange = () => (view[name] = box.checked);
    }
  }

  offer({ tools }: Catalog): void {
    const { view } = this.flock;
    const labels = tools.map(({ name, help }, place) => {
      const radio = make("input", {
        type: "radio",
        name: "tool",
        value: name,
        checked: place === view.tool,
      });
      radio.onchange = () => {
        view.tool = place;
        advise(help);
      };
      if (radio.checked) advise(help);
      return make("label", { title: help }, radio, icon(name), make("span", {}, name));
    });
    find("div", "tools").replaceChildren(...labels);
  }

  /** Call this on every frame. */
  update(): void {
    const { view, asked } = this.flock;
    for (const [name, id] of SWITCHES) find("input", id).checked = view[name];
    const pace = find("select", "time-scale");
    if (Number(pace.value) !== view.timeScale) pace.value = String(view.timeScale);
    const pause = find("button", "pause");
    const label = view.paused ? "Play" : "Pause";
    if (pause.title !== label) pause.title = pause.ariaLabel = label;
    // A button that is disabled would drop the focus.
    find("button", "undo").ariaDisabled = String(!asked?.history.undoable.length);
    find("button", "redo").ariaDisabled = String(!asked?.history.redoable.length);
    document.body.classList.toggle("paused", view.paused);
  }

  read({ count, polarization, stepMilliseconds, selected, following, outOfView }: Status): void {
    const { view, remote } = this.flock;
    if (!remote.hasCommands) {
      find("input", "why").checked = selected;
      find("input", "follow").checked = following;
    }
    if (!view.paused && performance.now() - this.#readAt < READ_EVERY) return;
    this.#readAt = performance.now();
    find("b", "count").textContent = withCommas(count);
    find("b", "order").textContent = polarization?.toFixed(2) ?? "–";
    find("b", "step-time").textContent = stepMilliseconds?.toFixed(2) ?? "–";
    const act = (): void => attempt(remote.call("follow", true));
    state("selection", outOfView && "The selected boid has left the picture.", {
      label: "Follow it",
      act,
    });
  }
}
