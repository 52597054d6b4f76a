// What is done: marks in the contents, where to go on, and export, import and reset.
// tools/extension/progress.py writes bookContents, and leaves a place for the panel.
window.bookProgress = (() => {
  "use strict";

  const { make, button, status, say } = bookDom;
  const ROOT = new URL("../..", document.currentScript.src);
  const CANNOT_SAVE =
    "This browser does not let the book save. Your answers last only until you leave the page.";
  const KEPT = "Your answers stay in this browser. Export them to keep a copy, or to move them.";
  const MAY_BE_CLEARED =
    "A browser may clear what a site has stored: Safari does after a week without a visit. " +
    "Before you stop for the day, it is worth exporting a copy.";
  const FROM_FOLDER =
    "You have opened the book from a folder, where some browsers remember each page apart from " +
    "the others. `make read`, or the README's command for Windows, serves it as one book.";
  const KEPT_APART =
    "You have opened the book from a folder, where this browser remembers each page apart from " +
    "the others. So the marks in the contents, Export, Import and Reset cover this page alone. " +
    "`make read`, or the README's command for Windows, serves it as one book, " +
    "into which you can import what each page exports.";
  // Firefox gives each file an origin, and so a storage, of its own. Chromium's files share one.
  const isApart = location.origin === "null";

  // Each version of a task has its own record, so an old verdict is never taken for a new one.
  const recordName = ({ id, version }) => `exercise/${id}/${version}`;
  const record = (exercise) => bookStore.get(recordName(exercise));
  const isDone = (exercise) => window.bookMerging.isDone(record(exercise));
  const address = (page) => new URL(`${page.page}.html`, ROOT).href;
  const pageAt = (url) => bookContents.find((page) => address(page) === url.split(/[?#]/)[0]);

  const pages = () =>
    bookContents.map((page) => ({ ...page, done: page.exercises.filter(isDone).length }));

  function markContents() {
    for (const link of document.querySelectorAll(".bd-sidebar-primary a.reference")) {
      link.querySelector(".study-mark")?.remove();
      const exercises = pageAt(link.href)?.exercises ?? [];
      const done = exercises.filter(isDone).length;
      if (!done) continue;
      const text = done === exercises.length ? "✓" : `${done}/${exercises.length}`;
      const mark = make("span", { className: "study-mark" }, text);
      mark.setAttribute("role", "img");
      mark.setAttribute("aria-label", `${done} of ${exercises.length} exercises done`);
      link.append(mark);
    }
    for (const exercise of pageAt(location.href)?.exercises ?? []) {
      const link = document.querySelector(`.bd-toc-nav a[href="#${exercise.anchor}"]`);
      link?.classList.toggle("study-done", isDone(exercise));
    }
  }

  // The page of the last work done. To look something up elsewhere does not move it, so the page
  // that was open last counts only for a reader who has answered nothing.
  function lastPage() {
    const place = bookStore.get("place");
    const work = bookContents.flatMap(({ page, exercises }) =>
      exercises.map((exercise) => ({ page, time: bookStore.workedAt(record(exercise)) })),
    );
    work.push({ page: place.answered, time: window.bookMerging.timeOf(place, "answered") });
    const [last] = work.toSorted((a, b) => b.time - a.time);
    return last.time > 0 ? last.page : place.page;
  }

  // That page, or the next one that is unfinished.
  function whereToGoOn() {
    const [all, from] = [pages(), lastPage()];
    const last = all.findIndex(({ page }) => page === from);
    const onwards = [...all.slice(Math.max(last, 0)), ...all];
    const page = onwards.find(({ done, exercises }) => done < exercises.length);
    if (!page) return ["You have done them all."];
    const link = (anchor, text) => make("a", { href: address(page) + anchor }, text);
    if (!page.done) return [last < 0 ? "Start with " : "Go on with ", link("", page.title), "."];
    const next = page.exercises.find((exercise) => !isDone(exercise));
    return ["Go on with ", link(`#${next.anchor}`, `exercise ${next.id}`), ` in ${page.title}.`];
  }

  function download() {
    const href = URL.createObjectURL(new Blob([bookStore.exportText()]));
    make("a", { href, download: "glm-book-progress.json" }).click();
  }

  function exportReminder() {
    const count = bookStore.unexported();
    if (!count) return "";
    const work = count === 1 ? "one task" : `${count} tasks`;
    return `You have not yet exported your work on ${work}. ${MAY_BE_CLEARED}`;
  }

  // What an import has set aside, for this page's exercises. The welcome page lists it all.
  function setAside() {
    const ids = here?.exercises.map(({ id }) => id);
    return bookStore.names("exercise/").flatMap((name) => {
      const [id, texts] = [name.split("/")[1], bookStore.get(name).setAside];
      if (!Array.isArray(texts) || ids?.includes(id) === false) return [];
      return texts.map((text) => [`Exercise ${id}`, String(text)]);
    });
  }

  function otherVersions() {
    const list = make("div");
    const title = make("summary", {}, "Other versions of your answers, kept from an import");
    const fold = make("details", { className: "study-scratch study-aside" }, title, list);
    let shown = "";
    function show() {
      const versions = setAside();
      fold.hidden = !versions.length;
      if (shown === JSON.stringify(versions)) return; // the learner may be selecting the text
      shown = JSON.stringify(versions);
      const parts = versions.flatMap(([label, text]) => [
        make("p", {}, label),
        make("pre", { className: "study-output" }, text),
      ]);
      list.replaceChildren(...parts);
    }
    return { fold, show };
  }

  function fileControls() {
    const outcome = status("feedback");
    const chooser = make("input", { type: "file", accept: ".json", hidden: true });
    chooser.onchange = async () => {
      try {
        const count = bookStore.importText(await chooser.files[0].text());
        say(outcome, count ? "Imported." : "That file adds nothing to what is here.");
      } catch (error) {
        say(outcome, error.message);
      }
      chooser.value = "";
    };
    function reset() {
      const where = isApart ? "on this page" : "in every chapter";
      if (!confirm(`Forget all your answers, ${where}? This cannot be undone.`)) return;
      bookStore.reset();
      say(outcome, isApart ? "This page's answers are forgotten." : "Everything is forgotten.");
    }
    const buttons = [
      button("Export", download),
      button("Import", () => chooser.click()),
      button("Reset", reset),
    ];
    return [make("div", { className: "study-buttons" }, ...buttons, chooser), outcome];
  }

  const tally = (exercises) =>
    `${exercises.filter(isDone).length} of ${exercises.length} exercises done`;

  function progress() {
    if (!isApart) return [`${tally(bookContents.flatMap((p) => p.exercises))}. `, ...whereToGoOn()];
    return [here ? `${tally(here.exercises)} on this page.` : "see the end of each chapter."];
  }

  function storageNote() {
    if (!bookStore.saves()) return `${CANNOT_SAVE} You can still export them.`;
    if (isApart) return KEPT_APART;
    return location.protocol === "file:" ? `${KEPT} ${FROM_FOLDER}` : KEPT;
  }

  function panel(place) {
    const [summary, storage] = [make("p"), make("p", { className: "study-note" })];
    const [reminder, versions] = [make("p", { className: "study-reminder" }), otherVersions()];
    place.classList.add("study-box");
    place.append(summary, storage, reminder, ...fileControls(), versions.fold);
    return () => {
      summary.replaceChildren(make("strong", {}, "Your progress: "), ...progress());
      say(storage, storageNote());
      say(reminder, exportReminder());
      versions.show();
    };
  }

  // The practice page has no panel, so it gets the reminder alone.
  function reminderAfter(place) {
    const reminder = make("p", { className: "study-reminder" });
    const buttons = make("div", { className: "study-buttons" }, button("Export", download));
    const box = make("div", { className: "study-box study-export" }, reminder, buttons);
    place.after(box);
    return () => {
      say(reminder, exportReminder());
      box.hidden = !reminder.textContent;
    };
  }

  const here = pageAt(location.href);
  if (here) {
    bookStore.update("place", { page: here.page });
    // A quick question's record does not say which page it is on.
    addEventListener("submit", ({ target }) => {
      if (target.matches(".study-box")) bookStore.update("place", { answered: here.page });
    });
  }
  for (const show of [
    markContents,
    ...[...document.querySelectorAll(".study-progress")].map(panel),
    ...[...document.querySelectorAll(".practice")].map(reminderAfter),
  ]) {
    show();
    bookStore.watch(show);
  }

  return { pages, recordName, CANNOT_SAVE };
})();
