// Exact fractions of BigInts, always in lowest terms. No float decides a mark.

export function ratio(top, bottom = 1n) {
  let [a, b] = [top, bottom];
  while (b) [a, b] = [b, a % b];
  const divisor = a < 0n === bottom < 0n ? a : -a;
  return { top: top / divisor, bottom: bottom / divisor };
}

export const whole = (number) => ratio(BigInt(number));
export const fromText = (text) => ratio(...text.split("/").map(BigInt));
export const toFloat = (a) => Number(a.top) / Number(a.bottom);

export const negated = (a) => ratio(-a.top, a.bottom);
export const plus = (a, b) => ratio(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom);
export const minus = (a, b) => plus(a, negated(b));
export const times = (a, b) => ratio(a.top * b.top, a.bottom * b.bottom);
export const over = (a, b) => ratio(a.top * b.bottom, a.bottom * b.top);
export const exceeds = (a, b) => a.top * b.bottom > b.top * a.bottom;
export const equal = (a, b) => a.top === b.top && a.bottom === b.bottom;
export const floor = (a) => ratio(a.top / a.bottom - (a.top % a.bottom < 0n ? 1n : 0n));
