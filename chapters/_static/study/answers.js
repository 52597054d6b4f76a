// Gives each exercise its form. Whatever the learner does goes to the store, and the form shows
// what the store holds. tools/extension/answer_forms.py supplies each exercise's values.
(() => {
  "use strict";

  const { make, status, say } = bookDom;
  const { recordName, CANNOT_SAVE } = bookProgress;

  function rememberHints(section, name) {
    const isHint = (fold) => /^Hint \d/.test(fold.querySelector("summary").textContent);
    const hints = [...section.querySelectorAll("details")].filter(isHint);
    const wasOpen = (i) => bookStore.get(name)[`hint${i + 1}`] === true;
    hints.forEach((hint, i) => {
      // The toggle event comes late, so each hint is set only when its record has changed.
      let shown = false;
      hint.ontoggle = () => {
        if (hint.open !== wasOpen(i)) bookStore.update(name, { [`hint${i + 1}`]: hint.open });
      };
      function show() {
        if (shown === wasOpen(i)) return;
        shown = wasOpen(i);
        hint.open = shown;
      }
      show();
      bookStore.watch(show);
    });
  }

  function earlierAnswer({ id, version }) {
    for (let earlier = version - 1; earlier > 0; earlier--) {
      const { answer } = bookStore.get(recordName({ id, version: earlier }));
      if (answer) return String(answer);
    }
    return "";
  }

  function verdictText(id, verdict) {
    if (typeof verdict?.message !== "string") return "";
    return `Exercise ${id}: ${verdict.message}${verdict.readAs ? ` (Read as ${verdict.readAs}.)` : ""}`;
  }

  function addForm(place) {
    const exercise = JSON.parse(place.dataset.values);
    const name = recordName(exercise);
    const save = (fields) => bookStore.update(name, fields);
    const section = place.closest("section");
    const field = bookFields[exercise.kind](exercise, save, section);
    const feedback = status("feedback");
    const note = make("p", { className: "study-note study-notice" });
    const form = make("form", { className: "study-box" }, ...field.parts, feedback, note);
    form.dataset.exercise = exercise.id;
    form.onsubmit = (event) => {
      event.preventDefault();
      save({ verdict: field.judge?.() ?? bookStore.get(name).verdict });
    };

    function show() {
      const record = bookStore.get(name);
      field.show(record);
      feedback.dataset.kind = record.verdict?.kind ?? "";
      say(feedback, verdictText(exercise.id, record.verdict));
      const earlier = record.verdict ? "" : earlierAnswer(exercise);
      const changed = earlier && `This exercise has changed since you answered: ${earlier}`;
      note.textContent = bookStore.saves() ? changed : CANNOT_SAVE;
    }

    place.append(form);
    rememberHints(section, name);
    show();
    bookStore.watch(show);

    // A new edition may have mended the key without changing the task.
    const { verdict } = bookStore.get(name);
    if (verdict && ["number", "choice"].includes(exercise.kind)) {
      const again = field.judge();
      const isOnlyStricter = verdict.kind === "right" && again.kind === "unreadable";
      if (again.message !== verdict.message && !isOnlyStricter) save({ verdict: again });
    }
  }

  document.querySelectorAll(".answer-form").forEach(addForm);
})();
