// Applies the marking scheme that Python worked out, as poolquiz/marking.py does.
// An answer is a flat list of cells: fractions, a choice's letter, or null for an empty box.
import { equal, exceeds, floor, fromText, minus, negated, over } from "./rational.js";
import { plus, ratio, times, whole } from "./rational.js";

const ZERO = whole(0);
const ONE = whole(1);
const ROUNDING = ratio(1n, 200n);

const largest = (args) => args.reduce((best, arg) => (exceeds(arg, best) ? arg : best));
const OPERATIONS = {
  "+": (args) => args.reduce(plus),
  "×": (args) => args.reduce(times),
  "−": ([a, b]) => minus(a, b),
  "/": ([a, b]) => over(a, b),
  max: largest,
  min: (args) => negated(largest(args.map(negated))),
  floor: ([a]) => floor(a),
  ceil: ([a]) => negated(floor(negated(a))),
  differs: ([a, b]) => (equal(a, b) ? ZERO : ONE),
  at_first_max(args) {
    const scores = args.slice(0, args.length / 2);
    return args[scores.length + scores.indexOf(largest(scores))];
  },
};

/** The value of a stored formula, or null if it needs a cell that the student left out. */
export function evaluate(formula, answers) {
  if (typeof formula === "string") return fromText(formula);
  const [operation, terms] = formula;
  if (operation === "answer") return answers[terms[0]]?.[terms[1]] ?? null;
  const args = terms.map((term) => evaluate(term, answers));
  return args.includes(null) ? null : OPERATIONS[operation](args);
}

export const cellsOf = (part, texts) => (part.kind === "choice" ? texts : texts.map(fromText));

export function close(part, written, expected) {
  if (written === null || part.kind === "choice") return written === expected;
  const tolerance = fromText(part.tolerance);
  const margin = tolerance.top || 100n % expected.bottom === 0n ? tolerance : ROUNDING;
  return !exceeds(minus(written, expected), margin) && !exceeds(minus(expected, written), margin);
}

function compare(part, answer, key, weights) {
  const matched = key.map((expected, n) => close(part, answer[n], expected));
  const weigh = (counted) => counted.reduce((sum, yes, n) => sum + yes * (weights[n] ?? 1), 0);
  return { matched, credit: over(whole(weigh(matched)), whole(weigh(key.map(() => true)))) };
}

/** Cell weights under which a grid of zeros earns at most a quarter. */
function zeroCappedWeights(key) {
  const zeros = key.filter((value) => !value.top).length;
  if (4 * zeros <= key.length || zeros === key.length) return [];
  return key.map((value) => (value.top ? 3 * zeros : key.length - zeros));
}

// Zeros all through would carry themselves forward for no work.
const showsWork = (answer) => answer?.some((value) => value?.top);

function followThrough(part, answer, answers, key) {
  const usable = answers.map((earlier) => (showsWork(earlier) ? earlier : null));
  const own = part.follows.map((formula) => evaluate(formula, usable));
  if (own.includes(null) || own.every((value, n) => equal(value, key[n]))) return null;
  if (part.kind === "grid" && !showsWork(answer)) return null;
  return compare(part, answer, own, part.kind === "grid" ? zeroCappedWeights(own) : []);
}

/** The named mistakes that give the student's value in each of the chosen cells. */
export function mistakesBehind(part, answer, chosen) {
  const fits = (expected, n) => !chosen[n] || close(part, answer[n], expected);
  return part.wrong.flatMap((wrong) => (cellsOf(part, wrong.key).every(fits) ? wrong.names : []));
}

/** `answers` has one entry a part, with null for a blank or unreadable one. */
export function markPart(parts, index, answers) {
  const [part, answer] = [parts[index], answers[index]];
  const key = cellsOf(part, part.key);
  const direct = { ...compare(part, answer, key, part.weights), followedThrough: false };
  if (equal(direct.credit, ONE)) return { ...direct, mistakes: [] };
  const mistakes = mistakesBehind(part, answer, key.map(() => true));
  const carried = followThrough(part, answer, answers, key);
  if (!carried || !exceeds(carried.credit, direct.credit)) return { ...direct, mistakes };
  const excused = equal(carried.credit, ONE);
  return { ...carried, followedThrough: true, mistakes: excused ? [] : mistakes };
}
