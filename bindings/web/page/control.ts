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

/** Takes a function, since reading what was typed can fail too. */
type Change = (read: () => Value) => void;

let nextId = 0;

function shown(value: Value): string {
  if (typeof value === "string") return value;
  const long = typeof value === "number" && Number.isFinite(value) && !Number.isInteger(value);
  return writeValue(long ? Number(value.toPrecision(4)) : value);
}

function textInputs(key: Key, change: Change): Inputs {
  const field = make("input", { type: "text", spellcheck: false, autocomplete: "off" });
  let latest = "";
  field.onchange = () => change(() => readTyped(field.value, key.type === "whole"));
  return {
    field,
    update(value, forced) {
      if (forced || shown(value) !== latest || document.activeElement !== field)
        field.value = shown(value);
      latest = shown(value);
    },
  };
}

/** The usual range, widened for the scene's own value. One that was typed leaves it as it is. */
function endsOf({ usualLow, usualHigh, original }: Key): [low: number, high: number] {
  const own = Number(original);
  if (!Number.isFinite(own)) return [usualLow, usualHigh];
  return [Math.min(usualLow, own), own > usualHigh ? Number((2 * own).toPrecision(1)) : usualHigh];
}

function sliderInputs(key: Key, change: Change): Inputs {
  const text = textInputs(key, change);
  const slider = make("input", { type: "range" });
  slider.oninput = () => change(() => slider.valueAsNumber);
  const [low, high] = endsOf(key);
  const fine = 10 ** Math.floor(Math.log10((high - low) / 100));
  Object.assign(slider, {
    min: low,
    max: high,
    step: key.type === "whole" ? Math.max(fine, 1) : fine,
  });
  const fill = (): void =>
    slider.style.setProperty("--filled", String((slider.valueAsNumber - low) / (high - low)));
  slider.addEventListener("input", fill);
  return {
    field: text.field,
    slider,
    update(value, forced) {
      // The engine's answer may be about an earlier moment of a drag.
      if (forced || !slider.matches(":active"))
        slider.value = String(Math.min(Number(value), high));
      slider.ariaValueText = `${shown(value)} ${key.unit}`.trim();
      fill();
      text.update(value, forced);
    },
  };
}

function wordInputs(key: Key, change: Change): Inputs {
  const field = make("select");
  field.onchange = () => change(() => readValue(field.value));
  return {
    field,
    update(value) {
      // A list of one word per axis is a choice too, while the scene has it.
      const words = [...new Set([...key.choices, shown(value)])];
      if (words.join() !== [...field.options].map((option) => option.value).join())
        field.replaceChildren(...words.map((word) => new Option(word)));
      field.value = shown(value);
    },
  };
}

function inputsFor(key: Key, change: Change): Inputs {
  if (key.type.startsWith("word")) return wordInputs(key, change);
  if (key.type === "flag") {
    const field = make("input", { type: "checkbox", onchange: () => change(() => field.checked) });
    return { field, update: (value) => void (field.checked = value === true) };
  }
  const isNumber = key.type === "number" || key.type === "whole";
  if (isNumber && key.usualLow < key.usualHigh) return sliderInputs(key, change);
  const inputs = textInputs(key, change);
  inputs.field.disabled = key.type === "file";
  if (!key.type.startsWith("color") || !/^#\w{6}$/.test(shown(key.value))) return inputs;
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
