// What the book remembers, in this browser alone: named records, each a plain object.
// Each record has a key of its own and is read anew before every change, so tabs can work side by side.
window.bookStore = (() => {
  "use strict";

  const FORMAT = "glm-book-progress";
  const VERSION = 1; // a later version must still read tests/browser/progress-version-1.json
  const PREFIX = `${FORMAT}/${VERSION}/`;
  // These two are about this browser, so they are no records, and are not exported.
  const [EXPORTED_AT, ASKED_TO_KEEP] = [`${FORMAT}/exported`, `${FORMAT}/asked`];
  const WORK = ["answer", "scratch", "verdict", "streak"];
  const { latest, merged, areAlike, timeOf, timesOf } = window.bookMerging;

  const unsaved = new Map(); // what the browser would not take lasts as long as the page
  const watchers = [];
  const isRecord = (value) => value instanceof Object && !Array.isArray(value);

  function changed() {
    for (const watcher of watchers) watcher();
  }

  // Storage may be switched off, full, or hold something that is no JSON.
  function attempt(action, otherwise) {
    try {
      return action();
    } catch {
      return otherwise;
    }
  }

  function write(key, text) {
    localStorage.setItem(key, text);
    return localStorage instanceof Storage; // and not the stand-in of tools/extension/theme.py
  }

  const hasStorage = attempt(() => write(FORMAT, "in use"), false);

  function parsed(text) {
    const record = attempt(() => JSON.parse(text));
    return isRecord(record) ? record : {};
  }

  function get(name) {
    const saved = parsed(attempt(() => localStorage.getItem(PREFIX + name)));
    return unsaved.has(name) ? latest(unsaved.get(name), saved) : saved;
  }

  function put(name, record) {
    if (attempt(() => write(PREFIX + name, JSON.stringify(record)), false)) unsaved.delete(name);
    else unsaved.set(name, record);
  }

  // A browser may clear a site's storage unless it is asked not to. Firefox puts the question to
  // the learner, so we ask once, and only when there is something to lose.
  function askToKeep() {
    if (!hasStorage || localStorage.getItem(ASKED_TO_KEEP)) return;
    attempt(() => write(ASKED_TO_KEEP, "yes"));
    navigator.storage?.persist?.().catch(() => {});
  }

  function update(name, fields) {
    const [old, time] = [get(name), Date.now()];
    const times = timesOf(old);
    // A change comes after what it changes, even if that is from a computer whose clock is ahead.
    for (const field of Object.keys(fields)) times[field] = Math.max(time, timeOf(old, field) + 1);
    put(name, { ...old, ...fields, time, times });
    if (fields.verdict || fields.checked) askToKeep();
    changed();
  }

  function names(prefix = "") {
    const keys = attempt(() => Object.keys(localStorage), []);
    const saved = keys
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => key.slice(PREFIX.length));
    return [...new Set([...saved, ...unsaved.keys()])].filter((name) => name.startsWith(prefix));
  }

  function exportText() {
    const records = Object.fromEntries(names().map((name) => [name, get(name)]));
    attempt(() => write(EXPORTED_AT, Date.now()));
    changed();
    return JSON.stringify({ format: FORMAT, version: VERSION, records }, null, 2);
  }

  // When the learner last wrote or checked something in this record. It is 0 if they never have.
  function workedAt(record) {
    const filled = WORK.filter((field) => (record[field] ?? "") !== "");
    return Math.max(0, ...filled.map((field) => timeOf(record, field)));
  }

  // How many exercises, questions and kinds of problem have been worked on since the last export.
  function unexported() {
    const since = Number(attempt(() => localStorage.getItem(EXPORTED_AT), 0));
    const isNew = (record) => workedAt(record) > since;
    return ["exercise/", "question/", "practice/kind/"].flatMap(names).map(get).filter(isNew)
      .length;
  }

  // Returns how many records the file has added to.
  function importText(text) {
    const file = attempt(() => JSON.parse(text));
    if (file?.format === FORMAT && file.version > VERSION) {
      throw new Error("That file is from a newer edition of the book. Update your copy first.");
    }
    const isOurs = file?.format === FORMAT && file.version === VERSION && isRecord(file.records);
    if (!isOurs || !Object.values(file.records).every(isRecord)) {
      throw new Error("That is not a file that this book has exported. Nothing was changed.");
    }
    let count = 0;
    for (const [name, theirs] of Object.entries(file.records)) {
      const record = merged(name, get(name), theirs);
      if (areAlike(record, get(name))) continue;
      put(name, record);
      count++;
    }
    askToKeep();
    changed();
    return count;
  }

  function reset() {
    for (const name of names()) attempt(() => localStorage.removeItem(PREFIX + name));
    unsaved.clear();
    changed();
  }

  // Another tab has written. If it did so before our last change reached it, that is put back.
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key?.startsWith(PREFIX) && newValue && localStorage.getItem(key)) {
      const name = key.slice(PREFIX.length);
      const record = latest(get(name), parsed(oldValue));
      if (!areAlike(record, get(name))) put(name, record);
    }
    changed();
  });
  addEventListener("pageshow", changed); // Back may bring a page out of the browser's memory

  return {
    get,
    update,
    names,
    exportText,
    workedAt,
    unexported,
    importText,
    reset,
    watch: (watcher) => watchers.push(watcher),
    saves: () => hasStorage && unsaved.size === 0,
  };
})();
