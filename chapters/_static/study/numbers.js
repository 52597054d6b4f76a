// Reads numbers as people type them, and judges them as glmlib/exercises/checker/numbers.py does.
window.bookNumbers = (() => {
  "use strict";

  const UNTOUCHED = { kind: "untouched", message: "not attempted yet. Give your answer first." };
  const PLACES = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");

  // Each step rewrites one habit of typing, until only numbers, signs and words are left.
  const REWRITES = [
    [/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, (power) => `^${power.normalize("NFKC")}`],
    [/[−‐‑‒–—﹣－]/g, "-"],
    [/\b(?:minus|negative)\b\s*/gi, " -"],
    [/\b(?:plus|positive)\b\s*/gi, " +"],
    [/\s*[×x*·]\s*10\s*(?:\^|\*\*)\s*[({]?([-+]?\d+)[)}]?/gi, "e$1"], // 6.3×10^-5
    [/\b10\s*(?:\^|\*\*)\s*([-+]?\d+)/g, "1e$1"],
    [/\b(?:np\.)?(?:array|float\d*|int\d*)\(|dtype=\w+/g, " "], // pasted from Python
    [/\d+\s*%\s*(?:CI|HDI|interval)\b\s*[=:]?/gi, " "],
    [/\s*(?:per ?cent|percentage points?)\b/gi, "%"],
    [/\bper (?:thousand|million)\b(?: inhabitants)?/gi, " "], // a unit, unlike "million" alone
    [/(?<=[\d%])(?:-|\s+-\s|\s*±)(?=\s*-?\.?\d)/g, "; "], // the dash of a range, or an error's ±
    [/-\s+/g, "-"],
  ];
  // What is said of a number before an equals sign: p =, t(24) =, "hard":
  const LABEL =
    /(?<![\d.])\p{L}[\p{L}\p{N}_^]*(?: \p{L}[\p{L}\p{N}_^]*)*(?:\([^()]*\))?["']?\s*[=:≈]/gu;
  // Any other word, but not the e of 1e-5, nor a function such as exp(2).
  const WORD =
    /(?!(?<=[\d.])e[-+]?\d)\p{L}[\p{L}\p{N}_]*(?:\/\p{L}+)*(?:\^\d)?(?![\p{L}\p{N}(])/giu;
  // A word such as "million", "below" or "not" changes the number, and there is no end of those.
  // So we list the words that leave it alone, and read no answer that has another.
  const HARMLESS = new Set(
    `a about an and approx approximately around ca ci for from hdi in is of per roughly the then to
    animal bee break call case child children city cm cent count day degree dollar euro feet fish
    foot ft g gram h hour inch inche iq item kg km litre m meter metre mg mile millisecond min
    minute ml mm month mph ms murder participant patient people person point pound row s sec second
    subject trial unit visit week year`.split(/\s+/),
  );
  const isHarmless = (word) => HARMLESS.has(word) || HARMLESS.has(word.replace(/s$/, ""));
  const wordsIn = (text) => text.toLowerCase().match(/\p{L}[\p{L}\p{N}]*/gu) ?? [];
  const DECIMAL = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
  const NUMBER = new RegExp(String.raw`([-+]?${DECIMAL})(?:\s*/\s*(${DECIMAL}))?(\s*%)?`, "gi");
  const PUNCTUATION = /^[\s,;:.()[\]{}"'≈~=°$€£&]*$/;

  // A comma may stand between two numbers, between thousands, or for the decimal point.
  const COMMAS = [
    (text) => text,
    (text) =>
      text.replace(/(?<![\d.])[1-9]\d{0,2}(?:[,\s]\d{3})+(?!\d)/g, (n) => n.replace(/\D/g, "")),
    (text) => text.replace(/(?<=\d),(?=\d)/g, "."),
  ];

  function numbersIn(text, right) {
    const found = [...text.matchAll(NUMBER)];
    const isClean = PUNCTUATION.test(text.replace(NUMBER, "")) && !/\.\d*\.\d/.test(text);
    if (!isClean || found.length !== right.length) return null;
    const values = found.map(([, top, bottom = 1, percent], i) => {
      const value = top / bottom;
      // 50% is 0.5 where the answer is a proportion, and 50 where it is a percentage.
      return percent && Math.abs(right[i]) <= 1 ? Number((value / 100).toPrecision(15)) : value;
    });
    return values.every(Number.isFinite) ? values : null;
  }

  // For each number as typed, its place in the answer. Null if the words leave a doubt.
  // `names` has the words by which each place may be called.
  function placesIn(text, size, names) {
    const placeOf = (word) => names.findIndex((words) => words.includes(word));
    const isName = (word) => placeOf(word) >= 0;
    const others = wordsIn((text.replace(LABEL, " ").match(WORD) ?? []).join(" "));
    if (!others.every((word) => isName(word) || isHarmless(word))) return null;
    if (size === 1) return [0];
    if (!(text.match(LABEL) ?? []).every((label) => wordsIn(label).some(isName))) return null;

    const named = wordsIn(text).filter(isName).map(placeOf);
    const places = named.filter((place, i) => place !== named[i - 1]); // a name may be two words
    if (places.length === size && new Set(places).size === size) return places;
    const namedAtStart = wordsIn(text.split(/\d/)[0]).filter(isName);
    const firstNamed = String(places) === "0" && namedAtStart.length === named.length;
    return !places.length || firstNamed ? [...Array(size).keys()] : null; // ratio = 2 [1, 4]
  }

  // As many numbers as `right` has, or null. Of two readings, as for 3,429, the nearer is meant.
  function read(text, right, names = []) {
    const worded = REWRITES.reduce((sofar, [habit, by]) => sofar.replace(habit, by), text);
    const places = placesIn(worded, right.length, names);
    if (!places) return null;
    const plain = worded.replace(LABEL, "; ").replace(WORD, " ");
    const rightAsTyped = places.map((place) => right[place]);
    const readings = COMMAS.map((commas) => numbersIn(commas(plain), rightAsTyped))
      .filter(Boolean)
      .map((values) => right.map((_, place) => values[places.indexOf(place)]));
    const distance = (values) => Math.hypot(...values.map((value, i) => value - right[i]));
    return readings.sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }

  const hits = ({ values, margins, roundings }, given) =>
    given.map(
      (value, i) => Math.abs(value - values[i]) <= margins[i] || roundings[i].includes(value),
    );

  function describeMiss(given, form) {
    const near = hits(form.targets[0], given).map(
      (hit, i) => hit || given[i] === form.firstDigits[i],
    );
    if (near.every(Boolean)) return form.tooRound;
    if (!near.some(Boolean) || near.length > PLACES.length) return form.wrong;
    const off = PLACES.filter((_, i) => near[i] === false).join(" and the ");
    return {
      kind: "wrong",
      message: `not yet. Part of it is right. Look again at the ${off} number.`,
    };
  }

  function judgeValues(given, form) {
    const matches = (target) => hits(target, given).every(Boolean);
    const found = form.targets.filter(matches);
    if (found.length > 1 && found[0].verdict.kind === "right") return form.moreDigits;
    return (found[0] ?? form.slips.find(matches))?.verdict ?? describeMiss(given, form);
  }

  // `form` comes from number_form in tools/extension/answer_forms.py. Unless the text was a plain
  // list of numbers, the verdict's `readAs` says what was made of it.
  function judge(text, form) {
    if (/^[.\s]*$/.test(text)) return UNTOUCHED;
    const given = read(text, form.targets[0].values, form.targets[0].names);
    if (!given) return form.wrongForm;
    const isPlain = String(text.split(",").map(Number)) === String(given);
    return { ...judgeValues(given, form), readAs: isPlain ? "" : given.join(", ") };
  }

  return { read, judge, UNTOUCHED };
})();
