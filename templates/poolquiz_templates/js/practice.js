// The practice page: chooses problems, and keeps the student's progress.
import { attachBoxes, firstUnreadable, focusPart, partsOf, refill, typedIn } from "./boxes.js";
import { attachHelp, checkProblem, pointsOf } from "./problem.js";
import { begin, mixedTopic, recordOf, resumed, settle, summary } from "./progress.js";
import { lmsStore } from "./scorm.js";
import { browserStore } from "./storage.js";
import { say, warn } from "./words.js";

const byId = (id) => document.getElementById(id);
const [page, form, chooser] = ["practice", "drill", "chooser"].map(byId);
const radios = (name) => [...page.querySelectorAll(`[name=${name}]`)];
const pools = [...document.querySelectorAll("script[data-topic]")];
const topics = radios("topic").map((radio) => radio.value).filter(Boolean);
const narrow = matchMedia("(max-width: 62rem)");

const lms = "scorm" in page.dataset ? lmsStore() : null;
const store = lms ?? browserStore(`practice ${page.dataset.run}`);
const progress = resumed(store.load(), page.dataset.run);
let scheme = null; // of the problem on show
let requests = 0;

/** The topic's variants at that level, or at the easiest one that it has. */
function poolOf(topic, level) {
  const own = pools.filter((pool) => pool.dataset.topic === topic);
  return own.find((pool) => pool.dataset.level === level) ?? own[0];
}

function unpack(pool) {
  const bytes = Uint8Array.from(atob(pool.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function showProgress() {
  for (const meter of page.querySelectorAll("[data-meter]")) {
    const { best, recent } = recordOf(progress, meter.dataset.meter);
    meter.style.setProperty("--best", best);
    meter.dataset.state = !recent.length ? "" : recent.at(-1) < 100 ? "missed" : "mastered";
    meter.textContent = recent.length ? say("topic_record", { best, last: recent.at(-1) }) : "";
    meter.parentElement.title = meter.textContent;
  }
  const overall = summary(progress, topics);
  byId("overall").value = overall.percent;
  byId("standing").textContent = say("standing", overall);
}

function showChoices() {
  const { topic, level } = progress.current;
  for (const radio of radios("topic")) radio.checked = radio.value === progress.mode;
  for (const radio of radios("level")) {
    const offered = poolOf(topic, radio.value).dataset.level === radio.value;
    radio.disabled = Boolean(progress.mode) && !offered;
    radio.checked = radio.value === (progress.mode ? level : progress.level);
  }
  byId("chosen").textContent = page.querySelector("[name=topic]:checked + *").textContent;
  byId("onward").hidden = Boolean(progress.mode);
}

/** Settles the parts that have a credit, and passes first tries on to the LMS. */
function record(credits) {
  const { topic, level } = progress.current;
  const tries = partsOf(form).flatMap((part, n) => {
    if (credits[n] === null || !settle(progress, n, credits[n], pointsOf(scheme))) return [];
    const id = `${topic}-${level}-${part.dataset.part.at(-1)}`;
    return [{ id, typed: typedIn(part), right: credits[n] === 1 }];
  });
  store.save(progress);
  showProgress();
  if (tries.length) lms?.report(summary(progress, topics), tries);
}

/** On a narrow screen the givens stay in view, if they leave room to type. */
function pinGivens() {
  const height = form.querySelector(".givens")?.offsetHeight ?? 0;
  const pinned = narrow.matches && height < 0.36 * screen.height && height < 0.6 * innerHeight;
  form.classList.toggle("pinned", pinned);
  document.documentElement.style.setProperty("--pinned", `${pinned ? height : 0}px`);
}

/** Shows the unfinished problem if there is no `topic`, and else a new one of that topic. */
async function show(topic) {
  const request = ++requests;
  form.setAttribute("aria-busy", true);
  const { current } = progress;
  const pool = topic ? poolOf(topic, progress.level) : poolOf(current.topic, current.level);
  const variants = await unpack(pool);
  if (request !== requests) return;
  if (topic) begin(progress, topic, pool.dataset.level, variants.length);
  const variant = variants[progress.current.variant];
  scheme = variant.parts;
  byId("problem").innerHTML = variant.html;
  byId("outcome").textContent = "";
  partsOf(form).forEach((part, n) => refill(part, progress.current.typed[n]));
  attachHelp(form, scheme, (index) => record(scheme.map((_, n) => (n === index ? 0 : null))));
  store.save(progress);
  showChoices();
  form.hidden = false;
  form.setAttribute("aria-busy", false);
  pinGivens();
}

const nextTopic = () => progress.mode || mixedTopic(progress, topics);

async function moveOn(topic) {
  await show(topic);
  page.querySelector(".stage").scrollIntoView({ block: "start" });
  form.querySelector("h2").focus({ preventScroll: true });
}

function check() {
  const credits = checkProblem(form, scheme);
  record(credits);
  return credits;
}

function bringFeedbackIntoView(part) {
  part.querySelector(".feedback").scrollIntoView({ block: "nearest" });
}

function finish() {
  lms.finish();
  page.hidden = true;
  byId("finished").hidden = false;
  byId("finished").focus();
}

attachBoxes(form, (part) => {
  const index = partsOf(form).indexOf(part);
  const credits = check();
  const open = credits.findIndex((credit) => credit !== 1);
  if (firstUnreadable(form)) return;
  if (credits[index] !== 1) bringFeedbackIntoView(part);
  else if (open < 0) byId(progress.mode ? "another" : "onward").focus();
  else focusPart(partsOf(form)[index + 1] ?? partsOf(form)[open]);
});
form.addEventListener("input", () => {
  progress.current.typed = partsOf(form).map(typedIn);
  store.save(progress);
});
byId("check").addEventListener("click", () => {
  const missed = partsOf(form)[check().findIndex((credit) => credit !== null && credit < 1)];
  if (missed && !firstUnreadable(form)) bringFeedbackIntoView(missed);
});
byId("another").addEventListener("click", () => moveOn(progress.current.topic));
byId("onward").addEventListener("click", () => moveOn(nextTopic()));
page.addEventListener("change", ({ target }) => {
  if (target.name === "topic") progress.mode = target.value;
  else if (target.name === "level") progress.level = target.value;
  else return;
  const staying = target.name === "level" && !progress.mode && progress.current?.topic;
  show(staying || nextTopic());
});
// A tap closes the list of topics; arrow keys, whose clicks have no detail, leave it open.
chooser.addEventListener("click", ({ target, detail }) => {
  if (narrow.matches && detail && target.closest("label")) chooser.open = false;
});
narrow.addEventListener("change", () => (chooser.open = !narrow.matches));
addEventListener("resize", pinGivens);
store.onChangeElsewhere((other) => {
  progress.topics = resumed(other, progress.run).topics;
  showProgress();
});

if (lms) {
  byId("finish").hidden = false;
  byId("finish").addEventListener("click", finish);
  addEventListener("pagehide", finish);
} else if ("scorm" in page.dataset) warn("no_lms");
if (!radios("topic").some((radio) => radio.value === progress.mode)) progress.mode = topics[0];
progress.level ??= pools[0].dataset.level;
chooser.open = !narrow.matches;
page.hidden = false;
showProgress();
show(progress.current ? null : nextTopic());
