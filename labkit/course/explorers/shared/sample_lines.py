"""The line through one sample, and through many: what `sampling` and `adjustment` share."""

from functools import lru_cache

import numpy as np

from labkit.course.explorers.shared.study import p_of
from labkit.explore import controls
from labkit.explore.panel import Panel
from labkit.page import colours

REPEATS = 2000
FEWEST_PEOPLE, MOST_PEOPLE = 10, 500


def sample_size(start: int) -> controls.Slider:
    return controls.sample_size(start, FEWEST_PEOPLE, MOST_PEOPLE)


def true_slope(label: str, start: float) -> controls.Slider:
    return controls.Slider(label, controls.steps(-1, 1, 0.1), start, "{:z.1f}".format)


def fit_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The least-squares intercept and slope."""
    slope = np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)
    return float(y.mean() - slope * x.mean()), float(slope)


def residuals(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    intercept, slope = fit_line(x, y)
    return y - (intercept + slope * x)


def f_and_p(x: np.ndarray, y: np.ndarray, df_residual: int) -> tuple[float, float]:
    """The test of the slope of y on x."""
    tss, rss = np.sum((y - y.mean()) ** 2), np.sum(residuals(x, y) ** 2)
    f = float(max(tss - rss, 0) / (rss / df_residual))
    return f, float(p_of(f, 1, df_residual))


@lru_cache(maxsize=1)
def _growing_samples() -> tuple[np.ndarray, np.ndarray]:
    """Running totals give each repeat's line after 2, 3, 4, ... of its people have joined."""
    x, y = np.random.default_rng(3).standard_normal((2, MOST_PEOPLE, REPEATS))
    n = np.arange(1, MOST_PEOPLE + 1)[:, None]
    mean_x, mean_y, mean_xy, mean_xx = ((each.cumsum(axis=0) / n)[1:] for each in (x, y, x * y, x * x))
    slopes = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
    return mean_y - slopes * mean_x, slopes


def lines_through_noise(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Intercepts and slopes from many samples of n people, whose x and y are unrelated and have an SD of 1.

    Least squares recovers a true line exactly, so these are its errors whatever the true line is.
    """
    intercepts, slopes = _growing_samples()
    return intercepts[n - 2], slopes[n - 2]


def draw_slopes(
    panel: Panel,
    repeats: np.ndarray,
    truth: float,
    estimate: float,
    colour: str = colours.MODEL,
    floor: float = 0,
) -> None:
    """A histogram of slopes, always equally tall so that only its width and place change, with this sample's."""
    edges = truth + repeats.std() * np.linspace(-5, 5, 32)
    counts = np.histogram(repeats, edges)[0]
    heights = floor + 0.72 * np.repeat(counts, 2) / counts.max()
    fill, alpha = (colours.REPEATS, 0.65) if colour == colours.MODEL else (colour, 0.35)
    panel.area(np.repeat(edges, 2)[1:-1], heights, fill, alpha, low=floor)
    panel.line([truth, truth], [floor, floor + 0.95], colours.TRUTH, ":", 2.2)
    panel.line([estimate, estimate], [floor, floor + 0.36], colour)
    panel.highlight(estimate, floor + 0.36, colour)
