// Partial pooling in the sleep study, with the two standard deviations set by hand.
Play.figure("pooling", ({ people, reactions, tau, rho, sigma, colours }) => {
  const { mean, dot, format, solve, leastSquares } = Play;
  const X = reactions[0].map((_, day) => [1, day]);
  const own = reactions.map((times) => leastSquares(X, times));
  // Everyone has the same days, so the fixed effects are this average whatever the taus are.
  const average = [0, 1].map((k) => mean(own.map((line) => line[k])));

  // A person's deviations u solve (Σ X'X + σ² I) u = Σ X'X (own line - average line).
  function pool(tau0, tau1) {
    const shared = rho * tau0 * tau1;
    const Sigma = [
      [tau0 ** 2, shared],
      [shared, tau1 ** 2],
    ];
    const columns = [0, 1].map((k) => X.map((row) => row[k]));
    const XtX = columns.map((one) => columns.map((other) => dot(one, other)));
    const signal = Sigma.map((row) => XtX.map((column) => dot(row, column)));
    const total = signal.map((row, i) =>
      row.map((value, k) => (i === k ? value + sigma ** 2 : value)),
    );
    return own.map((line) => {
      const difference = line.map((value, k) => value - average[k]);
      return solve(
        total,
        signal.map((row) => dot(row, difference)),
      ).map((u, k) => average[k] + u);
    });
  }

  return {
    caption:
      "Each arrow leads from a person's own line to their partially pooled one, and the dashed " +
      "lines cross at the average. The second plot shows one person's days. " +
      "τ₀ and τ₁ start at their REML estimates. " +
      `ρ (${format(rho, 2)}) and σ (${format(sigma, 1)} ms) stay at theirs.`,
    tryThis: [
      [
        "Press both pooling buttons, and watch person 335. Between which two slopes does the " +
          "estimate move?",
        "Between the average slope, 10.5 ms a day, and nearly their own, −2.9. The two " +
          "standard deviations say how much people can differ, and their estimates put this " +
          "person at −0.3.",
      ],
      [
        "Reset, and lower only τ₁, to 0. What happens to the orange dots? Which model of this " +
          "chapter is that?",
        "They fall on one level line, since everyone gets the slope 10.5. This is the model " +
          "with random intercepts alone. Person 335's intercept drops to about 208 ms, to keep " +
          "the steeper line near their data.",
      ],
      [
        "Reset, and compare persons 308 and 369. Both have ten days. Why does only one of " +
          "them move much?",
        "Shrinkage takes away a proportion of the distance from the average. Person 369 is almost " +
          "average already, and keeps a slope of 11.3. Person 308 has the steepest slope of " +
          "all, which goes from 21.8 to 19.7.",
      ],
    ],
    controls: {
      tau0: {
        label: "SD of intercepts τ₀ (ms)",
        value: Math.round(tau[0] * 10) / 10,
        min: 0,
        max: 100,
        step: 0.1,
      },
      tau1: {
        label: "SD of slopes τ₁ (ms a day)",
        value: Math.round(tau[1] * 10) / 10,
        min: 0,
        max: 25,
        step: 0.1,
      },
      person: { label: "Person", value: "335", options: people },
    },
    buttons: {
      "Complete pooling": () => ({ tau0: 0, tau1: 0 }),
      "Hardly any pooling": () => ({ tau0: 100, tau1: 25 }),
    },
    compute({ tau0, tau1, person }) {
      const [partial, j] = [pool(tau0, tau1), people.indexOf(person)];
      return {
        partial,
        j,
        ownIntercept: own[j][0],
        intercept: partial[j][0],
        ownSlope: own[j][1],
        slope: partial[j][1],
      };
    },
    readout: [
      ["Own intercept", "ownIntercept", 1],
      ["Partially pooled intercept", "intercept", 1],
      ["Own slope", "ownSlope", 1],
      ["Partially pooled slope", "slope", 1],
    ],
    panels: 2,
    draw(panel, { person }, { partial, j }) {
      const [alone, pooled] = [colours.LEAST_SQUARES, colours.LIKELIHOOD];
      const map = panel({
        x: [160, 335],
        y: [-6, 26],
        xLabel: "Intercept (ms)",
        yLabel: "Slope (ms a day)",
      });
      map.line(
        [
          [160, average[1]],
          [335, average[1]],
        ],
        colours.DATA,
        0.7,
        "dashed",
      );
      map.line(
        [
          [average[0], -6],
          [average[0], 26],
        ],
        colours.DATA,
        0.7,
        "dashed",
      );
      for (const [i, line] of own.entries()) {
        map.arrow(line, partial[i], colours.GUIDE, i === j ? 2 : 1);
        map.dot(...line, alone, 2.5);
        map.dot(...partial[i], pooled, 4);
      }
      map.text(own[j][0] + 14, own[j][1] - 1, person);

      const days = panel({
        x: [-0.5, 9.5],
        y: [180, 480],
        xLabel: `Day of person ${person}`,
        yLabel: "Reaction time (ms)",
      });
      days.curve((day) => dot(average, [1, day]), colours.DATA, 1, "dashed");
      days.curve((day) => dot(own[j], [1, day]), alone, 1.5);
      days.curve((day) => dot(partial[j], [1, day]), pooled);
      for (const [day, time] of reactions[j].entries()) days.dot(day, time, colours.DATA);
      return [
        ["no pooling (small dots)", alone],
        ["partial pooling", pooled],
        ["average", colours.DATA, "dashed"],
      ];
    },
  };
});
