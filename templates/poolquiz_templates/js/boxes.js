// Answer boxes, for the worksheet and the practice page. A part is a fieldset of inputs.
import { Unreadable, readings } from "./numbers.js";
import { say } from "./words.js";

export const partsOf = (root) => [...root.querySelectorAll("[data-part]")];
export const boxesOf = (part) => [...part.querySelectorAll(".boxes input")];
const isChoice = (part) => part.dataset.kind === "choice";

/** A part's answer exactly as typed: a string, a list of them for a shape, or a grid's rows. */
export function typedIn(part) {
  const boxes = boxesOf(part);
  if (isChoice(part)) return boxes.find((box) => box.checked)?.value ?? "";
  const texts = boxes.map((box) => box.value);
  if (part.dataset.kind !== "grid") return part.dataset.kind === "shape" ? texts : texts[0];
  const width = Number(part.dataset.columns);
  const row = (_, r) => texts.slice(r * width, (r + 1) * width);
  return Array.from({ length: texts.length / width }, row);
}

export function refill(part, typed) {
  const texts = [typed].flat(2);
  boxesOf(part).forEach((box, n) => {
    if (isChoice(part)) box.checked = box.value === typed;
    else box.value = texts[n] ?? "";
  });
}

/** Shows a box as "right", "wrong" or "unreadable", or with "" as it was. */
export function flag(box, state) {
  box.parentElement.dataset.state = state;
  box.setAttribute("aria-invalid", state === "wrong" || state === "unreadable");
  if (state) box.setAttribute("aria-describedby", `word-box_${state}`);
  else box.removeAttribute("aria-describedby");
}

export const placeOf = (box) => box.getAttribute("aria-label");

/**
 * A part's cells, or null if none has a value. An unreadable box is pointed out, and has none.
 * Of two readings of box n, the one that `isRight(reading, n)` accepts is taken.
 */
export function readPart(part, isRight = () => false) {
  if (isChoice(part)) return typedIn(part) ? [typedIn(part)] : null;
  const complaints = [];
  const cells = boxesOf(part).map((box, n, boxes) => {
    try {
      const meanings = readings(box.value, "counts" in part.dataset);
      if (meanings.length < 2) return meanings[0] ?? null;
      const meant = meanings.find((meaning) => isRight(meaning, n));
      if (meant) return meant;
      throw new Unreadable("ambiguous");
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const cause = say(`unreadable_${error.message}`);
      complaints.push(boxes.length > 1 ? say("at", { place: placeOf(box), cause }) : cause);
      flag(box, "unreadable");
      return null;
    }
  });
  if (complaintOf(part) !== (complaints[0] ?? "")) {
    part.querySelector(".complaint").textContent = complaints[0] ?? "";
  }
  return cells.every((cell) => cell === null) ? null : cells;
}

export const complaintOf = (part) => part.querySelector(".complaint").textContent;
export const isUnreadable = (box) => box.parentElement.dataset.state === "unreadable";
export const firstUnreadable = (root) => root.querySelector("[data-state=unreadable] input");

/** Left and right move the caret until it reaches an end of the text. */
function neighbour(box, key) {
  const part = box.closest("[data-part]");
  const [boxes, width] = [boxesOf(part), Number(part.dataset.columns)];
  const step = {
    ArrowUp: -width,
    ArrowDown: width,
    ArrowLeft: box.selectionStart === 0 && -1,
    ArrowRight: box.selectionEnd === box.value.length && 1,
  }[key];
  return step ? boxes[boxes.indexOf(box) + step] : undefined;
}

function moveTo(box) {
  box.focus();
  box.select();
}

/** A phone's number pad lacks a minus sign, a slash and often Enter, so the page lends them. */
function lendKeys(form, enter) {
  const keys = document.getElementById("keys");
  let box = null;
  form.addEventListener("pointerdown", ({ target }) => {
    if (target.matches(".boxes [type=text]")) target.inputMode = "decimal";
  });
  form.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".boxes [type=text]")) return;
    box = target;
    for (const other of boxesOf(box.closest("[data-part]"))) other.inputMode = "decimal";
    box.closest(".boxes").after(keys);
  });
  keys.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  keys.addEventListener("click", ({ target }) => {
    const key = target.closest("button")?.value;
    if (!key) return;
    box.focus();
    if (key === "enter") return enter(box);
    const { selectionStart: start, selectionEnd: end } = box;
    if (key !== "-" || end - start === box.value.length) box.setRangeText(key, start, end, "end");
    else box.value = /^[-−]/.test(box.value) ? box.value.slice(1) : `-${box.value}`;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

/** Arrows move within a part, and Enter moves on; from a part's last box it calls `onEnd`. */
export function attachBoxes(form, onEnd) {
  function enter(box) {
    const part = box.closest("[data-part]");
    const next = !isChoice(part) && boxesOf(part)[boxesOf(part).indexOf(box) + 1];
    if (next) moveTo(next);
    else onEnd(part);
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (!target.matches(".boxes input")) return;
    const part = target.closest("[data-part]");
    for (const box of isChoice(part) ? boxesOf(part) : [target]) flag(box, "");
    if (!firstUnreadable(part)) part.querySelector(".complaint").textContent = "";
  });
  form.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const modified = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey;
    if (!target.matches(".boxes input") || modified || event.isComposing) return;
    const next = target.type === "text" && neighbour(target, key);
    if (!next && key !== "Enter") return;
    event.preventDefault();
    if (next) moveTo(next);
    else enter(target);
  });
  if (matchMedia("(pointer: coarse)").matches) lendKeys(form, enter);
}

/** Puts the cursor in the first box of a part, or on its chosen option. */
export function focusPart(part) {
  moveTo(boxesOf(part).find((box) => box.checked) ?? boxesOf(part)[0]);
}
