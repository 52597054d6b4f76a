"""The look of the book's figures. Each method keeps its colour throughout."""

import matplotlib.pyplot as plt

# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
DATA = "#333333"
LEAST_SQUARES = "#009E73"
LIKELIHOOD = "#D55E00"  # maximum likelihood, tests and confidence intervals
POSTERIOR = "#0072B2"
PRIOR = "#CC79A7"
GUIDE = "#888888"  # reference lines, residuals and guesses
BY_METHOD = {
    "Least squares": LEAST_SQUARES,
    "Maximum likelihood": LIKELIHOOD,
    "REML": LIKELIHOOD,
    "posterior": POSTERIOR,
    "prior": PRIOR,
}
GROUPS = ["#E69F00", "#56B4E9", "#000000", "#882255", "#999933"]  # for what is not a method


def use_style() -> None:
    """Give every figure from here on the look of the book."""
    plt.rcParams.update(
        {
            "figure.figsize": (6.4, 3.6),
            "figure.dpi": 110,
            "figure.facecolor": "white",  # so that it stays legible on a dark page
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": "medium",
            "axes.prop_cycle": plt.cycler(color=GROUPS),
            "legend.frameon": False,
        }
    )
