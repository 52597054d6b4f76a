// The mock exam's score, and the sections to revise. The first answer to each question counts.
(() => {
  "use strict";

  const { make, button, status, say } = bookDom;
  const exam = bookQuestions.filter(({ quote }) => quote.classList.contains("exam-question"));
  const firstAnswer = ({ name }) => bookStore.get(name).first;

  function toRevise({ quote, label, explained, right }) {
    const links = explained.get(right).flatMap((part) => [...part.querySelectorAll("a")]);
    const section = links.findLast((link) => link.getAttribute("href").startsWith("#"));
    const question = make("a", { href: `#${quote.id}` }, label.textContent.replace(".", ""));
    return make("li", {}, question, ": revise ", section.cloneNode(true), ".");
  }

  function startAgain() {
    if (!confirm("Forget your answers to the mock exam, and start it again?")) return;
    for (const { name } of exam)
      bookStore.update(name, { answer: null, checked: false, first: null });
    exam[0].quote.querySelector("input").focus();
  }

  const running = exam.map(({ quote }) => {
    const line = make("p", { className: "study-note exam-running" });
    quote.querySelector("form").append(line);
    return line;
  });
  const score = status("exam-score");
  const missedList = make("ul");
  const again = button("Start again", startAgain);
  const result = make("div", { className: "study-box exam-result" }, score, missedList, again);
  exam.at(-1).quote.after(result);

  function show() {
    const answered = exam.filter(firstAnswer);
    const missed = answered.filter((question) => firstAnswer(question) !== question.right);
    const left = exam.length - answered.length;
    const tally = `${answered.length - missed.length} of ${answered.length} right at the first try`;
    const words = left ? `So far: ${tally}, and ${left} to go.` : `Your score: ${tally}.`;
    say(score, answered.length ? words : "Your score, and what to revise, will appear here.");
    exam.forEach((question, i) => {
      say(running[i], firstAnswer(question) ? words : "");
    });
    missedList.replaceChildren(...missed.map(toRevise));
    missedList.hidden = missed.length === 0;
    again.hidden = answered.length === 0;
  }

  show();
  bookStore.watch(show);
})();
