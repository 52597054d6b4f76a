// Drag one city, and fit the line by maximum likelihood under normal and Student-t noise.
Play.figure("outlier", ({ x, y, intercept, slope, colours }) => {
  const { sum, CITIES } = Play;
  const city = y.indexOf(9.6); // the rate that loses its decimal point
  const misses = (line, points) => points.map(([a, b]) => b - line.intercept - line.slope * a);

  function weightedLine(points, weights) {
    const average = (f) => sum(points.map((point, i) => weights[i] * f(...point))) / sum(weights);
    const [xBar, yBar] = [average((a) => a), average((_, b) => b)];
    const slope = average((a, b) => (a - xBar) * (b - yBar)) / average((a) => (a - xBar) ** 2);
    const intercept = yBar - slope * xBar;
    return {
      intercept,
      slope,
      sigma: Math.sqrt(average((a, b) => (b - intercept - slope * a) ** 2)),
    };
  }

  // Reweighted least squares climbs the Student-t likelihood: a far city gets a small weight.
  function climb(points, nu, weights) {
    let line, relative;
    for (let step = 0, moved = 1; step < 2000 && moved > 1e-9; step++) {
      line = weightedLine(points, weights);
      relative = misses(line, points).map((miss) => nu / (nu + (miss / line.sigma) ** 2));
      moved = Math.max(...relative.map((weight, i) => Math.abs(weight - weights[i])));
      weights = relative;
    }
    const loglik = sum(
      weights.map((weight) => ((nu + 1) / 2) * Math.log(weight) - Math.log(line.sigma)),
    );
    return { ...line, loglik, weight: (weights[city] * (nu + 1)) / nu };
  }

  return {
    caption:
      "The city with the typo is yours to move, and both lines are fitted again by maximum " +
      "likelihood. ν starts at its estimate, and is held where you set it. " +
      "The weight says how much the city counts " +
      "for the Student-t line. Under normal noise every city's weight is 1.",
    tryThis: [
      [
        "Mend the typo, and then raise the ringed city slowly to the top. What does each " +
          "slope do?",
        "The city lies at the left, so it lifts that end of the normal line: the slope falls " +
          "steadily from 2.56 to −1.25. The Student-t slope goes from 2.45 to about 2.8 as it " +
          "lets go of the city, and then hardly moves.",
      ],
      [
        "Reset, and raise ν. What becomes of the difference between the slopes?",
        "It narrows. Lighter tails give the typo more weight, and at ν = 30 the Student-t " +
          "slope is down from 2.88 to about 1.3. With an infinite ν the two lines would be one.",
      ],
      [
        "Reset, and slide the city to 20% low income. The normal slope is back near that of " +
          "the clean data. Is the normal σ?",
        "No. It is still 17.1, against 5.2 without the typo. An outlier in the middle lifts " +
          "the line without tilting it, but it inflates σ, and with it every standard error.",
      ],
    ],
    controls: {
      rate: { label: "The city's murder rate", value: 96, min: 0, max: 150, step: 0.1 },
      income: { label: "The city's low income (%)", value: x[city], min: 13, max: 28, step: 0.1 },
      nu: { label: "Tails ν", value: 1.1, min: 1, max: 30, step: 0.1 },
    },
    buttons: { "Mend the typo": () => ({ rate: y[city], income: x[city] }) },
    compute({ rate, income, nu }) {
      const points = x.map((at, i) => (i === city ? [income, rate] : [at, y[i]]));
      const normal = weightedLine(
        points,
        x.map(() => 1),
      );
      // There may be two peaks, one that heeds the city and one that ignores it.
      const [robust] = [0, 1, 20]
        .map((weight) =>
          climb(
            points,
            nu,
            x.map((_, i) => (i === city ? weight : 1)),
          ),
        )
        .sort((a, b) => b.loglik - a.loglik);
      return {
        points,
        normal,
        robust,
        weight: robust.weight,
        normalSlope: normal.slope,
        robustSlope: robust.slope,
        normalSigma: normal.sigma,
        robustSigma: robust.sigma,
      };
    },
    readout: [
      ["Normal slope", "normalSlope", 2],
      ["Student-t slope", "robustSlope", 2],
      ["The city's weight", "weight", 3],
      ["Normal σ", "normalSigma", 1],
      ["Student-t σ", "robustSigma", 2],
    ],
    draw(panel, state, { points, normal, robust }) {
      const plot = panel({ ...CITIES, y: [-5, 155] });
      const [plain, sturdy] = [colours.GROUPS[3], colours.GROUPS[0]];
      plot.curve((at) => intercept + slope * at, colours.GUIDE, 2, "dotted");
      plot.curve((at) => normal.intercept + normal.slope * at, plain, 2.5, "dashed");
      plot.curve((at) => robust.intercept + robust.slope * at, sturdy);
      for (const point of points) plot.dot(...point, colours.DATA);
      plot.handle(state.income, state.rate, colours.DATA, (income, rate) => ({ income, rate }));
      return [
        ["normal noise", plain, "dashed"],
        ["Student-t noise", sturdy],
        ["normal, without the typo", colours.GUIDE, "dotted"],
      ];
    },
  };
});
