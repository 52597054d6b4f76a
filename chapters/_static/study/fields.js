// The ways of answering. Each is given the exercise, a function that saves fields of its record,
// and its section of the page. It returns its `parts`, and `show(record)`, which fills them in.
// One with a Check button also has `judge()`, which gives the verdict on what they hold.
window.bookFields = (() => {
  "use strict";

  const { make, withCode } = bookDom;
  const { UNTOUCHED } = bookNumbers;
  const DONE_IN_NOTEBOOK = { kind: "right", message: "done in the notebook." };

  const submit = (text) => make("button", { type: "submit" }, text);
  const row = (...parts) => make("div", { className: "study-buttons" }, ...parts);
  const option = (input, ...content) =>
    make("label", { className: "study-option" }, input, make("div", {}, ...content));

  // Setting a value moves the caret, so a box that is being typed in is left alone.
  function fill(box, text, otherwise = "") {
    const value = typeof text === "string" ? text : otherwise;
    if (box.value !== value) box.value = value;
  }

  function number(exercise, save) {
    const size = exercise.targets[0].values.length;
    const input = make("input", { type: "text", autocomplete: "off", spellcheck: false });
    input.oninput = () => save({ answer: input.value, verdict: null });
    const form = size > 1 ? ` (${size} numbers, with commas between)` : "";
    const label = make("label", {}, `Your answer to ${exercise.id}${form}`, input);
    const scratch = exercise.code ? bookPython.scratch(exercise, save) : null;
    return {
      parts: [...(scratch?.parts ?? []), row(label, submit("Check"))],
      judge: () => bookNumbers.judge(input.value, exercise),
      show(record) {
        fill(input, record.answer);
        scratch?.show(record);
      },
    };
  }

  // The task's own list of options moves into the form, so that their text can be clicked.
  function choice(exercise, save, section) {
    const isOptions = (list) => list.textContent.trim().startsWith("(a)");
    const list = [...section.querySelectorAll("ul")].find(isOptions);
    const type = exercise.several ? "checkbox" : "radio";
    const inputs = exercise.letters.map((value) => make("input", { type, value, name: "choice" }));
    const options = inputs.map((input, i) => option(input, ...list.children[i].childNodes));
    list.remove();
    const picked = () => inputs.map((input) => (input.checked ? input.value : "")).join("");
    const legend = make("legend", {}, `Your answer to ${exercise.id}`);
    const oninput = () => save({ answer: picked(), verdict: null });
    return {
      parts: [make("fieldset", { oninput }, legend, ...options), row(submit("Check"))],
      judge: () => exercise.verdicts[picked()] ?? UNTOUCHED,
      show({ answer }) {
        const letters = typeof answer === "string" ? answer : "";
        for (const input of inputs) input.checked = letters.includes(input.value);
      },
    };
  }

  // Ticks are kept by the words of their points, which a new edition may put in another order.
  function open(exercise, save) {
    const box = make("textarea", { rows: 5 });
    const isTooShort = () => box.value.trim().split(/\s+/).length < exercise.fewestWords;
    // The points stay in view while the learner adds to an answer, but not once it is gone.
    box.oninput = () => save({ answer: box.value, ...(isTooShort() && { verdict: null }) });
    const ticks = exercise.points.map((value) => make("input", { type: "checkbox", value }));
    const points = make(
      "fieldset",
      { oninput: () => save({ ticks: ticks.filter((t) => t.checked).map((t) => t.value) }) },
      make("legend", {}, "Tick each point that your answer makes"),
      ...ticks.map((tick) => option(tick, ...withCode(tick.value))),
    );
    const label = make("label", {}, `Your answer to ${exercise.id}`, box);
    return {
      parts: [label, row(submit("Show the points")), points],
      judge: () =>
        isTooShort()
          ? { kind: "unreadable", message: "write a few sentences first." }
          : { kind: "open", message: "you are the judge here. Add what your answer lacks." },
      show(record) {
        fill(box, record.answer);
        points.hidden = record.verdict?.kind !== "open" || isTooShort();
        const ticked = Array.isArray(record.ticks) ? record.ticks : [];
        for (const tick of ticks) tick.checked = ticked.includes(tick.value);
      },
    };
  }

  function notebookTick(save) {
    const tick = make("input", { type: "checkbox" });
    tick.oninput = () => save({ verdict: tick.checked ? DONE_IN_NOTEBOOK : null });
    return {
      part: option(tick, ...withCode("In my notebook, `check` said “correct!”")),
      show(record) {
        tick.checked = record.verdict?.kind === "right";
      },
    };
  }

  function notebook(exercise, save) {
    const box = make("textarea", { rows: 3, oninput: () => save({ answer: box.value }) });
    const tick = notebookTick(save);
    return {
      parts: [make("label", {}, `Your code or notes for ${exercise.id}`, box), tick.part],
      show(record) {
        fill(box, record.answer);
        tick.show(record);
      },
    };
  }

  // Where Python cannot run, the code is still kept, and the notebook does the checking.
  function code(exercise, save) {
    const editor = bookPython.functionEditor(exercise, save);
    const tick = notebookTick(save);
    return {
      parts: bookPython.lacks ? [...editor.parts, tick.part] : editor.parts,
      show(record) {
        editor.show(record);
        tick.show(record);
      },
    };
  }

  return { number, choice, open, notebook, code, fill };
})();
