// The JZS Bayes factor of chapter 7: the likelihood ratio, averaged over a Cauchy prior.
Play.figure("scale", ({ standardized, ratios, colours }) => {
  const { dot, grid } = Play;
  const [FEWEST, MOST] = [-3, 17]; // doublings, so that one slider spans a millionfold range
  const DEFAULT = Math.SQRT2 / 4;
  const step = standardized[1] - standardized[0];
  const scaleAt = (doublings) => DEFAULT * 2 ** doublings;
  const cauchy = (value, r) => 1 / (Math.PI * r * (1 + (value / r) ** 2));
  const densities = (r) => standardized.map((value) => cauchy(value, r));
  const bayesFactor = (r) => dot(ratios, densities(r)) * step;
  const onLogAxes = (r) => [Math.log10(r), Math.log10(bayesFactor(r))];
  const outline = grid(FEWEST, MOST, 80).map((doublings) => onLogAxes(scaleAt(doublings)));
  const highest = Math.max(...ratios);
  const powersOfTen = (...powers) =>
    powers.map((power) => [power, (10 ** power).toLocaleString("en")]);

  return {
    caption:
      "The JZS prior over the likelihood ratio, which is shrunk to fit. The higher the prior " +
      "under the peak, the larger the Bayes factor. The second panel has logarithmic axes.",
    tryThis: [
      [
        "Drag the ring until the Bayes factor is as large as it gets. Where is r, compared with " +
          "the peak of the likelihood ratio?",
        "Close to it, at about 1.4. A narrower prior does not reach the peak, and a wider one is " +
          "spread too thin.",
      ],
      [
        "Even then, the Bayes factor is far below the highest likelihood ratio. Why?",
        "It is an average, and most of the prior lies on slopes whose likelihood ratio is far " +
          "lower. Half of the prior lies on negative ones.",
      ],
      [
        "Go to 10 doublings, and then to 11. What happens to the Bayes factor?",
        "It halves, from 54 to 27. Such a prior is level across the peak, and doubling its scale " +
          "halves its height there.",
      ],
    ],
    controls: {
      doublings: {
        label: "Doublings of the default scale",
        value: 0,
        min: FEWEST,
        max: MOST,
        step: 0.1,
      },
    },
    compute: ({ doublings }) => ({ r: scaleAt(doublings), bf: bayesFactor(scaleAt(doublings)) }),
    readout: [
      ["Scale r", "r", 2],
      ["Bayes factor BF₁₀", "bf", 1],
    ],
    panels: 2,
    draw(panel, _, { r }) {
      const slopes = panel({
        x: [-1, 4],
        y: [0, 1.05],
        xLabel: "Standardized slope",
        yLabel: "Prior density",
      });
      const peak = standardized.map((value, i) => [value, ratios[i] / highest]);
      slopes.area(peak, colours.LIKELIHOOD, 0.3);
      slopes.curve((value) => cauchy(value, r), colours.PRIOR);

      const factors = panel({
        x: [-1.6, 4.9],
        y: [-0.7, 4.2],
        xTicks: powersOfTen(0, 2, 4),
        yTicks: powersOfTen(0, 1, 2, 3),
        xLabel: "Scale r",
        yLabel: "BF₁₀",
      });
      factors.curve(() => 0, colours.GUIDE, 1.5, "dotted");
      factors.line(outline, colours.POSTERIOR);
      factors.handle(...onLogAxes(r), colours.DATA, (power) => ({
        doublings: Math.log2(10 ** power / DEFAULT),
      }));
      return [
        ["likelihood ratio", colours.LIKELIHOOD],
        ["prior", colours.PRIOR],
        ["Bayes factor", colours.POSTERIOR],
      ];
    },
  };
});
