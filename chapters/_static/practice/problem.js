// Fetching one problem, and its form. tools/extension/practice.py writes the variants.
window.practiceProblem = (() => {
  "use strict";

  const { make, button, status, withCode, say } = bookDom;
  const FOLDER = new URL("variants/", document.currentScript.src);

  // The variants come in a script, since a page in a folder cannot fetch.
  async function load(kind, variant) {
    const variable = `variants_${kind.name}`;
    if (!window[variable]) {
      const src = new URL(`${kind.name}.js`, FOLDER);
      await new Promise((onload, onerror) =>
        document.head.append(make("script", { src, onload, onerror })),
      );
    }
    const bytes = Uint8Array.from(atob(window[variable]), (letter) => letter.charCodeAt(0));
    const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const variants = await new Response(unzipped).json();
    return variants[variant % variants.length];
  }

  const sectionLink = ({ link, place }) => make("a", { href: link }, place);

  function numberField(form) {
    const input = make("input", { type: "text", autocomplete: "off", spellcheck: false });
    return {
      part: make("label", {}, "Your answer (three significant digits will do)", input),
      read: () => input.value,
      fill(answer) {
        if (input.value !== answer) input.value = answer; // setting it moves the caret
      },
      judge: (answer) => bookNumbers.judge(answer, form),
    };
  }

  function choiceField(form) {
    const inputs = form.letters.map((value) =>
      make("input", { type: "radio", name: "pick", value }),
    );
    const options = inputs.map((input) => {
      const text = withCode(`(${input.value}) ${form.options[input.value]}`);
      return make("label", { className: "study-option" }, input, make("div", {}, ...text));
    });
    return {
      part: make("fieldset", {}, make("legend", {}, "Your answer"), ...options),
      read: () => inputs.find((input) => input.checked)?.value ?? "",
      fill(answer) {
        for (const input of inputs) input.checked = input.value === answer;
      },
      judge: (answer) =>
        form.letters.includes(answer) ? form.verdicts[answer] : bookNumbers.UNTOUCHED,
    };
  }

  // A request for more digits, or an answer that cannot be read, is no miss.
  const isMiss = ({ message }) => message.startsWith("not yet");

  // `save` stores what the learner has done, and `mark` whether an attempt was right.
  // The question and the steps are the book's own HTML. What the learner types never is.
  function view(problem, { save, mark, next }) {
    const field = (problem.form.kind === "number" ? numberField : choiceField)(problem.form);
    const feedback = status("feedback");
    const reading = make("p", {}, "This is taught in ", sectionLink(problem), ".");
    const steps = make("div", {
      className: "practice-steps",
      innerHTML: problem.steps,
      tabIndex: -1,
    });
    const showSteps = button("Show the steps", () => {
      mark(false);
      save({ steps: true });
      steps.focus();
    });
    const goOn = button("Next", next);
    const check = make("button", { type: "submit" }, "Check");
    const form = make(
      "form",
      { className: "study-box", oninput: () => save({ answer: field.read(), checked: false }) },
      field.part,
      make("div", { className: "study-buttons" }, check, showSteps, goOn),
      feedback,
      steps,
      reading,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      const verdict = field.judge(field.read());
      if (verdict.kind === "right" || isMiss(verdict)) mark(verdict.kind === "right");
      save({ answer: field.read(), checked: true });
      if (verdict.kind === "right") goOn.focus();
    };

    function show(work) {
      const answer = typeof work.answer === "string" ? work.answer : "";
      const verdict = work.checked ? field.judge(answer) : { kind: "", message: "" };
      const readAs = verdict.readAs ? ` (Read as ${verdict.readAs}.)` : "";
      field.fill(answer);
      feedback.dataset.kind = verdict.kind;
      say(feedback, verdict.message.replace(/^./, (first) => first.toUpperCase()) + readAs);
      steps.hidden = !work.steps && verdict.kind !== "right";
      reading.hidden = !work.steps && !isMiss(verdict);
    }

    const question = make("div", { className: "practice-question", innerHTML: problem.question });
    return { parts: [question, form], show };
  }

  return { load, view, sectionLink };
})();
