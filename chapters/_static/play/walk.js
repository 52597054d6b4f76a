// The chapter's Metropolis walk, with the chapter's random numbers, one step at a time.
Play.figure("walk", ({ x, y, state, increment, colours }) => {
  const { sum, mean, normalLogPdf } = Play;
  const [START, STEP_SIZES, WARM_UP, LAST] = [[30, 1, 10], [2, 0.1, 1], 1000, 10000];

  // The numbers are made here as NumPy makes them, since sending them would take 200 kB.
  // The bits come from O'Neill's generator PCG64.
  let position = BigInt(state);
  const [MULTIPLIER, INCREMENT] = [0x2360ed051fc65da44385df649fccf645n, BigInt(increment)];
  function bits() {
    position = BigInt.asUintN(128, position * MULTIPLIER + INCREMENT);
    const folded = BigInt.asUintN(64, (position >> 64n) ^ position);
    const turn = position >> 122n;
    return BigInt.asUintN(64, (folded >> turn) | (folded << (64n - turn)));
  }
  const uniform = () => Number(bits() >> 11n) / 2 ** 53;

  // Marsaglia and Tsang's ziggurat covers half of the bell with 256 layers of equal area.
  // Layer 1 is the top one, and layer 0 is the base, which holds the tail.
  const [TAIL, AREA] = [3.654152885361009, 0.004928673233974655];
  const bell = (z) => Math.exp((-z * z) / 2);
  const edges = new Float64Array(256);
  edges[255] = TAIL;
  for (let i = 255; i > 1; i--) {
    edges[i - 1] = Math.sqrt(-2 * Math.log(AREA / edges[i] + bell(edges[i])));
  }

  function beyondTail() {
    const [excess, limit] = [-Math.log1p(-uniform()) / TAIL, -Math.log1p(-uniform())];
    return 2 * limit > excess ** 2 ? TAIL + excess : beyondTail();
  }

  function normal() {
    const drawn = bits();
    const layer = Number(drawn & 255n);
    const sign = (bit) => ((drawn >> bit) & 1n ? -1 : 1);
    const fraction = Number(BigInt.asUintN(52, drawn >> 9n)) / 2 ** 52;
    if (layer === 0) {
      const z = (fraction * AREA) / bell(TAIL);
      return z < TAIL ? sign(8n) * z : sign(17n) * beyondTail();
    }
    const z = fraction * edges[layer];
    const [top, bottom] = [bell(edges[layer - 1]), bell(edges[layer])];
    const isUnderBell = z < edges[layer - 1] || bottom + (top - bottom) * uniform() < bell(z);
    return isUnderBell ? sign(8n) * z : normal();
  }

  // Four numbers a step: three standard normal ones to propose, and a uniform one to decide.
  const random = Float64Array.from({ length: 4 * LAST }, (_, i) =>
    i % 4 < 3 ? normal() : uniform(),
  );

  function logPosterior([intercept, slope, sigma]) {
    if (sigma <= 0) return -Infinity;
    return sum(x.map((at, i) => normalLogPdf(y[i], intercept + slope * at, sigma)));
  }

  function metropolis(steps, stride) {
    let [here, height] = [START, logPosterior(START)];
    const walk = { visited: [], moves: 0 };
    for (let step = 0; step < steps; step++) {
      const there = here.map((value, k) => value + stride * STEP_SIZES[k] * random[4 * step + k]);
      const newHeight = logPosterior(there);
      const chance = Math.min(1, Math.exp(newHeight - height));
      Object.assign(walk, { proposal: [here, there], chance });
      if (random[4 * step + 3] < chance) {
        [here, height] = [there, newHeight];
        walk.moves++;
      }
      walk.visited.push(here);
    }
    return walk;
  }

  function around(values, margin) {
    return [Math.min(...values) - margin, Math.max(...values) + margin];
  }

  return {
    caption:
      "The walk starts at a poor line, climbs onto a narrow ridge, and then wanders along it. " +
      "The posterior is where the walk spends its time. The map grows to hold the walk, and σ, " +
      "which moves too, is not shown. The mean and the proportion leave out the first 1,000 steps.",
    tryThis: [
      [
        "Go back to the first step, and take a dozen more, one at a time. When does the black " +
          "dot follow the dashed proposal? Then go on by hundreds: how soon does the slope pass " +
          "2?",
        "It always follows a proposal that leads uphill, whose chance is 1, and seldom one " +
          "that leads steeply down. The slope passes 2 after about 400 steps. Until then the " +
          "walk mostly shows where it started, which is why the warm-up is thrown away.",
      ],
      [
        "Reset, and shrink the step sizes to 0.1. Nearly every proposal is accepted. Is this " +
          "a better walk?",
        "It is far worse. With 92% accepted, it still has not reached a slope of 2 after " +
          "10,000 steps, and its mean slope of 1.4 is wrong. The trace gives it away by " +
          "drifting.",
      ],
      [
        "Now raise the step sizes to 10. What does the trace look like, and why?",
        "It has long flat stretches. Nearly every proposal jumps off the narrow ridge, so " +
          "about 1% are accepted, and the 10,000 draws are copies of fewer than a hundred " +
          "places.",
      ],
    ],
    controls: {
      steps: { label: "Steps taken", value: LAST, min: 1, max: LAST, step: 1 },
      stride: {
        label: "Step sizes, as a multiple of ours",
        value: 1,
        min: 0.1,
        max: 10,
        step: 0.1,
      },
    },
    buttons: {
      "First step": () => ({ steps: 1 }),
      "One more": ({ steps }) => ({ steps: Math.min(steps + 1, LAST) }),
      "100 more": ({ steps }) => ({ steps: Math.min(steps + 100, LAST) }),
    },
    compute({ steps, stride }) {
      const walk = metropolis(steps, stride);
      const slopes = walk.visited.slice(WARM_UP).map(([, slope]) => slope);
      return {
        ...walk,
        accepted: (100 * walk.moves) / steps,
        slope: mean(slopes),
        above: mean(slopes.map((slope) => (slope > 2 ? 1 : 0))),
      };
    },
    readout: [
      ["Last proposal's chance", "chance", 2],
      ["Proposals accepted (%)", "accepted", 0],
      ["Mean slope", "slope", 1],
      ["Proportion above 2", "above", 1],
    ],
    panels: 2,
    draw(panel, { steps }, { visited, proposal }) {
      const [early, late] = [colours.GROUPS[0], colours.POSTERIOR];
      const path = [START, ...visited];
      const seen = [...path, ...proposal];
      const slopeAxis = {
        y: around(
          seen.map((place) => place[1]),
          0.3,
        ),
        yLabel: "Slope β₁",
      };
      const map = panel({
        ...slopeAxis,
        x: around(
          seen.map((place) => place[0]),
          6,
        ),
        xLabel: "Intercept β₀",
      });
      map.line(path.slice(0, WARM_UP + 1), early, 1.2);
      map.cloud([...new Set(visited.slice(WARM_UP))], late);
      map.line(proposal, colours.DATA, 1.5, "dashed");
      map.dot(...path.at(-1).slice(0, 2), colours.DATA, 4.5);
      map.text(START[0], START[1], "start");

      const trace = panel({ ...slopeAxis, x: [0, 1.04 * Math.max(steps, 20)], xLabel: "Step" });
      const slopes = path.map(([, slope], step) => [step, slope]);
      trace.line(slopes.slice(0, WARM_UP + 1), early, 1.2);
      if (steps > WARM_UP) trace.line(slopes.slice(WARM_UP), late, 1.2);
      return [
        ["first 1,000 steps", early],
        ["the rest", late],
        ["the last proposal", colours.DATA, "dashed"],
      ];
    },
  };
});
