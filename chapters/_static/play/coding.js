// Move one of chapter 10's cell means, and watch the coefficients under dummy and sum coding.
Play.figure("coding", ({ low, high, instructions, colours }) => {
  const { mean } = Play;

  return {
    caption:
      "The same six means under both codings. The dashed line is the intercept, and the arrow " +
      "is the coefficient of expectation. The ring moves one cell's mean.",
    tryThis: [
      [
        "Drag the ring up. Why does the arrow of dummy coding not move?",
        "That coefficient is the simple effect under “good”, and the ring is in another " +
          "condition. The cell's interaction coefficient takes up the whole change.",
      ],
      [
        "Reset, and raise the cell by 30 points, to 23.1. How far does the main effect move?",
        "By 10, from 2.9 to 12.9: a third of the change in the interaction coefficient. The " +
          "coefficient of sum coding moves by half of that.",
      ],
      [
        "Find the mean at which the main effect is 0. Does expectation then make no difference?",
        "It is about −15.6. Expectation still matters under every instruction, but the three " +
          "simple effects cancel.",
      ],
    ],
    controls: {
      cell: {
        label: "Mean for high, scientific",
        value: Number(high[2].toFixed(1)),
        min: -25,
        max: 30,
        step: 0.1,
      },
    },
    compute({ cell }) {
      const moved = [high[0], high[1], cell];
      const simpleEffects = moved.map((value, i) => value - low[i]);
      const grandMean = mean([...low, ...moved]);
      return {
        moved,
        reference: low[0],
        simpleEffect: simpleEffects[0],
        interaction: simpleEffects[2] - simpleEffects[0],
        grandMean,
        distance: mean(low) - grandMean,
        mainEffect: mean(simpleEffects),
      };
    },
    readout: [
      ["Dummy: intercept", "reference", 1],
      ["Dummy: high", "simpleEffect", 1],
      ["Dummy: high × scientific", "interaction", 1],
      ["Sum: intercept", "grandMean", 1],
      ["Sum: low", "distance", 1],
      ["Main effect, high − low", "mainEffect", 1],
    ],
    panels: 2,
    draw(panel, { cell }, { moved, reference, simpleEffect, grandMean, distance }) {
      const points = (means) => means.map((value, i) => [i, value]);
      for (const [xLabel, at, intercept, coefficient] of [
        ["Dummy coding", 0, reference, simpleEffect],
        ["Sum coding", 2.4, grandMean, distance],
      ]) {
        const plot = panel({
          x: [-0.3, 2.6],
          y: [-28, 33],
          xTicks: [...instructions.entries()],
          xLabel,
          yLabel: "Mean rating",
        });
        plot.curve(() => intercept, colours.GUIDE, 1.5, "dashed");
        for (const [k, means] of [low, moved].entries()) {
          plot.line(points(means), colours.GROUPS[k]);
          for (const point of points(means)) plot.dot(...point, colours.GROUPS[k]);
        }
        plot.arrow([at, intercept], [at, intercept + coefficient], colours.DATA);
        plot.handle(2, cell, colours.DATA, (_, value) => ({ cell: value }));
      }
      return [
        ["expects low", colours.GROUPS[0]],
        ["expects high", colours.GROUPS[1]],
        ["intercept", colours.GUIDE, "dashed"],
        ["coefficient of expectation", colours.DATA],
      ];
    },
  };
});
