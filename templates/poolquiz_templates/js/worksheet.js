// Keeps what is typed on a worksheet, and saves it as a response file.
import { attachBoxes, boxesOf, complaintOf, firstUnreadable, flag } from "./boxes.js";
import { focusPart, partsOf, readPart, refill, typedIn } from "./boxes.js";
import { browserStore } from "./storage.js";
import { announce, say } from "./words.js";

const form = document.getElementById("sheet");
const { run, sheet } = form.dataset;
const parts = partsOf(form);
const identity = [...form.querySelectorAll(".identity input")];
const outcome = document.getElementById("outcome");
const store = browserStore(`worksheet ${run} ${sheet}`);

function response() {
  const student = Object.fromEntries(identity.map((box) => [box.name, box.value]));
  return {
    format: 1,
    run,
    sheet,
    saved: new Date().toISOString(),
    ...(identity.length ? { student } : {}),
    answers: Object.fromEntries(parts.map((part) => [part.dataset.part, typedIn(part)])),
  };
}

function showCount() {
  const answered = parts.filter((part) => [typedIn(part)].flat(2).join("").trim()).length;
  document.getElementById("count").textContent = say("answered", { answered, parts: parts.length });
}

function restore(record) {
  for (const box of identity) box.value = record?.student?.[box.name] ?? "";
  for (const part of parts) {
    refill(part, record?.answers?.[part.dataset.part]);
    for (const box of boxesOf(part)) flag(box, "");
    readPart(part);
  }
  outcome.textContent = "";
  showCount();
}

function download() {
  if (identity.length && identity.every((box) => !box.value.trim())) {
    outcome.textContent = say("name_first");
    identity[0].focus();
    return;
  }
  const owner = identity.flatMap((box) => box.value.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []);
  const file = `${[...[sheet, ...owner].join("-")].slice(0, 50).join("")}.json`;
  const content = new Blob([JSON.stringify(response())], { type: "application/json" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(content), download: file }).click();
  for (const part of parts) readPart(part);
  const unreadable = parts.filter(complaintOf).map((part) => part.dataset.part);
  const facts = { file, parts: unreadable.join(", ") };
  outcome.textContent = say(unreadable.length ? "saved_unreadable" : "saved", facts);
  firstUnreadable(form)?.focus();
}

attachBoxes(form, (part) => {
  const next = parts[parts.indexOf(part) + 1];
  if (next) focusPart(next);
  else document.getElementById("save").focus();
});
form.addEventListener("input", () => {
  store.save(response());
  outcome.textContent = "";
  showCount();
});
form.addEventListener("focusout", ({ target }) => {
  if (!target.matches(".boxes [type=text]")) return;
  const part = target.closest("[data-part]");
  const before = complaintOf(part);
  readPart(part);
  if (complaintOf(part) && complaintOf(part) !== before) announce(complaintOf(part));
});
document.getElementById("save").addEventListener("click", download);
document.getElementById("clear").addEventListener("click", () => {
  if (!confirm(say("really_clear"))) return;
  restore(null);
  store.save(null);
});
store.onChangeElsewhere(restore);
restore(store.load());
for (const element of document.querySelectorAll(".needs-script")) element.hidden = false;
