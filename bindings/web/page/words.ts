// The engine's names and messages, in the page's own words.
import { withCommas } from "./dom.js";
import type { Key } from "./protocol.js";

/** "Vision radius" for `vision.radius`, and "Cohesion" for `cohesion.weight`. */
export function titleOf(within: string): string {
  const words = within
    .replace(/^lod\./, "level of detail ")
    .replace(/^look\.|\.weight$/, "")
    .replace(/[._]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function sentence(text: string): string {
  return /[.?]\)?$/.test(text) ? text : `${text}.`;
}

function withPlainLimits(message: string): string {
  return message
    .replace(/from 1e-9 to 1e9/g, "above 0")
    .replace(/from 0 to 1e9/g, "of 0 or more")
    .replace(/(, each)? from -1e9 to 1e9/g, "")
    .replace(/\b1e(\d)\b/g, (number) => withCommas(Number(number)));
}

/** About a value that a control was given. */
export function aboutValue(message: string, keys: Key[]): string {
  let plain = message.replace(/^\S*:\d+: /, "").replace(/ \((\S*:\d+|the default)\)/g, "");
  // The longer first, since a path may begin with another.
  for (const { path, within } of [...keys].sort((a, b) => b.path.length - a.path.length))
    plain = plain.replaceAll(`${path} = `, `${titleOf(within)} `).replaceAll(path, titleOf(within));
  plain = plain
    .replace(/ of species\.(\S+)/, " of $1")
    .replace(/names \S+ \S.*, which is not.*/, "$&. Put commas between names");
  // Where the value is beyond those limits, they have to be named.
  return sentence(/not -?\d{10}|not -?[\d.]+e/.test(plain) ? plain : withPlainLimits(plain));
}

/** About a scene's text, which is called `name`. */
export function aboutScene(message: string, name: string): string {
  const missing = /can't read (.+?):/.exec(message)?.[1].split("/").pop();
  if (missing) return `${name} needs the file ${missing}. Press Load, and choose them together.`;
  return sentence(
    message
      .replace(/^scene:(\d+)(:\d+)?: /, `In line $1 of ${name}, `)
      .replace(/not valid TOML: (Error while parsing [^:]*: )?/, "this isn't written as a scene: ")
      .replace(/^scene: /, `In ${name}, `)
      .replace(/\(scene:(\d+)\)/g, "(line $1)")
      .replace(/(^|\s)\/(?:[^\s/]+\/)*(?=[^\s/]+\.\w+\b)/g, "$1"),
  );
}
