// One problem on the practice page: its marks, hints and figures.
import { boxesOf, complaintOf, firstUnreadable, flag, partsOf } from "./boxes.js";
import { isUnreadable, placeOf, readPart } from "./boxes.js";
import { cellsOf, close, markPart, mistakesBehind } from "./marking.js";
import { floor, fromText, plus, ratio, times, toFloat, whole } from "./rational.js";
import { attachSweep } from "./sweep.js";
import { announce, say } from "./words.js";

/** In hundredths of a mark. As in the gradebook, each part is rounded before the sum. */
function hundredths(rules, credit = whole(1)) {
  const exact = times(times(fromText(rules.points), credit), whole(100));
  return toFloat(floor(plus(exact, ratio(1n, 2n))));
}

export const pointsOf = (scheme) => scheme.map((rules) => hundredths(rules));

function verdictOf({ credit, followedThrough }) {
  if (!credit.top) return "wrong";
  if (credit.top < credit.bottom) return followedThrough ? "partly_carried" : "partly";
  return followedThrough ? "carried" : "right";
}

/** Failing an exact match, a mistake is suggested if it accounts for two or more wrong cells. */
function showDiagnosis(part, rules, answer, mark) {
  const missed = mark.matched.map((right, n) => !right && answer[n] !== null);
  const guessing = !mark.mistakes.length && missed.filter(Boolean).length > 1;
  const names = guessing ? mistakesBehind(rules, answer, missed) : mark.mistakes;
  for (const item of part.querySelectorAll("[data-mistake]")) {
    item.hidden = !names.includes(item.dataset.mistake);
  }
  const lead = names.length > 1 ? "several_mistakes" : guessing && names.length && "likely_mistake";
  part.querySelector(".lead").textContent = lead ? say(lead) : "";
}

function showMark(part, rules, answer, mark) {
  const boxes = boxesOf(part).filter((box) => box.type === "text" || box.checked);
  boxes.forEach((box, n) => isUnreadable(box) || flag(box, mark.matched[n] ? "right" : "wrong"));
  const verdict = verdictOf(mark);
  const right = mark.matched.filter(Boolean).length;
  part.dataset.verdict = verdict;
  part.querySelector(".verdict").textContent = say(verdict, { right, boxes: boxes.length });
  const [earned, points] = [hundredths(rules, mark.credit) / 100, hundredths(rules) / 100];
  part.querySelector(".earned").textContent = say("earned", { earned, points });
  const places = boxes.filter((_, n) => !mark.matched[n]).map(placeOf).join("; ");
  part.querySelector(".places").textContent = right && places ? say("look_at", { places }) : "";
  showDiagnosis(part, rules, answer, mark);
}

/** Marks every part. Gives each one's credit, or null if it is unfinished or partly unreadable. */
export function checkProblem(root, scheme) {
  const parts = partsOf(root);
  const answers = parts.map((part, index) => {
    for (const box of boxesOf(part)) flag(box, "");
    const key = cellsOf(scheme[index], scheme[index].key);
    return readPart(part, (reading, n) => close(scheme[index], reading, key[n]));
  });
  const news = [];
  let [earned, points] = [0, 0];
  const credits = parts.map((part, index) => {
    const feedback = part.querySelector(".feedback");
    const mark = answers[index] && markPart(scheme, index, answers);
    feedback.hidden = !mark;
    if (mark) showMark(part, scheme[index], answers[index], mark);
    const text = `${complaintOf(part)} ${mark ? feedback.innerText : ""}`.trim();
    if (text) news.push(say("part_news", { letter: part.dataset.part.at(-1), text }));
    earned += mark ? hundredths(scheme[index], mark.credit) : 0;
    points += hundredths(scheme[index]);
    const finished = mark && !answers[index].includes(null);
    return finished && !complaintOf(part) ? toFloat(mark.credit) : null;
  });
  const marked = answers.some(Boolean);
  const outcome = [
    marked && say("score", { earned: earned / 100, points: points / 100 }),
    firstUnreadable(root) ? say("costs_nothing") : !marked && say("type_first"),
  ];
  const line = outcome.filter(Boolean).join(" ");
  document.getElementById("outcome").textContent = line;
  announce([...news, line].join(" "));
  firstUnreadable(root)?.focus();
  return credits;
}

function revealHint(part, button, onWorking) {
  const [hint, next] = part.querySelectorAll(".hint[hidden]");
  hint.hidden = false;
  if (!("free" in hint.dataset)) onWorking();
  if (next) {
    button.textContent = next.dataset.button;
    announce(hint.innerText);
    hint.scrollIntoView({ block: "nearest" });
  } else {
    hint.focus();
    button.hidden = true;
  }
}

/** `onWorking(index)` is called whenever the student sees some of that part's working. */
export function attachHelp(root, scheme, onWorking) {
  partsOf(root).forEach((part, index) => {
    part.querySelector(".next-hint").addEventListener("click", ({ currentTarget }) => {
      revealHint(part, currentTarget, () => onWorking(index));
    });
    part.querySelector(".watch")?.addEventListener("click", ({ currentTarget }) => {
      const figure = part.querySelector(".sweep");
      figure.hidden = !figure.hidden;
      currentTarget.setAttribute("aria-expanded", !figure.hidden);
      figure.scrollIntoView({ block: "nearest" });
      onWorking(index);
    });
    if (scheme[index].sweep) attachSweep(part.querySelector(".sweep"), scheme[index].sweep);
  });
}
