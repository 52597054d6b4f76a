// The practice page: choosing what to practise, and going through a round. The round is kept in
// the store and drawn from there, so it survives a reload, or a visit to the section that is linked.
(() => {
  "use strict";

  const { make, button, status, say } = bookDom;
  const { practiceSchedule: schedule, practiceProblem } = window;
  const place = document.querySelector(".practice");
  const { chapters, kinds, round: SIZE } = JSON.parse(place.dataset.values);
  const [ROUND, MIX] = ["practice/round", "practice/mix"];
  const FRESH = { answer: "", checked: false, steps: false };

  const named = (name) => kinds.find((kind) => kind.name === name);
  const title = (chapter) => `${chapter}. ${chapters[chapter]}`;
  const chaptersOf = (round) => [...new Set(round.names.map((name) => `${named(name).chapter}`))];
  const heading = make("h2", { tabIndex: -1 });
  const stage = make("div");
  let current = null; // what the stage holds

  // The stored round, unless it is damaged or has kinds that this edition lacks.
  function storedRound() {
    const round = bookStore.get(ROUND);
    const hasLists = Array.isArray(round.names) && Array.isArray(round.marks);
    const hasPlace = [round.at, round.variant].every((n) => Number.isInteger(n) && n >= 0);
    return hasLists && hasPlace && round.names.every(named) ? round : null;
  }

  // `variants` holds the number of each problem that has been set, for the summary's links.
  function goTo(at, { names, marks, variants }) {
    const variant = at < names.length ? schedule.takeVariant(named(names[at])) : 0;
    variants = Object.assign(Array.isArray(variants) ? variants : [], { [at]: variant });
    bookStore.update(ROUND, { names, marks, variants, at, variant, ...FRESH });
    heading.focus();
  }

  function start(wanted) {
    const pool = kinds.filter((kind) => wanted.includes(String(kind.chapter)));
    const names = schedule.round(pool, SIZE).map((kind) => kind.name);
    goTo(0, { names, marks: [] });
  }

  const actions = {
    save: (fields) => bookStore.update(ROUND, fields),
    // Only the first attempt counts.
    mark(isRight) {
      const { names, marks, at } = storedRound();
      if (typeof marks[at] === "boolean") return;
      // To be right a minute after seeing the steps does not show that the miss is mended.
      const wasMissed = names.some((name, i) => name === names[at] && marks[i] === false);
      marks[at] = isRight;
      schedule.note(named(names[at]), isRight && !wasMissed);
      bookStore.update(ROUND, { marks });
    },
    next() {
      const round = storedRound();
      goTo(round.at + 1, round);
    },
  };

  // What names the section for each miss: the problem, or its kind if the problem is not known.
  function misses({ names, marks, variants }) {
    return Promise.all(
      names.flatMap((name, i) => {
        if (marks[i] !== false) return [];
        const kind = named(name);
        if (!Number.isInteger(variants?.[i]) || variants[i] < 0) return kind;
        return practiceProblem.load(kind, variants[i]).catch(() => kind);
      }),
    );
  }

  function summary(round, missed) {
    const { names, marks } = round;
    const right = marks.filter((mark) => mark === true).length;
    const parts = [make("p", {}, `${right} of ${names.length} right at the first attempt.`)];
    const sections = new Map(missed.map((one) => [one.link, practiceProblem.sectionLink(one)]));
    if (sections.size) {
      const items = [...sections.values()].map((link) => make("li", {}, link));
      parts.push(make("p", {}, "To read again:"), make("ul", {}, ...items));
    }
    const again = chaptersOf(round);
    const more = button("Another round", () => (again.length > 1 ? mix.start() : start(again)));
    return [...parts, make("div", { className: "study-box" }, more)];
  }

  async function showRound() {
    const round = storedRound();
    const key = round && String([round.names, round.at, round.variant]);
    heading.hidden = !round;
    if (current?.key === key) return current.view?.show(round);
    const mine = { key };
    current = mine;
    stage.replaceChildren();
    if (!round) return;
    const [first, ...others] = chaptersOf(round);
    if (first && !others.length) chooser.select.value = first;
    if (round.at >= round.names.length) {
      say(heading, "The round is over");
      const missed = await misses(round);
      if (current === mine) stage.append(...summary(round, missed));
      return;
    }
    say(heading, `Problem ${round.at + 1} of ${round.names.length}`);
    const kind = named(round.names[round.at]);
    const problem = await practiceProblem.load(kind, round.variant).catch(() => null);
    if (current !== mine) return; // the learner has moved on meanwhile
    if (!problem) return stage.append("This problem did not load. Reload the page to try again.");
    mine.view = practiceProblem.view(problem, actions);
    mine.view.show(storedRound());
    const source = others.length ? "Mixed problems" : `Chapter ${title(first)}`;
    stage.append(make("p", { className: "study-note" }, source), ...mine.view.parts);
    if (document.activeElement === heading) heading.scrollIntoView();
  }

  function oneChapter() {
    const options = Object.keys(chapters).map((value) => make("option", { value }, title(value)));
    const select = make("select", {}, ...options);
    const go = button("Practise this chapter", () => start([select.value]));
    const label = make("label", {}, "Chapter", select);
    return { select, part: make("div", { className: "study-buttons" }, label, go) };
  }

  // A chapter's link starts its round, unless one is under way. The address then drops the
  // chapter, so that a reload or Back does not end a round that was chosen afterwards.
  function followLink() {
    const asked = new URLSearchParams(location.search).get("chapter");
    if (!Object.hasOwn(chapters, asked)) return;
    history.replaceState(null, "", location.pathname);
    const round = storedRound();
    const isUnderWay = round && round.at < round.names.length;
    if (isUnderWay && String(chaptersOf(round)) === asked) heading.focus();
    else start([asked]);
  }

  // A chapter is in the mix once half of its exercises are done, unless the learner says otherwise.
  function mixOfChapters() {
    const ticks = Object.keys(chapters).map((value) => make("input", { type: "checkbox", value }));
    const labels = ticks.map((tick) =>
      make("label", { className: "study-option" }, tick, title(tick.value)),
    );
    const ticked = () => ticks.filter((tick) => tick.checked).map((tick) => tick.value);
    const oninput = ({ target }) => bookStore.update(MIX, { [target.value]: target.checked });
    const [count, advice] = [make("summary"), status("feedback")];
    const list = make("details", { className: "practice-mix", oninput }, count, ...labels);

    function startMixed() {
      if (ticked().length) return start(ticked());
      list.open = true;
      say(advice, "No chapter is in the mix yet. Tick those that you have studied.");
      count.focus();
    }

    function show() {
      const [own, pages] = [bookStore.get(MIX), bookProgress.pages()];
      for (const tick of ticks) {
        const page = pages.find(({ label }) => label === tick.value);
        tick.checked = own[tick.value] ?? (page && 2 * page.done >= page.exercises.length);
      }
      say(count, `Chapters in the mix: ${ticked().length}`);
      if (ticked().length) say(advice, "");
    }

    const go = make("div", {}, button("Ten mixed problems", startMixed));
    return { parts: [go, advice, list], show, start: startMixed };
  }

  const [chooser, mix] = [oneChapter(), mixOfChapters()];
  const storage = make("p", { className: "study-note" });
  const choices = make("div", { className: "study-box" }, chooser.part, ...mix.parts, storage);
  place.append(choices, heading, stage);

  function show() {
    mix.show();
    say(storage, bookStore.saves() ? "" : bookProgress.CANNOT_SAVE);
    showRound();
  }
  show();
  bookStore.watch(show);
  followLink();
})();
