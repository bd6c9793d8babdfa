// A key's value as text, in a link and in a field.
import type { Value } from "../src/types.js";

/** JSON, but for the two numbers that it lacks: `inf`, and whole ones beyond 2^53. */
export function writeValue(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(writeValue).join(", ")}]`;
  if (value === Infinity) return "inf";
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

function isValue(parsed: unknown): parsed is Value {
  return Array.isArray(parsed) ? parsed.every(isValue) : typeof parsed !== "object";
}

/** What is no JSON is a bare word, for the engine to accept or refuse. */
export function readValue(text: string): Value {
  const word = text.trim();
  if (/^(inf|∞)$/i.test(word)) return Infinity;
  if (/^-?\d{16,}$/.test(word)) return BigInt(word);
  if (/^[+-]?(\d+[.,]?\d*|[.,]\d+)$/.test(word)) return Number(word.replace(",", "."));
  try {
    const value = JSON.parse(word) as unknown;
    return isValue(value) ? value : word;
  } catch {
    return word;
  }
}

const NAME_LISTS = ["names", "species_names"];
const NUMBER_LISTS = ["vector", "numbers", "number_or_vector", "number_or_range", "colors"];

/**
 * As `readValue`, for a key of that type. A list needs no brackets, and a number may have its
 * thousands marked. A whole one has no decimals.
 */
export function readTyped(text: string, type: string): Value {
  const word = text.trim().replace(/°$/, "");
  const entries = word.split(",").map((entry) => entry.trim());
  if (NAME_LISTS.includes(type) && !/^["[]/.test(word)) return entries.filter(Boolean);
  // Where one number would do too, "1,5" is a number with a decimal comma.
  const isList = entries.length > 1 && (type === "vector" || !/^[+-]?\d*,\d+$/.test(word));
  if (NUMBER_LISTS.includes(type) && isList && !word.startsWith("[")) return entries.map(readValue);
  const whole = type === "whole";
  const grouped = /^[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*$/.exec(word);
  if (!grouped) return readValue(word);
  const [, mark, more] = grouped;
  const digits = word.replaceAll(mark, "");
  if (whole || more || !",.".includes(mark)) return readValue(digits);
  if (mark === ".") return readValue(word);
  throw new Error(
    `"${word}" could mean ${digits} or ${Number(word.replace(",", "."))}. Type one of those.`,
  );
}
