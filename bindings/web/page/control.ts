// One labeled control for one key of a scene.
import type { Value } from "../src/types.js";
import { make } from "./dom.js";
import type { Key } from "./protocol.js";
import { readTyped, readValue, writeValue } from "./values.js";
import { titleOf } from "./words.js";

export interface Control {
  element: HTMLElement;
  /** With `forced`, even what is being typed is replaced. */
  update(key: Key, forced?: boolean): void;
}

interface Inputs {
  /** What stands beside the label, which names it unless there is a slider. */
  field: HTMLInputElement | HTMLSelectElement;
  slider?: HTMLInputElement;
  update(value: Value, forced: boolean): void;
}

/** It takes a function, since reading what was typed can fail too. Typing is a whole gesture. */
type Change = (read: () => Value, isTyped?: boolean) => void;

/** How far a finger has to move along a slider before that follows, in pixels. */
const FINGER_SLIP = 8;

let nextId = 0;

function shown(value: Value): string {
  if (typeof value === "string") return value;
  if (
    Array.isArray(value) &&
    value.every((entry) => typeof entry === "string" && /^[^,[]+$/.test(entry))
  )
    return value.join(", ");
  const long = typeof value === "number" && Number.isFinite(value) && !Number.isInteger(value);
  return writeValue(long ? Number(value.toPrecision(4)) : value);
}

function textInputs(key: Key, change: Change): Inputs {
  const field = make("input", { type: "text", spellcheck: false, autocomplete: "off" });
  field.onchange = () => {
    const isErased = field.value.trim() === "" && ["number", "whole"].includes(key.type);
    if (isErased) field.value = field.defaultValue;
    else change(() => readTyped(field.value, key.type), true);
  };
  return {
    field,
    update(value, forced) {
      if (forced || shown(value) !== field.defaultValue || document.activeElement !== field)
        field.value = shown(value);
      field.defaultValue = shown(value);
    },
  };
}

/** The usual range, widened for the scene's own value. One that was typed leaves it as it is. */
function endsOf({ usualLow, usualHigh, original }: Key): [low: number, high: number] {
  const own = Number(original);
  if (!Number.isFinite(own)) return [usualLow, usualHigh];
  return [Math.min(usualLow, own), own > usualHigh ? Number((2 * own).toPrecision(1)) : usualHigh];
}

/** A finger that comes down on a slider may be about to scroll, and then changes nothing. */
function onSlide(slider: HTMLInputElement, redraw: () => void, slide: () => void): void {
  let touch: { x: number; y: number; value: string; scrolls: boolean } | undefined;
  const decide = (): void => {
    const before = touch?.value;
    touch = undefined;
    if (slider.value !== before) slide();
  };
  slider.onpointerdown = ({ pointerType, clientX: x, clientY: y }) => {
    touch = pointerType === "touch" ? { x, y, value: slider.value, scrolls: false } : undefined;
  };
  slider.onkeydown = () => void (touch = undefined);
  slider.ontouchend = () => void setTimeout(() => (touch = undefined));
  slider.onpointermove = ({ clientX, clientY }) => {
    if (touch && Math.abs(clientX - touch.x) > Math.max(Math.abs(clientY - touch.y), FINGER_SLIP))
      decide();
  };
  slider.onpointerup = () => touch && decide();
  slider.onpointercancel = () => {
    if (touch) [touch.scrolls, slider.value] = [true, touch.value];
    redraw();
  };
  slider.oninput = () => {
    if (touch?.scrolls) slider.value = touch.value;
    if (!touch) slide();
    redraw();
  };
}

function sliderInputs(key: Key, change: Change): Inputs {
  const text = textInputs(key, change);
  const slider = make("input", { type: "range" });
  const [low, high] = endsOf(key);
  const fine = 10 ** Math.floor(Math.log10((high - low) / 100));
  Object.assign(slider, {
    min: low,
    max: high,
    step: key.type === "whole" ? Math.max(fine, 1) : fine,
  });
  const fill = (): void =>
    slider.style.setProperty("--filled", String((slider.valueAsNumber - low) / (high - low)));
  onSlide(slider, fill, () => change(() => slider.valueAsNumber));
  return {
    field: text.field,
    slider,
    update(value, forced) {
      slider.value = String(Math.min(Number(value), high));
      slider.ariaValueText = `${shown(value)} ${key.unit}`.trim();
      fill();
      text.update(value, forced);
    },
  };
}

function wordInputs(key: Key, change: Change): Inputs {
  const field = make("select");
  field.onchange = () => change(() => readValue(field.value), true);
  return {
    field,
    update(value) {
      // A list of one word per axis is a choice too, while the scene has it.
      const word = typeof value === "string" ? value : writeValue(value);
      const words = [...new Set([...key.choices, word])];
      if (words.join() !== [...field.options].map((option) => option.value).join())
        field.replaceChildren(...words.map((word) => new Option(word)));
      field.value = word;
    },
  };
}

function inputsFor(key: Key, change: Change): Inputs {
  if (key.type.startsWith("word")) return wordInputs(key, change);
  if (key.type === "flag") {
    const field = make("input", {
      type: "checkbox",
      onchange: () => change(() => field.checked, true),
    });
    return { field, update: (value) => void (field.checked = value === true) };
  }
  const isNumber = key.type === "number" || key.type === "whole";
  if (isNumber && key.usualLow < key.usualHigh) return sliderInputs(key, change);
  const inputs = textInputs(key, change);
  inputs.field.disabled = key.type === "file";
  if (!key.type.startsWith("color") || typeof key.value !== "string") return inputs;
  const field = make("input", { type: "color", oninput: () => change(() => field.value) });
  return { field, update: (value) => void (field.value = shown(value)) };
}

/** With `explained`, the key's meaning stands under the control, and not only in its tooltip. */
export function makeControl(key: Key, change: Change, explained = false): Control {
  const { field, slider, update } = inputsFor(key, change);
  const title = titleOf(key.within);
  const named = slider ?? field;
  named.id = `control-${nextId++}`;
  named.name = key.path;
  if (slider) field.ariaLabel = `${title}, as a number`;
  const label = make("label", { htmlFor: named.id }, title);
  const help = make("small", { id: `${named.id}-help`, hidden: !explained }, key.meaning);
  named.setAttribute("aria-describedby", help.id);
  const element = make("div", { className: "control", title: `${key.meaning}\n${key.path}` });
  element.dataset.group = key.within.split(".")[0];
  element.append(label, ...(slider ? [slider] : []), field, help);
  return {
    element,
    update(now, forced = false) {
      element.hidden = !now.applies;
      update(now.value, forced);
    },
  };
}
