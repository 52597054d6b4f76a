// One step along chapter 13's logistic curve, as a change of probability and as a ratio of odds.
Play.figure("odds", ({ intercept, slope, colours }) => {
  const { format } = Play;
  const probability = (at) => 1 / (1 + Math.exp(-intercept - slope * at));
  const odds = (at) => probability(at) / (1 - probability(at));

  return {
    caption:
      "One step to the right, on two scales. What it adds to the probability depends on where " +
      "it starts. It always adds the same to the log odds, so it always multiplies the odds by " +
      `${format(Math.exp(slope), 2)}.`,
    tryThis: [
      [
        "Drag the ring from one end of the curve to the other. Which of the numbers stays the same?",
        "Only the odds ratio. The step adds 0.02 to the probability from position 1, and 0.28 " +
          "from position 4, but the second odds are always 3.27 times the first.",
      ],
      [
        "From where does one step add most to the probability?",
        "From 4.3, where it adds 0.29. That step is centred on the even chance, where the curve " +
          "is steepest.",
      ],
      [
        "Someone reads the odds ratio as “3.27 times as likely”. Divide the second probability " +
          "by the first at both ends of the curve. Where are they nearly right?",
        "At position 1, where a vote for Dole is rare and the probability about triples. Small " +
          "odds are close to their probabilities. From position 6, it grows by less than a sixth.",
      ],
    ],
    controls: { at: { label: "Step from position x", value: 4, min: 1, max: 6, step: 0.1 } },
    compute: ({ at }) => ({
      here: probability(at),
      next: probability(at + 1),
      difference: probability(at + 1) - probability(at),
      oddsHere: odds(at),
      oddsNext: odds(at + 1),
      oddsRatio: odds(at + 1) / odds(at),
    }),
    readout: [
      ["Probability at x", "here", 3],
      ["Probability at x + 1", "next", 3],
      ["Step in probability", "difference", 2],
      ["Odds at x", "oddsHere", 3],
      ["Odds at x + 1", "oddsNext", 3],
      ["Odds ratio", "oddsRatio", 2],
    ],
    panels: 2,
    draw(panel, { at }, { here }) {
      function withStep(height, y, yLabel) {
        const plot = panel({ x: [0.7, 7.3], xLabel: "Own position x", y, yLabel });
        const corners = [
          [at, height(at)],
          [at + 1, height(at)],
          [at + 1, height(at + 1)],
        ];
        plot.curve(height, colours.LIKELIHOOD);
        plot.line(corners, colours.DATA, 2);
        return plot;
      }
      const curve = withStep(probability, [-0.04, 1.04], "Probability for Dole");
      curve.handle(at, here, colours.DATA, (value) => ({ at: value }));
      withStep((value) => Math.log(odds(value)), [-5, 3], "Log odds for Dole");
      return [
        ["the fitted model", colours.LIKELIHOOD],
        ["one step in x", colours.DATA],
      ];
    },
  };
});
