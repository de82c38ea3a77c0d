// What a student has done, and what to ask next.

const FORMAT = 1;
const RECENT = 3;

/** The stored progress, or a fresh one. An unfinished problem belongs to its own page only. */
export function resumed(stored, run) {
  if (stored?.format !== FORMAT) return { format: FORMAT, run, turn: 0, topics: {} };
  return stored.run === run ? stored : { ...stored, run, current: undefined };
}

export function recordOf(progress, topic) {
  return progress.topics[topic] ?? { best: 0, recent: [], turn: 0, last: {} };
}

/** Every second problem returns to a topic that last went wrong; the rest take turns. */
export function mixedTopic(progress, topics, random = Math.random) {
  const turnOf = (topic) => recordOf(progress, topic).turn;
  const others = topics.filter((topic) => topics.length < 2 || topic !== progress.current?.topic);
  const missed = others.filter((topic) => recordOf(progress, topic).recent.at(-1) < 100);
  const candidates = progress.turn % 2 === 0 && missed.length ? missed : others;
  const longestAgo = Math.min(...candidates.map(turnOf));
  const due = candidates.filter((topic) => turnOf(topic) === longestAgo);
  return due[Math.floor(random() * due.length)];
}

/** Starts the next of `count` variants. Each student begins at a different one. */
export function begin(progress, topic, level, count) {
  const record = (progress.topics[topic] = recordOf(progress, topic));
  const variant = ((record.last[level] ?? Math.floor(Math.random() * count)) + 1) % count;
  record.last[level] = variant;
  record.turn = ++progress.turn;
  progress.current = { topic, level, variant, first: {}, typed: [] };
}

/** Only a part's first try counts. Tells whether this was it. `points` has one entry a part. */
export function settle(progress, index, credit, points) {
  const { topic, first } = progress.current;
  if (index in first) return false;
  const record = (progress.topics[topic] = recordOf(progress, topic));
  if (Object.keys(first).length) record.recent.pop();
  first[index] = credit;
  const earned = points.reduce((sum, worth, n) => sum + worth * (first[n] ?? 0), 0);
  const available = points.reduce((sum, worth) => sum + worth);
  const percent = earned === available ? 100 : Math.min(Math.round((100 * earned) / available), 99);
  record.recent = [...record.recent, percent].slice(-RECENT);
  record.best = Math.max(record.best, percent);
  return true;
}

/** The mean of each topic's best problem, so that more practice never lowers it. */
export function summary(progress, topics) {
  const records = topics.map((topic) => recordOf(progress, topic));
  const total = records.reduce((sum, record) => sum + record.best, 0);
  return {
    percent: Math.floor((10 * total) / topics.length) / 10,
    tried: records.filter((record) => record.recent.length).length,
    topics: topics.length,
  };
}
