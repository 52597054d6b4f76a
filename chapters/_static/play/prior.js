// The sceptic's prior on the murder slope meets n cities. Bayes' rule is worked out on a grid.
Play.figure("prior", ({ x, y, intercept, slope, colours }) => {
  const { sum, mean, dot, grid, format, normalPdf, normalLogPdf } = Play;
  const STEP = 0.02;
  const slopes = grid(-14.99, 19.99, 1749); // none is 0, so each lies on one side of it
  const sigmas = grid(0, 5, 125).map(Math.exp);
  const lowestMse = mean(x.map((at, i) => (y[i] - intercept - slope * at) ** 2));
  const varianceOfX = mean(x.map((at) => (at - mean(x)) ** 2));

  function toDensity(heights) {
    const area = sum(heights) * STEP;
    return heights.map((height) => height / area);
  }

  // The likelihood of each slope, averaged over the chapter's informed priors for the rest:
  // HalfStudentT(3, 5) for sigma, and Normal(20, 10) for the centred intercept.
  function likelihood(n) {
    const logWeights = sigmas.map((sigma) => {
      const ofSigma = -2 * Math.log(1 + (sigma / 5) ** 2 / 3);
      const ofIntercept = normalLogPdf(mean(y), 20, Math.sqrt(10 ** 2 + sigma ** 2 / n));
      const gridSpacing = Math.log(sigma);
      return ofSigma + ofIntercept + gridSpacing - (n - 1) * Math.log(sigma);
    });
    return toDensity(
      slopes.map((value) => {
        const sse = n * (lowestMse + varianceOfX * (value - slope) ** 2);
        return sum(sigmas.map((sigma, i) => Math.exp(logWeights[i] - sse / (2 * sigma ** 2))));
      }),
    );
  }

  return {
    caption:
      "The sceptic's posterior for the slope is a compromise between prior and likelihood. " +
      `Whatever n is, the cities have the least-squares slope (${format(slope, 2)}) and the ` +
      `scatter of our ${x.length}, so the numbers differ from those of the four small ` +
      "studies. The likelihood is averaged over σ and the intercept, and scaled to an area of 1.",
    tryThis: [
      [
        "Take the cities away, from 20 down to 5. Where does the sceptic's posterior mean go, " +
          "and which of the three curves moves it there?",
        "From 2.2 to 1.2. The likelihood keeps its peak, but it grows wider, so the weight of " +
          "the data falls from 85% to 47%. The prior has not changed.",
      ],
      [
        "Stay at 5 cities, and widen the prior to a standard deviation of 3. Does the " +
          "shrinkage go away? What is the price?",
        "Most of it goes: the posterior mean is 2.3. But the posterior's standard deviation " +
          "grows from 0.83 to 1.01. A wide prior does not make up for having few cities.",
      ],
      [
        "Reset. Set the prior's mean to −2 and its standard deviation to 0.3. Would the " +
          "posterior alone warn you that prior and data disagree?",
        "No. It is a narrow, tidy bell around −1.6, although the data point to 2.56. You see " +
          "the conflict only when you set the posterior beside the likelihood, or fit again " +
          "with another prior.",
      ],
    ],
    controls: {
      mean: { label: "Prior mean", value: 0, min: -2, max: 5, step: 0.1 },
      sd: { label: "Prior standard deviation", value: 1, min: 0.1, max: 3, step: 0.05 },
      n: { label: "Cities n", value: x.length, min: 3, max: 200, step: 1 },
    },
    compute(state) {
      const fromData = likelihood(state.n);
      const posterior = toDensity(
        slopes.map((value, i) => fromData[i] * normalPdf(value, state.mean, state.sd)),
      );
      const average = (f) => dot(posterior, slopes.map(f)) * STEP;
      const centre = average((value) => value);
      return {
        fromData,
        posterior,
        centre,
        spread: Math.sqrt(average((value) => (value - centre) ** 2)),
        percent: (100 * (centre - state.mean)) / (slope - state.mean),
        positive: average((value) => (value > 0 ? 1 : 0)),
      };
    },
    readout: [
      ["Posterior mean", "centre", 1],
      ["Posterior SD", "spread", 2],
      ["Weight of the data (%)", "percent", 0],
      ["P(slope > 0)", "positive", 2],
    ],
    draw(panel, state, { fromData, posterior }) {
      const plot = panel({
        x: [-2.5, 5.5],
        y: [0, Math.max(1.2, 1.1 * Math.max(...posterior, ...fromData))],
        xLabel: "Slope β₁ (per percentage point)",
        yLabel: "Density",
      });
      const points = (heights) => slopes.map((value, i) => [value, heights[i]]);
      plot.area(points(posterior), colours.POSTERIOR);
      plot.curve((value) => normalPdf(value, state.mean, state.sd), colours.PRIOR);
      plot.line(points(fromData), colours.LIKELIHOOD, 2.5, "dashed");
      plot.line(points(posterior), colours.POSTERIOR);
      plot.handle(state.mean, normalPdf(0, 0, state.sd), colours.PRIOR, (value) => ({
        mean: value,
      }));
      return [
        ["prior", colours.PRIOR],
        ["likelihood", colours.LIKELIHOOD, "dashed"],
        ["posterior", colours.POSTERIOR],
      ];
    },
  };
});
