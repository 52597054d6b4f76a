// The search page: shows what bookRanking finds for the query in the address.
(() => {
  "use strict";

  const { make, button } = bookDom;
  const { find, read } = bookRanking;
  const { stem, WORD } = bookWords;
  const EXCERPT = 320; // characters
  const AT_A_TIME = 20;

  // Cut a long text down to the sentence with the first match, and what follows it.
  function shorten(text, words) {
    if (text.length <= EXCERPT) return text;
    const at = [...text.matchAll(WORD)].find(([word]) => words.includes(stem(word)))?.index ?? 0;
    const stop = text.lastIndexOf(". ", at);
    const sentence = stop < 0 ? 0 : stop + 2;
    const isNear = at - sentence < EXCERPT * 0.7;
    const rest = isNear
      ? text.slice(sentence)
      : `…${text.slice(text.lastIndexOf(" ", at - 80) + 1)}`;
    return rest.length <= EXCERPT ? rest : `${rest.slice(0, EXCERPT).replace(/ \S*$/, "")} …`;
  }

  function marked({ text, stems: words }) {
    const pieces = shorten(text, words).split(new RegExp(`(${WORD.source})`, "u"));
    return pieces.map((piece, i) =>
      i % 2 && words.includes(stem(piece)) ? make("mark", {}, piece) : piece,
    );
  }

  // To the passage, with the words that marking.js is to mark. If only the heading fits, to that.
  function address(url, { anchor, text, stems }) {
    if (!anchor) return url;
    const words = new Set(text.match(WORD).filter((word) => stems.includes(stem(word))));
    return `${url.split("#")[0]}?${new URLSearchParams({ mark: [...words].join(" ") })}#${anchor}`;
  }

  function result({ url, title, heading, term, excerpt: findExcerpt }) {
    const excerpt = findExcerpt();
    const place = title.endsWith(heading) ? title : `${title} › ${heading}`;
    const item = make("li", {}, make("a", { href: address(url, excerpt) }, place));
    if (term) {
      const entry = make("a", { href: term.url, title: "In the glossary" }, term.name);
      item.append(make("p", { className: "found-term" }, entry, `: ${term.meaning}`));
    }
    item.append(make("p", { className: excerpt.isCode ? "found-code" : "" }, ...marked(excerpt)));
    return item;
  }

  function show(query) {
    const found = find(query);
    const list = make("ol", { className: "found" });
    const more = button("Show more", extend);
    function extend() {
      const next = found.slice(list.children.length, list.children.length + AT_A_TIME);
      list.append(...next.map(result));
      more.hidden = list.children.length === found.length;
    }
    extend();
    const { guesses, unknown } = read(query);
    const lacking = unknown.length ? ` The book does not have “${unknown.join(" ")}”.` : "";
    const guessed = guesses.length ? `, read with “${guesses.join(" ")}”` : "";
    const summary = found.length
      ? `${found.length} ${found.length === 1 ? "passage" : "passages"} for “${query}”${guessed}.${lacking}`
      : `Nothing found for “${query}”. Try fewer words, or only the start of a word.`;
    document.getElementById("search-results").append(make("p", {}, summary), list, more);
  }

  const field = document.querySelector(".bd-search-container input");
  field.value = new URLSearchParams(location.search).get("q") ?? "";
  if (field.value.trim()) show(field.value.trim());
  else field.focus();
})();
