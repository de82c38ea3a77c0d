// The twin of poolquiz/reading/numbers.py; tests/typed_answers.json holds the two together.
import { fromText, negated, over, plus, ratio, times } from "./rational.js";

const LONGEST_NUMBER = 60;
const SPACE = /[\p{White_Space}\x1c-\x1f]/u; // eslint-disable-line no-control-regex
const RAISED = /[²³¹⁰-₟]/; // normalizing would make 32 of 3²
const SIGNED = /^['=≈~]? ?([-+]?) ?(.*)$/;
const DECIMAL = /^(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?$/;
const GROUPED = /^([1-9][0-9]{0,2}([,. '])(?:[0-9]{2,3}\2)*[0-9]{3})(?:(?!\2)[.,]([0-9]+))?$/;
const FRACTION = /^([0-9]+(?:\.[0-9]+)?) ?\/ ?(-?[0-9]+)$/;
const MIXED = /^([0-9]+) ([0-9]+) ?\/ ?([0-9]+)$/;
const MONTH = "(?:jan|feb|m[aä]r|mrz|a[pbv]r|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?";
const DATE = new RegExp(
  "^(?:[0-9]{1,4}([-/.])[0-9]{1,2}\\1[0-9]{2,4}(?:[ T].*)?" +
    `|[0-9]{1,2}[-/. ]*${MONTH}[-/ 0-9]*|${MONTH}[-/ ]*[0-9][-/, 0-9]*)$`,
  "iu",
);

/** Its message is the cause, for which the page has a sentence `unreadable_<cause>`. */
export class Unreadable extends Error {}

function strippedLength(text) {
  const filled = [...text].map((character) => !SPACE.test(character));
  return filled.lastIndexOf(true) - filled.indexOf(true) + 1;
}

function tidy(text) {
  return text
    .replace(/(?=[¼-¾⅐-⅞])/g, " ")
    .normalize("NFKC")
    .replace(/[−–—‐‑‒]/g, "-")
    .replace(/[⁄∕÷]/g, "/")
    .replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, "")
    .replaceAll("’", "'")
    .split(SPACE)
    .filter(Boolean)
    .join(" ");
}

function decimal(body) {
  const [digits, exponent = 0] = body.split(/e/i);
  const [units, places = ""] = digits.split(/[.,]/);
  const shift = BigInt(Number(exponent) - places.length);
  const scale = shift < 0n ? ratio(1n, 10n ** -shift) : ratio(10n ** shift);
  return times(fromText(units + places), scale);
}

function quotient(top, bottom) {
  if (!BigInt(bottom)) throw new Unreadable("over_zero");
  return over(decimal(top), fromText(bottom));
}

function magnitudes(body, counts) {
  const grouped = GROUPED.exec(body);
  if (grouped) {
    const [, digits, mark, places = ""] = grouped;
    const thousands = decimal(`${digits.replaceAll(mark, "")}.${places}`);
    if (!DECIMAL.test(body)) return [thousands];
    if (counts) return body.endsWith(".000") ? [decimal(body), thousands] : [thousands];
    return mark === "," ? [decimal(body), thousands] : [decimal(body)];
  }
  if (DECIMAL.test(body)) return [decimal(body)];
  const fraction = FRACTION.exec(body);
  if (fraction) return [quotient(fraction[1], fraction[2])];
  const mixed = MIXED.exec(body);
  if (mixed) return [plus(fromText(mixed[1]), quotient(mixed[2], mixed[3]))];
  throw new Unreadable(DATE.test(body) ? "a_date" : "not_a_number");
}

/** What the text can mean: nothing if it is blank, and two numbers if it is ambiguous. */
export function readings(text, counts) {
  if (strippedLength(text) > LONGEST_NUMBER) throw new Unreadable("too_long");
  if (RAISED.test(text)) throw new Unreadable("not_a_number");
  const tidied = tidy(text);
  if (!tidied) return [];
  const [, sign, body] = SIGNED.exec(tidied);
  return magnitudes(body, counts).map((value) => (sign === "-" ? negated(value) : value));
}
