// Time, undoing, the pointer's tools, the overlays and the readout.
import { find, make, onClick, withCommas } from "./dom.js";
import type { Flock } from "./flock.js";
import { attempt, onPress, state } from "./notice.js";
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

function isTyping(): boolean {
  return document.activeElement?.matches('[type="text"]') ?? false;
}

export class Toolbar {
  #readAt = -Infinity;

  constructor(private readonly flock: Flock) {
    const { view, remote } = flock;
    onClick("pause", () => (view.paused = !view.paused));
    onPress("restart", () => flock.restart());
    onPress("reset-camera", () => remote.call("resetCamera"));
    onPress("step", () => ((view.paused = true), remote.call("step")));
    onPress("undo", () => flock.undo());
    for (const type of ["pointerdown", "keydown"] as const) {
      const begins = (event: PointerEvent | KeyboardEvent): boolean =>
        "repeat" in event ? !event.repeat : event.isPrimary;
      addEventListener(type, (event) => begins(event) && flock.beginGesture(), { capture: true });
    }
    addEventListener("keydown", ({ ctrlKey, metaKey, shiftKey, key }) => {
      if ((ctrlKey || metaKey) && !shiftKey && key.toLowerCase() === "z" && !isTyping())
        attempt(flock.undo());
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
    const { view, canUndo } = this.flock;
    for (const [name, id] of SWITCHES) find("input", id).checked = view[name];
    const pace = find("select", "time-scale");
    if (Number(pace.value) !== view.timeScale) pace.value = String(view.timeScale);
    const pause = find("button", "pause");
    const label = view.paused ? "Play" : "Pause";
    if (pause.title !== label) pause.title = pause.ariaLabel = label;
    // A button that is disabled would drop the focus.
    find("button", "undo").ariaDisabled = String(!canUndo);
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
