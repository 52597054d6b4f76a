// Chapter 6's first hundred simulated studies. Each keeps its noise while the true slope moves.
Play.figure("coverage", ({ slope, errors, margins, colours }) => {
  const contains = ([low, high], value) => low < value && value < high;

  return {
    caption:
      "The 95% confidence intervals of 100 simulated studies. Each study keeps its noise as you " +
      "move the truth. A study is significant if its interval leaves out zero. The still " +
      "figure below has the HDIs too.",
    tryThis: [
      [
        "Drag the true slope up and down. How many intervals contain it?",
        "Always 97. The estimates move with the truth, so whether a study hits depends on its " +
          "noise alone. That is why the method can promise 95% without knowing the truth.",
      ],
      [
        "Set the true slope to 0. Which studies are significant, and what is their mistake called?",
        "The same 3 that miss the truth. They are false alarms, or Type I errors.",
      ],
      [
        "Set it to 0.5. There is a real slope now. Do most studies find it?",
        "No: only 20 are significant. The others make a Type II error, although nearly all of " +
          "their intervals contain the truth.",
      ],
    ],
    controls: {
      truth: {
        label: "True slope β₁",
        value: Number(slope.toFixed(2)),
        min: -1,
        max: 3.5,
        step: 0.01,
      },
    },
    buttons: { "No slope": () => ({ truth: 0 }) },
    compute({ truth }) {
      const intervals = errors.map((error, i) => [
        truth + error - margins[i],
        truth + error + margins[i],
      ]);
      return {
        intervals,
        hits: intervals.filter((interval) => contains(interval, truth)).length,
        significant: intervals.filter((interval) => !contains(interval, 0)).length,
      };
    },
    readout: [
      ["Contain the truth", "hits", 0],
      ["Significant", "significant", 0],
    ],
    draw(panel, { truth }, { intervals }) {
      const plot = panel({
        x: [0, 107],
        y: [-3, 5.5],
        xLabel: "Simulated study",
        yLabel: "Slope (per point)",
      });
      for (const [i, interval] of intervals.entries()) {
        const style = contains(interval, truth) ? [colours.LIKELIHOOD, 1.2] : ["black", 3];
        plot.line(
          interval.map((end) => [i + 1, end]),
          ...style,
        );
      }
      plot.curve(() => 0, colours.GUIDE, 2);
      plot.curve(() => truth, colours.DATA, 1.5, "dashed");
      plot.handle(105, truth, colours.DATA, (_, value) => ({ truth: value }));
      return [
        ["hits", colours.LIKELIHOOD],
        ["misses", "black"],
        ["the truth", colours.DATA, "dashed"],
        ["zero", colours.GUIDE],
      ];
    },
  };
});
