"""Draw the welcome page's picture, whose letters are large enough for a phone.

python -m tools.front_picture
"""

import matplotlib.pyplot as plt
import numpy as np

from glmlib import links, plots
from tools.pages import CHAPTERS

PICTURE = CHAPTERS / "_static" / "three-steps.png"
STEPS = {
    "1. Add up": "linear predictor",
    "2. Bend": "inverse link",
    "3. Scatter": "likelihood",
}


def draw() -> None:
    """The three steps of a model for counts."""
    plots.use_style()
    x = np.linspace(0, 1, 45)
    eta = -1.5 + 4 * x
    mu = links.exp(eta)
    y = np.random.default_rng(1).poisson(mu)

    figure, axes = plt.subplots(1, 3, figsize=(6, 2.3))
    for ax, (job, name), symbol in zip(axes, STEPS.items(), [r"\eta", r"\mu", "y"], strict=True):
        ax.set_title(job, size=16, weight="bold", color=plots.DATA)
        ax.set_xlabel(name, size=15, color=plots.DATA)
        ax.text(0.06, 0.86, f"${symbol}$", size=18, color=plots.DATA, transform=ax.transAxes)
        ax.axhline(0, color=plots.GUIDE, linewidth=1)
        ax.set(xticks=[], yticks=[0], ylim=(-3, y.max() + 1))
        ax.spines["bottom"].set_visible(False)
    axes[0].set_ylim(-2, 3.5)
    for ax, curve in zip(axes, [eta, mu, mu], strict=True):
        ax.plot(x, curve, color=plots.GROUPS[0], linewidth=3.5)
    axes[2].scatter(x, y, s=16, color=plots.DATA, zorder=3)
    figure.savefig(PICTURE, dpi=200)


if __name__ == "__main__":
    draw()
