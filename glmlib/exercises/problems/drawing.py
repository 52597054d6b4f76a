"""Small plots, written straight as SVG: the book stores hundreds, and Matplotlib's are large."""

import numpy as np

from glmlib.exercises.problems.blocks import Plot

LEFT, RIGHT, TOP, BOTTOM = 44, 350, 10, 180
COLOURS = ["#0072B2", "#D55E00", "#009E73"]  # told apart with any colour vision
DASHES = ["none", "7 4", "2 3"]  # and on paper


def residual_plot(fitted: np.ndarray, residuals: np.ndarray) -> Plot:
    """Residuals against fitted values."""
    reach = 1.1 * np.abs(residuals).max()
    x, y = _across(fitted), _up(residuals, -reach, reach)
    marks = _dashed(np.array([LEFT, RIGHT]), _up(np.zeros(2), -reach, reach)) + _dots(x, y)
    fifths = np.array_split(residuals[np.argsort(fitted)], 5)
    spans = "; ".join(f"{part.min():z.1f} to {part.max():z.1f}" for part in fifths)
    words = (
        f"In each fifth of the cases, from low fitted values to high, the residuals span: {spans}."
    )
    return Plot(_frame(marks, "fitted value", "residual", -reach, reach), words)


def trace_plot(chains: np.ndarray) -> Plot:
    """The draws of each chain, which is a row of `chains`, in the order in which they came."""
    low, high = chains.min() - 0.3, chains.max() + 0.3
    x = _across(np.arange(chains.shape[1]))
    marks, words = "", "The lowest and highest draw in each quarter of the run."
    for number, (chain, colour) in enumerate(zip(chains, COLOURS, strict=True), start=1):
        points = " ".join(_points(x, _up(chain, low, high)))
        marks += f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.3"/>'
        spans = [f"{part.min():z.1f} to {part.max():z.1f}" for part in chain.reshape(4, -1)]
        words += f" Chain {number}: {'; '.join(spans)}."
    return Plot(_frame(marks, "draw", "slope", low, high), words)


def quantile_plot(expected: np.ndarray, residuals: np.ndarray) -> Plot:
    """Sorted residuals against the normal's quantiles, with the line on which they should lie."""
    reach = 1.1 * max(np.abs(residuals).max(), expected.max())
    x = _across(expected)
    marks = _dashed(x[[0, -1]], _up(expected[[0, -1]], -reach, reach))
    marks += _dots(x, _up(residuals, -reach, reach))
    places = np.round(np.array([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]) * (len(x) - 1)).astype(int)
    pairs = "; ".join(f"{residuals[i]:z.1f} for {expected[i]:z.1f}" for i in places)
    words = f"Some residuals from the lowest to the highest, each for the value expected: {pairs}."
    return Plot(_frame(marks, "expected under a right model", "residual", -reach, reach), words)


def curves_plot(
    x: np.ndarray,
    curves: dict[str, np.ndarray],
    x_ticks: np.ndarray,
    y_ticks: np.ndarray,
    labels: tuple[str, str],
) -> Plot:
    """Up to three curves on a grid, from which to read values. The ticks span the two axes."""
    bottom, top = BOTTOM - 14, TOP + 16  # room for the ticks below, and the names above

    def across(values: np.ndarray) -> np.ndarray:
        return np.interp(values, x_ticks[[0, -1]], [LEFT, RIGHT])

    def up(values: np.ndarray) -> np.ndarray:
        return np.interp(values, y_ticks[[0, -1]], [bottom, top])

    grid, marks, words = "", "", []
    for value, place in zip(x_ticks, across(x_ticks), strict=True):
        grid += f"M{place:.0f},{top}V{bottom}"
        marks += _text(place, bottom + 15, f"{value:g}")
    for value, place in zip(y_ticks, up(y_ticks), strict=True):
        grid += f"M{LEFT},{place:.0f}H{RIGHT}"
        marks += _text(LEFT - 13, place + 4, f"{value:g}")
    marks += f'<path d="{grid}" stroke="currentColor" opacity="0.3"/>'
    for i, (name, y) in enumerate(curves.items()):
        pen = f'fill="none" stroke="{COLOURS[i]}" stroke-width="2.2" stroke-dasharray="{DASHES[i]}"'
        marks += f'<polyline points="{" ".join(_points(across(x), up(y)))}" {pen}/>'
        left = LEFT + 105 * i
        marks += f'<path d="M{left},10h26" {pen}/><text x="{left + 31}" y="14" '
        marks += f'text-anchor="start">{name}</text>'
        heights = ", ".join(f"{height:.2f}" for height in np.interp(x_ticks, x, y))
        words.append(f"For {name}: {heights}.")
    places = ", ".join(f"{value:g}" for value in x_ticks)
    opening = f"These are the heights at {labels[0]} = {places}."
    return Plot(_picture(marks, *labels), " ".join([opening, *words]))


def _text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}">{words.replace("-", "−")}</text>'


def _across(values: np.ndarray) -> np.ndarray:
    return np.interp(values, [values.min(), values.max()], [LEFT + 8, RIGHT - 8])


def _up(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.interp(values, [low, high], [BOTTOM, TOP])


def _points(x: np.ndarray, y: np.ndarray) -> list[str]:
    return [f"{across:.0f},{up:.0f}" for across, up in zip(x.tolist(), y.tolist(), strict=True)]


def _dots(x: np.ndarray, y: np.ndarray) -> str:
    """A line of no length with round ends is a dot, and takes few bytes."""
    path = "".join(f"M{point}h0" for point in _points(x, y))
    return f'<path d="{path}" stroke="{COLOURS[0]}" stroke-width="5" stroke-linecap="round"/>'


def _dashed(x: np.ndarray, y: np.ndarray) -> str:
    points = " ".join(_points(x, y))
    return f'<polyline points="{points}" stroke="currentColor" stroke-dasharray="4"/>'


def _frame(marks: str, x_label: str, y_label: str, low: float, high: float) -> str:
    """Two axes, with whole numbers from `low` to `high` on the upright one."""
    step = int(np.ceil((high - low) / 6))
    values = np.arange(np.ceil(low / step), np.floor(high / step) + 1).astype(int) * step
    ticks = "".join(
        _text(LEFT - 12, y + 4, str(value))
        for value, y in zip(values, _up(values, low, high), strict=True)
    )
    axes = f'<path d="M{LEFT},{TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="currentColor"/>'
    return _picture(axes + ticks + marks, x_label, y_label)


def _picture(marks: str, x_label: str, y_label: str) -> str:
    """The whole plot, in the colour of the text around it, which may be light or dark."""
    return (
        f'<svg viewBox="0 0 360 204" width="360" role="img" aria-label="A plot: {y_label} against '
        f'{x_label}. It is put in words below." font-size="12" text-anchor="middle" '
        f'fill="currentColor"><text x="197" y="198">{x_label}</text>'
        f'<text transform="translate(12,95) rotate(-90)">{y_label}</text>{marks}</svg>'
    )
