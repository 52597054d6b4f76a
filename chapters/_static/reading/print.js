// Getting a page ready for paper, and putting it back afterwards.
(() => {
  "use strict";

  const { make } = bookDom;
  const article = document.querySelector(".bd-article");
  const GIVES_AWAY = /^(Hint|Answer) \d/;

  const afterwards = (undo) => addEventListener("afterprint", undo, { once: true });

  function useLightTheme() {
    const { dataset } = document.documentElement;
    const onScreen = dataset.theme;
    dataset.theme = "light";
    afterwards(() => Object.assign(dataset, { theme: onScreen }));
  }

  // A hint is of use only if it can be left unread, so the hints get a page of their own.
  function moveHintsToTheEnd() {
    const folds = [...article.querySelectorAll("details")].filter((fold) =>
      GIVES_AWAY.test(fold.querySelector("summary").textContent),
    );
    if (!folds.length) return;
    const title = `${folds[0].textContent.trim().match(GIVES_AWAY)[1]}s`;
    const end = make("section", { className: "printed-hints" }, make("h2", {}, title));
    let lastSection = null;
    for (const fold of folds) {
      const section = fold.closest("section");
      const heading = section.querySelector("h2, h3").firstChild.textContent;
      if (section !== lastSection) end.append(make("h3", {}, heading));
      lastSection = section;
      const place = document.createComment("");
      fold.replaceWith(place);
      end.append(fold);
      afterwards(() => place.replaceWith(fold));
    }
    article.append(end);
    afterwards(() => end.remove());
  }

  // print.css makes a table's type as small as it must be for no word to break.
  function measureTables() {
    for (const table of article.querySelectorAll("table")) {
      table.classList.add("at-its-narrowest");
      const ems = table.offsetWidth / Number.parseFloat(getComputedStyle(table).fontSize);
      table.classList.remove("at-its-narrowest");
      table.style.setProperty("--narrowest", Math.ceil(ems) + 2); // small type is a little wider
    }
  }

  addEventListener("beforeprint", () => {
    useLightTheme();
    moveHintsToTheEnd();
    measureTables();
  });
})();
