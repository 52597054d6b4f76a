// Making one record of two that have the same name, so that no work is lost.
// A record's `times` say when each field was set. One without them has a single `time` for all.
window.bookMerging = (() => {
  "use strict";

  const fieldsOf = (record) => Object.keys(record).filter((f) => f !== "time" && f !== "times");
  const timeOf = (record, field) =>
    Object.hasOwn(record, field) ? Number(record.times?.[field] ?? record.time) || 0 : -1;
  const timesOf = (record) =>
    Object.fromEntries(fieldsOf(record).map((field) => [field, timeOf(record, field)]));
  const text = (value) => (typeof value === "string" && value.trim() ? value : "");
  const list = (value) => (Array.isArray(value) ? value : []);
  const isDone = ({ verdict, answer }) =>
    verdict?.kind === "right" || (verdict?.kind === "open" && Boolean(text(answer)));

  // Each field as it was set last. That is all that two tabs need, since each sees the other's work.
  function latest(ours, theirs) {
    const newer = fieldsOf(theirs).filter((field) => timeOf(theirs, field) > timeOf(ours, field));
    if (!newer.length) return ours;
    const fields = Object.fromEntries(newer.map((field) => [field, theirs[field]]));
    const times = Object.fromEntries(newer.map((field) => [field, timeOf(theirs, field)]));
    return { ...ours, ...fields, times: { ...timesOf(ours), ...times } };
  }

  // The two records, the better first: by `worth`, and then by when `field` was set.
  function ranked(records, field, worth) {
    return records.toSorted((a, b) => worth(b) - worth(a) || timeOf(b, field) - timeOf(a, field));
  }

  // A verdict stays with its answer. Text for which the form has no room is set aside.
  function exercise(both) {
    const [best, other] = ranked(both, "answer", (r) => 2 * isDone(r) + Boolean(text(r.answer)));
    const [work] = ranked(both, "scratch", (r) => Boolean(text(r.scratch)));
    const answer = text(best.answer) || other.answer;
    const ticks = [best, other].filter((r) => r.answer === answer).flatMap((r) => list(r.ticks));
    const texts = both.flatMap((r) => [...list(r.setAside), r.answer, r.scratch]).filter(text);
    const hints = both.flatMap((r) => fieldsOf(r).filter((f) => f.startsWith("hint") && r[f]));
    return {
      answer,
      verdict: best.verdict ?? null,
      ticks: [...new Set(ticks)],
      scratch: work.scratch,
      setAside: [...new Set(texts)].filter((one) => one !== answer && one !== work.scratch),
      ...Object.fromEntries(hints.map((hint) => [hint, true])),
    };
  }

  // The longer run of right answers stays, unless a miss has ended it since.
  function kindOfProblem(both) {
    const [last] = ranked(both, "streak", () => 0);
    const [longest] = ranked(both, "streak", (record) => Number(record.streak) || 0);
    const { streak, due } = last.streak === 0 ? last : longest;
    return { streak, due };
  }

  // The fields of a round make sense only together. One that is under way goes before another.
  function round(both) {
    const isUnderWay = (record) =>
      list(record.marks).length > 0 && record.at < record.names?.length;
    return ranked(both, "at", isUnderWay)[0];
  }

  // A quick question that was checked goes before one that was only ticked, or not even that.
  function question(both) {
    const [best] = ranked(both, "answer", (r) => 2 * Boolean(r.first) + Boolean(r.answer));
    return { answer: best.answer, checked: best.checked, first: best.first };
  }

  function settled(name, both) {
    if (name.startsWith("exercise/")) return exercise(both);
    if (name.startsWith("practice/kind/")) return kindOfProblem(both);
    if (name.startsWith("question/")) return question(both);
    return name === "practice/round" ? round(both) : {};
  }

  // Two browsers have not seen each other's work, so the newer need not be the better.
  function merged(name, ours, theirs) {
    const byTime = latest(ours, theirs);
    return { ...byTime, ...settled(name, [ours, theirs]), times: timesOf(byTime) };
  }

  // Whether two records say the same, whenever they were written. An empty list says nothing.
  function areAlike(one, other) {
    const said = (value) => JSON.stringify(value ?? []);
    return fieldsOf({ ...one, ...other }).every((f) => said(one[f]) === said(other[f]));
  }

  return { latest, merged, areAlike, isDone, timeOf, timesOf };
})();
