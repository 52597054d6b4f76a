// A link from the search leads to a passage, and names the words to mark in it.
(() => {
  "use strict";

  const wanted = new URLSearchParams(location.search).get("mark");
  const passage = document.getElementById(location.hash.slice(1));
  if (wanted === null || !passage) return;

  const words = new Set(wanted.split(" "));
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);

  for (const text of texts.filter(({ parentElement }) => !parentElement.closest(".math"))) {
    const pieces = text.data.split(/([\p{L}\p{N}]+)/u);
    const isMarked = (piece) => piece && words.has(piece);
    if (pieces.some(isMarked)) {
      text.replaceWith(
        ...pieces.map((one) => (isMarked(one) ? bookDom.make("mark", {}, one) : one)),
      );
    }
  }
  passage.classList.add("found-passage");
  passage.closest("details")?.setAttribute("open", "");
})();
