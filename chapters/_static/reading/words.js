// Turning a text into the stems that the search compares. Stemmer and stopwords are Sphinx's.
window.bookWords = (() => {
  "use strict";

  const WORD = /[\p{L}\p{N}]+/gu;
  // What makes a question of a topic.
  const ASKING = `about actually am an between calculate can come compute could deal define definition did do does
    exactly example explain explained from get handle has have how i interpret interpretation interpreting just know
    lot lots me meaning my need now really s should so take tell than too use using versus very vs want what when
    where which why would`;
  const FILLERS = new Set([...stopwords, ...ASKING.split(/\s+/)]);
  for (const word of ["no", "not"]) FILLERS.delete(word); // "no pooling", "missing not at random"

  const GREEK = new Map(
    Object.entries({
      α: "alpha",
      β: "beta",
      ε: "epsilon",
      η: "eta",
      θ: "theta",
      λ: "lambda",
      μ: "mu",
      ν: "nu",
      σ: "sigma",
      τ: "tau",
      φ: "phi",
    }),
  );

  const stemmer = new Stemmer();
  const known = new Map();

  // R² is R2, σ is sigma, and accents do not count. Every word is spelt as other texts spell it,
  // since the stemmer would cut the book's "standardize" down to "standard".
  function stem(word) {
    if (!known.has(word)) {
      const bare = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
      let spelt = GREEK.get(bare) ?? bare;
      for (const { ours, theirs } of bookIndex.spellings) spelt = spelt.replace(ours, theirs);
      known.set(word, FILLERS.has(bare) ? "" : stemmer.stemWord(spelt));
    }
    return known.get(word);
  }

  const withDigits = (text) => text.replace(/\btype (I+)\b/gi, (_, ones) => `type ${ones.length}`);
  const split = (text) => withDigits(text).match(WORD) ?? [];
  const words = (text) => split(text).filter(stem);
  const stems = (text) => split(text).map(stem).filter(Boolean);

  // A text's stems, each between spaces, so that `includes` finds whole words and phrases.
  const spaced = (text) => ` ${stems(text).join(" ")} `;

  return { WORD, stem, words, stems, spaced };
})();
