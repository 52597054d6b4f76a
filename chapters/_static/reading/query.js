// Reading a query: its words as the book has them, and the glossary's terms among them.
window.bookQuery = (() => {
  "use strict";

  const { stem, words, stems, spaced } = bookWords;
  const LEFT_OUT = / (model|test|distribution|regression|method|correction|plot)$/;
  const SHORTEST_GUESS = 5; // letters: a shorter word is one slip away from too many others

  // Without its spaces, R-hat is also r_hat and rhat.
  const termsByName = new Map();
  for (const term of bookIndex.terms) {
    for (const key of new Set(term.names.map((name) => stems(name).join("")))) {
      termsByName.set(key, [...(termsByName.get(key) ?? []), term]);
    }
  }

  const oneWordNames = new Set(
    bookIndex.terms.filter(({ name }) => /^\p{L}{8,}$/u.test(name)).map(({ name }) => stem(name)),
  );

  // People leave out the last word of "proportional odds model".
  for (const term of bookIndex.terms) {
    for (const name of term.names.filter((name) => LEFT_OUT.test(name))) {
      const rest = stems(name).slice(0, -1);
      if (rest.length > 1 && !termsByName.has(rest.join("")))
        termsByName.set(rest.join(""), [term]);
    }
  }

  // Is one letter added, dropped or changed, or are two swapped?
  function isOneSlipFrom(a, b) {
    let same = 0;
    while (same < a.length && a[same] === b[same]) same++;
    const [x, y] = [a.slice(same), b.slice(same)];
    const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
    return x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1) || isSwap;
  }

  // A word that the book lacks may be the start of one, a slip, another form of one, or two of its
  // neighbouring words run together.
  // `wordsOfTheBook()` lists its words, the commonest first.
  function mended(word, wordsOfTheBook, isKnown) {
    const typed = word.toLowerCase();
    if (isKnown(word) || termsByName.has(stem(word)) || typed.length < SHORTEST_GUESS)
      return [word];
    const vocabulary = wordsOfTheBook();
    const guess =
      vocabulary.find((other) => other.startsWith(typed)) ??
      vocabulary.find((other) => isOneSlipFrom(typed, other)) ??
      vocabulary.find((other) => typed.length > 7 && other.startsWith(typed.slice(0, -2)));
    if (guess) return [guess];
    for (let cut = 3; cut <= typed.length - 3; cut++) {
      const halves = [typed.slice(0, cut), typed.slice(cut)];
      if (halves.every(stem) && isKnown(halves.join(" "))) return halves;
    }
    return [word];
  }

  // "pseudo replication" is one word in the glossary.
  function rejoined(typed) {
    const at = typed.findIndex(
      (word, i) => typed[i + 1] && oneWordNames.has(stem(word + typed[i + 1])),
    );
    return at < 0 ? typed : typed.toSpliced(at, 2, typed[at] + typed[at + 1]);
  }

  // The runs of words that name a term, unless a longer run holds them.
  function namedIn(all) {
    const runs = [];
    for (let start = 0; start < all.length; start++) {
      for (let end = all.length; end > Math.max(start, runs.at(-1)?.end ?? 0); end--) {
        const terms = termsByName.get(all.slice(start, end).join(""));
        if (terms) runs.push({ start, end, terms });
      }
    }
    return runs;
  }

  // A clue is something to look for: a word, two words side by side, or a term by any of its names.
  // It stands for the query's words from `start` to before `end`.
  function clues(all) {
    const run = (start, end) => {
      return { start, end, terms: [], phrases: [` ${all.slice(start, end).join(" ")} `] };
    };
    const singles = all.map((_, i) => run(i, i + 1));
    const pairs = all.slice(1).map((_, i) => ({ ...run(i, i + 2), isPair: true }));
    const named = namedIn(all).map(({ start, end, terms }) => {
      const names = terms.flatMap((term) => term.names.map(spaced));
      const phrases = [...new Set([...run(start, end).phrases, ...names])];
      return { start, end, terms, phrases: phrases.filter((phrase) => phrase.trim()) };
    });
    return [...singles, ...pairs, ...named];
  }

  // The terms that the whole query names. One with just these letters comes before one with their stems.
  function termsNamed(text, all) {
    const typed = text.trim().toLowerCase();
    const isTyped = (name) => name.toLowerCase() === typed;
    const { terms } = bookIndex;
    return [
      ...new Set([
        ...terms.filter(({ name }) => name === text.trim()),
        ...terms.filter(({ names }) => names.includes(text.trim())), // GLMM is not glmm
        ...terms.filter(({ name }) => isTyped(name)),
        ...terms.filter(({ names }) => names.some(isTyped)),
        ...((all.length && termsByName.get(all.join(""))) || []),
      ]),
    ];
  }

  // Some ways of asking have words that mean something else in the book.
  const asTopic = (question) =>
    question
      .replace(/\bdifferences? between\b/i, "")
      .replace(/^(what do(?:es)? .*) mean\b/i, "$1")
      .replace(/^which\b/i, "choosing");

  function read(text, wordsOfTheBook, isKnown) {
    const typed = rejoined(words(asTopic(text)));
    const taken = typed.flatMap((word) => mended(word, wordsOfTheBook, isKnown));
    const isFindable = (word) => isKnown(word) || termsByName.has(stem(word));
    const unknown = taken.filter((word) => !isFindable(word));
    const all = taken.map(stem).filter(Boolean);
    const guesses = taken.filter((word) => !typed.includes(word));
    return { stems: all, guesses, unknown, clues: clues(all), terms: termsNamed(text, all) };
  }

  return { read };
})();
