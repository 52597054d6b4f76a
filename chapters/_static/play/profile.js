// The profile log-likelihood of the hypertension coefficient, beside Wald's parabola.
Play.figure("profile", ({ others, term, low, colours }) => {
  const { sum, dot, grid, leastSquares, normalCdf } = Play;
  const CUTOFF = 1.959964 ** 2;
  const AXIS = [-1.5, 7.5];
  const X = others.map((row, i) => [...row, term[i]]);
  const logistic = (eta) => 1 / (1 + Math.exp(-eta));
  const pValue = (chiSquared) => 2 * normalCdf(-Math.sqrt(Math.max(chiSquared, 0)));
  // The rows of the mothers with hypertension, those with a baby of low weight first.
  const twelve = [...term.keys()].filter((i) => term[i]).sort((i, j) => low[j] - low[i]);

  // A logistic regression by IRLS, in which `held` times the term is an offset.
  function climb(rows, y, held) {
    let beta = rows[0].map(() => 0);
    let mu, w;
    for (let jump = 0; jump < 10; jump++) {
      const eta = rows.map((row) => dot(row, beta));
      mu = eta.map((value, i) => logistic(value + held * term[i]));
      w = mu.map((value) => value * (1 - value));
      beta = leastSquares(
        rows,
        eta.map((value, i) => value + (y[i] - mu[i]) / w[i]),
        w,
      );
    }
    return {
      beta,
      w,
      deviance: -2 * sum(mu.map((value, i) => Math.log(y[i] ? value : 1 - value))),
    };
  }

  function profile(cases) {
    const y = low.map((value, i) => (term[i] ? Number(twelve.indexOf(i) < cases) : value));
    const { beta, w, deviance } = climb(X, y, 0);
    // The curvature comes from the part of the term that the other columns cannot predict.
    const overlap = leastSquares(others, term, w);
    const curvature = dot(
      w,
      others.map((row, i) => (term[i] - dot(row, overlap)) ** 2),
    );
    const extraDeviance = (held) => climb(others, y, held).deviance - deviance;
    const outline = grid(...AXIS, 60).map((held) => [held, -extraDeviance(held) / 2]);
    return { peak: beta.at(-1), se: 1 / Math.sqrt(curvature), extraDeviance, outline };
  }
  const profiles = {}; // each takes hundreds of jumps, so it is kept

  return {
    caption:
      "The profile of the hypertension coefficient, and the parabola that Wald's method puts in " +
      "its place. The ring holds the coefficient at one value, which both p-values test. Each 95% " +
      "interval ends where its curve crosses the dotted line.",
    tryThis: [
      [
        "Drag the ring to the right until the likelihood-ratio p-value first reaches 0.05, " +
          "and on over the peak until it is 0.05 again. What are the two odds ratios? Where " +
          "does Wald's p-value do the same?",
        "About 1.5 and 24, at coefficients of 0.43 and 3.19. They are the ends of the profile " +
          "interval. Wald's ends, 0.40 and 3.10, lie equally far from the peak, as a parabola's " +
          "must.",
      ],
      [
        "Reset, and suppose that 11 of the twelve babies had been of low weight. On which " +
          "side does the parabola fall too steeply, and why is the profile gentle there?",
        "On the right. With 11 of 12, the probability is already near 1, and a larger " +
          "coefficient changes it little. So the data hardly rule out large values, and Wald's " +
          "interval ends too soon.",
      ],
      [
        "With the ring at 0, go from 10 low weights to 11. The evidence grows. Do both " +
          "p-values say so?",
        "No. χ² rises from 19.4 to 25.1, but Wald's p-value gets larger, because the standard " +
          "error grows faster than the estimate. This is called the Hauck-Donner effect.",
      ],
    ],
    controls: {
      held: { label: "Coefficient held at", value: 0, min: AXIS[0], max: AXIS[1], step: 0.01 },
      cases: {
        label: "Low weights among the twelve",
        value: dot(low, term),
        min: 4,
        max: 11,
        step: 1,
      },
    },
    compute({ held, cases }) {
      profiles[cases] ??= profile(cases);
      const { peak, se, extraDeviance } = profiles[cases];
      const chiSquared = extraDeviance(held);
      return {
        ...profiles[cases],
        chiSquared,
        oddsRatio: Math.exp(held),
        byRatio: pValue(chiSquared),
        byWald: pValue(((held - peak) / se) ** 2),
      };
    },
    readout: [
      ["Estimate", "peak", 3],
      ["Standard error", "se", 3],
      ["Odds ratio at the ring", "oddsRatio", 2],
      ["Twice the drop, χ²", "chiSquared", 2],
      ["Likelihood-ratio p", "byRatio", 4],
      ["Wald's p", "byWald", 4],
    ],
    draw(panel, { held }, { peak, se, outline, chiSquared }) {
      const plot = panel({
        x: AXIS,
        y: [Math.min(-6, -0.55 * chiSquared), 0.5],
        xLabel: "Coefficient of hypertension (log odds)",
        yLabel: "Log-likelihood, from its peak",
      });
      plot.curve(() => -CUTOFF / 2, colours.GUIDE, 2, "dotted");
      plot.line(
        [
          [peak, 0],
          [held, 0],
          [held, -chiSquared / 2],
        ],
        colours.GROUPS[1],
        2,
      );
      plot.line(outline, colours.LIKELIHOOD);
      plot.curve((value) => -(((value - peak) / se) ** 2) / 2, colours.DATA, 1.5, "dashed");
      plot.handle(held, -chiSquared / 2, colours.DATA, (value) => ({ held: value }));
      return [
        ["profile", colours.LIKELIHOOD],
        ["Wald's parabola", colours.DATA, "dashed"],
        ["the drop", colours.GROUPS[1]],
        ["half the cutoff", colours.GUIDE, "dotted"],
      ];
    },
  };
});
