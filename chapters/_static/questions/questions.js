// Turns each question that tools/extension/questions.py has marked into a form. Its record holds
// the `answer` that is ticked, whether that has been `checked`, and the `first` one that was.
window.bookQuestions = (() => {
  "use strict";

  const { make } = bookDom;
  const LETTER = /^\(([a-z])\)\s*/;

  // What the fold says of each option, by its letter. The right option comes first.
  function explanations(fold) {
    const found = new Map();
    let letter;
    for (const part of fold.querySelectorAll(":scope > :not(summary)")) {
      letter = part.textContent.match(LETTER)?.[1] ?? letter;
      found.set(letter, [...(found.get(letter) ?? []), part]);
    }
    return found;
  }

  function feedbackOn(letter, { right, explained }) {
    const parts = explained.get(letter).map((part) => part.cloneNode(true));
    if (letter !== right) {
      const opening = parts[0].firstChild;
      opening.textContent = opening.textContent.replace(LETTER, " ");
      parts[0].prepend(make("strong", {}, `Not (${letter}).`));
    }
    return parts;
  }

  function addForm(quote, index) {
    const fold = quote.querySelector("details");
    const list = fold.previousElementSibling;
    const label = quote.querySelector("strong");
    const explained = explanations(fold);
    const name = `question/${quote.id.replace("question-", "")}`;
    const question = { quote, label, name, explained, right: [...explained.keys()][0] };

    const inputs = [];
    const options = [...list.children].map((item) => {
      const value = item.textContent.trim().match(LETTER)[1];
      const input = make("input", { type: "radio", name: "choice", value });
      input.onchange = () => bookStore.update(name, { answer: value, checked: false });
      inputs.push(input);
      const words = make("div", {}, ...item.childNodes);
      return make("label", { className: "study-option" }, input, words);
    });
    const fieldset = make("fieldset", {}, ...options);
    label.parentElement.id = `question-text-${index}`;
    fieldset.setAttribute("aria-labelledby", label.parentElement.id);
    const feedback = make("div", { className: "question-feedback" });
    feedback.setAttribute("role", "status");
    const check = make("button", { type: "submit" }, "Check");
    const form = make("form", { className: "study-box" }, fieldset, check, feedback);

    form.onsubmit = (event) => {
      event.preventDefault();
      const answer = inputs.find((input) => input.checked)?.value;
      if (!answer) return feedback.replaceChildren(make("p", {}, "Choose an option first."));
      bookStore.update(name, { checked: true, first: bookStore.get(name).first ?? answer });
    };

    // The feedback is replaced only when it changes, so that it is not read out again.
    let shown;
    function show() {
      const { answer, checked } = bookStore.get(name);
      for (const input of inputs) input.checked = input.value === answer;
      if (shown === `${answer} ${checked}`) return;
      shown = `${answer} ${checked}`;
      const isJudged = checked && explained.has(answer);
      const kind = answer === question.right ? "right" : "wrong";
      feedback.dataset.kind = isJudged ? kind : "";
      feedback.replaceChildren(...(isJudged ? feedbackOn(answer, question) : []));
    }

    list.replaceWith(form);
    fold.remove();
    show();
    bookStore.watch(show);
    return question;
  }

  // On paper, the questions are numbered and their answers come at the end of the page.
  function answersForPaper(questions) {
    const answers = make("div", { className: "question-answers" });
    answers.append(make("h2", {}, "Answers to the questions"));
    let number = 0;
    for (const { quote, label, explained } of questions) {
      if (!quote.classList.contains("exam-question")) {
        number += 1;
        const onPaper = make("span", { className: "question-number" }, ` ${number}`);
        label.replaceChildren("Quick question", onPaper, ".");
      }
      answers.append(make("h3", {}, label.textContent), ...[...explained.values()].flat());
    }
    return answers;
  }

  const questions = [...document.querySelectorAll("blockquote.question")].map(addForm);
  document.querySelector(".bd-article").append(answersForPaper(questions));
  return questions;
})();
