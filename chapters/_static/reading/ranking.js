// Which sections answer a query, best first, and the passage of each that shows it.
// tools/extension/search.py writes bookIndex.
window.bookRanking = (() => {
  "use strict";

  const { WORD, stem, spaced } = bookWords;
  // What a mention is worth. A heading or a word in bold marks where a thing is taught.
  const WORTH = { heading: 5, bold: 3, glossary: 2, title: 1.5, prose: 1, code: 0.3 };
  const HALF_SURE = 3; // the worth of mentions at which a clue counts half
  const LEAST_COVERAGE = 0.25; // of the query, for a section to be listed
  const PAIRS_PART = 0.5; // of its rarity, since its two words have been counted already
  const UNKNOWN_PART = 0.2; // for a word that the book lacks, so that the others still find something
  const USUAL_LENGTH = 1500; // characters of a section's stems: in a longer one, a mention says less
  // What a section counts for, if it does not teach things but repeats or applies them.
  // A query with the `word` asks for just such a section.
  const ASIDES = [
    { place: /\/solutions\//, weight: 0.3, word: "solution" },
    { place: /#exercise/, weight: 0.3, word: "exercise" },
    { place: /\/bibliography|\/glossary|#what-to-read/, weight: 0.3 },
    { place: /#reporting-the/, weight: 0.5, word: "report" },
    { place: /#summary|\/data\/|\/projects\/|\/(notation|lecture-map|lecturers)/, weight: 0.5 },
    { place: /\/(api|calibration|messages|speed|welcome)\./, weight: 0.6 },
    { place: /\/evening|\/appendix\//, weight: 0.85 },
  ];

  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const pageOf = (url) => url.split("#")[0];
  const joined = (texts) => texts.map(spaced).join("|");

  function mentions(text, phrases) {
    let count = 0;
    for (const phrase of phrases) {
      for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) count++;
    }
    return count;
  }

  function indexed(section) {
    const { url, title, heading, passages } = section;
    const texts = (isCode) =>
      passages.filter((one) => !one.isCode !== isCode).map(({ text }) => text);
    const terms = bookIndex.terms.filter(({ taught }) => taught.includes(url));
    const fields = {
      heading: spaced(heading),
      bold: joined(passages.flatMap(({ bold }) => bold ?? [])),
      glossary: joined(terms.map(({ names }) => names.join(" "))),
      title: spaced(title),
      prose: joined([...texts(false), ...terms.map(({ meaning }) => meaning)]),
      code: joined(texts(true)),
    };
    const aside = ASIDES.find(({ place }) => place.test(url));
    return { ...section, fields, aside, all: Object.values(fields).join("|") };
  }

  const sections = [
    ...bookIndex.pages.flatMap(({ title, sections }) => sections.map((one) => ({ ...one, title }))),
    ...bookIndex.terms.map(({ url, name, meaning }) => {
      const passages = [{ anchor: url.split("#")[1], text: meaning }];
      return { url, title: "Glossary", heading: name, passages };
    }),
  ].map(indexed);

  function commonestFirst() {
    const counts = new Map();
    for (const { heading, passages } of sections) {
      const text = [heading, ...passages.map(({ text }) => text)].join(" ").toLowerCase();
      for (const word of text.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  }

  const isKnown = (text) => sections.some(({ all }) => all.includes(spaced(text)));

  const holds = (text, { phrases }) => phrases.some((phrase) => text.includes(phrase));

  // The fewer sections hold a clue, the more it tells. A chapter that has taught a term goes on
  // about it without naming it again, so all its sections count as holding that.
  function lookedUp(clue) {
    const holders = sections.filter(({ all }) => holds(all, clue));
    const rarity = Math.log(1 + sections.length / (holders.length + 5));
    const part = !holders.length ? UNKNOWN_PART : clue.isPair ? PAIRS_PART : 1;
    const pages = clue.terms.map(({ taught }) => pageOf(taught[0]));
    const chapter = sections.filter(({ url, aside }) => !aside && pages.includes(pageOf(url)));
    return { ...clue, holders: new Set([...holders, ...chapter]), pages, rarity: part * rarity };
  }

  // How surely a section is about a clue: up to 1 for its mentions, and half for teaching it.
  function strength({ url, fields }, clue) {
    const dilution = 0.5 + (0.5 * fields.prose.length) / USUAL_LENGTH;
    const worth = Object.entries(fields).map(([field, text]) => {
      const count = mentions(text, clue.phrases);
      const isRunning = field === "prose" || field === "code";
      return WORTH[field] * (isRunning ? count / dilution : Math.min(count, 1));
    });
    if (clue.pages.includes(pageOf(url))) worth.push(WORTH.prose);
    const taught = clue.terms.map(({ taught }) =>
      taught[0] === url ? 1 : 0.7 * taught.includes(url),
    );
    return sum(worth) / (sum(worth) + HALF_SURE) + 0.5 * Math.max(0, ...taught);
  }

  // How much of the query some clues stand for, from 0 to 1. The first clues are its words.
  function coverage(found, { stems, clues }) {
    const words = clues.slice(0, stems.length);
    const isCovered = (word) =>
      found.some(({ start, end }) => start <= word.start && word.start < end);
    const told = (some) => sum(some.map(({ rarity }) => rarity));
    return told(words.filter(isCovered)) / told(words);
  }

  function weight({ aside, fields }, { stems }) {
    const forItsHeading = fields.heading.trim() === stems.join(" ") ? 1.5 : 1;
    const isAskedFor = aside?.word && stems.includes(stem(aside.word));
    return forItsHeading * (isAskedFor ? 1.5 : (aside?.weight ?? 1));
  }

  function score(section, query) {
    const found = query.clues.filter(({ holders }) => holders.has(section));
    const covered = found.length && coverage(found, query);
    if (covered < LEAST_COVERAGE) return 0;
    const evidence = sum(found.map((clue) => clue.rarity * strength(section, clue)));
    return weight(section, query) * covered * evidence;
  }

  // Those that score at all. Equals keep their order.
  const best = (things, score) =>
    things
      .map((thing) => ({ thing, score: score(thing) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ thing }) => thing);

  // The passage that best shows why a section was found, and the stems to mark in it.
  function excerpt({ passages }, { clues }) {
    const told = (text) =>
      sum(clues.filter((clue) => holds(text, clue)).map(({ rarity }) => rarity));
    const fit = ({ text, bold = [], isCode }) =>
      (told(spaced(text)) + 0.5 * told(joined(bold))) * (isCode ? 0.5 : 1);
    const [passage] = best(passages, fit);
    if (!passage) return { text: passages.find(({ isCode }) => !isCode)?.text ?? "", stems: [] };
    const phrases = clues.flatMap(({ phrases }) => phrases);
    const held = phrases.filter((phrase) => spaced(passage.text).includes(phrase));
    return { ...passage, stems: held.flatMap((phrase) => phrase.trim().split(" ")) };
  }

  function read(text) {
    const query = bookQuery.read(text, commonestFirst, isKnown);
    return { ...query, clues: query.clues.map(lookedUp) };
  }

  // First the sections that teach a term of this very name, and then the others by their scores.
  function find(text) {
    const query = read(text);
    const terms = [...query.terms, ...query.clues.flatMap(({ terms }) => terms)];
    const teaching = query.terms.flatMap(({ taught }) =>
      sections.filter(({ url }) => url === taught[0]),
    );
    const others = best(sections, (section) => score(section, query));
    const isShownAbove = ({ url }) => query.terms.some((term) => term.url === url);
    return [...new Set([...teaching, ...others])]
      .filter((section) => !isShownAbove(section))
      .map((section) => {
        const { url, title, heading } = section;
        const term = terms.find(({ taught }) => taught[0] === url);
        return { url, title, heading, term, excerpt: () => excerpt(section, query) };
      });
  }

  return { find, read };
})();
