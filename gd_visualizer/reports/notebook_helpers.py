"""The source of the printing and plotting functions in a notebook's first code cell."""

_COMMON_CODE = '''\
import math
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import font_manager
from matplotlib.colors import LinearSegmentedColormap

np.seterr(all="ignore")  # a diverging run overflows
gammaln = np.vectorize(lambda a: math.lgamma(a) if 0 < a < 1e300 else math.inf, otypes=[float])

DATA_COLOR, SECOND_DATA_COLOR, START_COLOR = "#0072B2", "#8A4FB8", "#8B95A1"
RUN_COLORS = ["#D05A00", "#B5407F", "#1B2430", "#A67C00", "#6A3FC8", "#008B9A", "#7A4A21"]
KOREAN_FONTS = ["Malgun Gothic", "Apple SD Gothic Neo", "AppleGothic", "NanumGothic",
                "Noto Sans CJK KR", "Noto Sans CJK JP"]
installed_fonts = {font.name for font in font_manager.fontManager.ttflist}
fonts = ["DejaVu Sans", *[name for name in KOREAN_FONTS if name in installed_fonts][:1]]
glyphs = {chr(code) for name in fonts
          for code in font_manager.get_font(font_manager.findfont(name)).get_charmap()}
plt.rcParams.update({"font.family": fonts, "axes.spines.top": False, "axes.spines.right": False,
                     "figure.constrained_layout.use": True})


def choose_label(*texts):
    """Return the first of `texts` that the installed fonts can draw."""
    return next(text for text in texts if set(text) <= glyphs).replace("$", r"\\$")


def print_epochs(run, epochs):
    for epoch in epochs:
        theta = run.path[epoch]
        values = [*run.get_parameters(theta), *(compute(theta) for compute in run.scores)]
        fields = [f"{name} = {value + 0.0:.6g}" for name, value in zip(run.names, values)]
        print(f"  {EPOCH_LABELS[0]} {epoch}: {', '.join(fields)}")


def select_epochs(run):
    """Return every early epoch and a sample of the later ones."""
    last = len(run.path) - 1
    later = np.geomspace(1, last + 1, 600).round().astype(int) - 1
    return np.union1d(np.arange(min(last, 300) + 1), later)


def mask_overflow(values):
    values = np.asarray(values, dtype=float)
    return np.where(abs(values) < 1e250, values, np.nan)


def list_states(runs):
    """Return (run, theta, style) for the first run's start and the end of each run."""
    start_style = dict(color=START_COLOR, linestyle="--", label=choose_label(*START_LABELS))
    states = [(runs[0], runs[0].path[0], start_style)] * (len(runs[0].path) > 1)
    ends = [(run, run.path[-1], dict(color=color, linewidth=2))
            for run, color in zip(runs, RUN_COLORS)]
    return states + ends[::-1]  # the first run is drawn on top


def label_axes(ax, xlabels, ylabels):
    ax.set(xlabel=choose_label(*xlabels), ylabel=choose_label(*ylabels))


def create_axes(count):
    return plt.subplots(1, count, figsize=(2 + 3.6 * count, 3.8), squeeze=False)[1][0]
'''

# The key is the function's name. A notebook defines only those that it calls.
_PLOT_CODES = {
    "plot_scores": """\
def plot_scores(ax, runs, ylabels, labels=(), is_log=False):
    curves = []
    for index, (run, color) in enumerate(zip(runs, RUN_COLORS)):
        epochs = select_epochs(run)
        for compute, linestyle in zip(run.scores, ["-", ":"]):
            curves.append(mask_overflow([compute(run.path[epoch]) for epoch in epochs]))
            label = labels[index] if labels else [""]
            if linestyle == ":":
                label = HELD_OUT_LABELS if index == 0 else [""]
            ax.plot(epochs, curves[-1], linestyle, color=color, label=choose_label(*label),
                    marker="." if len(epochs) < 30 else "")
    values = np.concatenate(curves)
    values = values[np.isfinite(values)]
    if is_log and len(values) and values.min() >= 0 and values.max() > 30 * values.min():
        ax.set_yscale("log")
        if 0 < 1e6 * curves[0][0] < values.max():  # so that a diverging run leaves the plot
            ax.set_ylim(max(values.min(), 1e-30 * curves[0][0]) / 2, 1e6 * curves[0][0])
    if max(len(run.path) for run in runs) > 2000:
        ax.set_xscale("symlog", linthresh=1)
        ax.set_xlim(left=0)
    label_axes(ax, EPOCH_LABELS, ylabels)
    if len(curves) > 1:
        ax.legend(fontsize="small")
""",
    "plot_fit": """\
def plot_fit(ax, x, y, runs, is_held_out=None):
    ax.scatter(x, y, s=24 if len(x) < 500 else 3, edgecolors=DATA_COLOR, zorder=3,
               c=DATA_COLOR if is_held_out is None else np.where(is_held_out, "white", DATA_COLOR))
    ax.margins(0.08)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    grid = np.linspace(*ax.get_xlim(), 300)
    low, high = ax.get_ylim()
    for run, theta, style in list_states(runs) if runs else []:
        predicted = mask_overflow(run.predict(theta, grid))
        if (predicted > low).any() and (predicted < high).any():
            ax.plot(grid, predicted, **style)
    if ax.get_legend_handles_labels()[1]:
        ax.legend(fontsize="small", loc="upper left")
""",
    "plot_boundary": """\
def plot_boundary(ax, x, y, runs, is_held_out=None, threshold=0.5):
    for value, marker, color in (0, "o", DATA_COLOR), (1, "^", SECOND_DATA_COLOR):
        rows = y == value
        fill = color if is_held_out is None else np.where(is_held_out[rows], "white", color)
        if rows.any():
            ax.scatter(*x[rows].T, s=24, c=fill, edgecolors=color, marker=marker, zorder=3,
                       label=f"y = {value}")
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    grid = np.meshgrid(np.linspace(*ax.get_xlim(), 150), np.linspace(*ax.get_ylim(), 150))
    for run, color in zip(runs, RUN_COLORS):
        p = run.predict(run.path[-1], np.column_stack([axis.ravel() for axis in grid]))
        if run is runs[0]:
            cmap = LinearSegmentedColormap.from_list("p", [DATA_COLOR, "white", SECOND_DATA_COLOR])
            ax.pcolormesh(*grid, p.reshape(150, 150), cmap=cmap, vmin=-1.5, vmax=2.5)
        if p.min() < threshold < p.max():
            ax.contour(*grid, p.reshape(150, 150), [threshold], colors=color, linewidths=2)
    if len(y):
        ax.legend(fontsize="small", loc="upper right")
""",
    "plot_predictions": """\
def plot_predictions(ax, x, y, runs):
    for run, color in zip(runs, RUN_COLORS):
        ax.plot(y, mask_overflow(run.predict(run.path[-1], x)), ".", color=color)
    if len(y):
        ax.axline((y[0], y[0]), slope=1, color=START_COLOR, linestyle="--")
""",
    "plot_density": """\
def plot_density(ax, x, runs, edges, limits, is_discrete=False):
    ax.hist(x, edges, density=True, color=DATA_COLOR, alpha=0.35, rwidth=0.95)
    grid = np.linspace(*limits, 400)
    if is_discrete:
        grid = np.unique(np.clip(grid, np.ceil(limits[0]), np.floor(limits[1])).round())
        ax.locator_params("x", integer=True)
    elif len(x) <= 200:
        ax.plot(x, 0 * x, "o", color=DATA_COLOR, clip_on=False, zorder=3)
    for run, theta, style in list_states(runs) if runs else []:
        density = mask_overflow(np.exp(run.compute_log_density(theta, grid)))
        if is_discrete and len(grid) < 60:
            style.update(marker="o", linestyle="", clip_on=False)
        ax.plot(grid, density, **style)
    ax.set(xlim=limits, ylim=(0, None))
    if runs and len(runs[0].path) > 1:
        ax.legend(fontsize="small")
""",
    "plot_graph": """\
def plot_graph(ax, runs, limits):
    evaluate = lambda points: mask_overflow([runs[0].scores[0](theta) for theta in points])
    grid = np.linspace(*limits[0], 400)
    ax.plot(grid, evaluate(grid[:, None]), color=DATA_COLOR)
    ax.set(xlim=limits[0], ylim=ax.get_ylim())
    for run, color in reversed(list(zip(runs, RUN_COLORS))):
        points = mask_overflow([run.path[epoch] for epoch in select_epochs(run)])
        ax.plot(points[:, 0], evaluate(points), ".-", color=color, linewidth=1)
""",
    "plot_contours": """\
def plot_contours(ax, runs, limits, sign=1):
    first, second = (np.linspace(low, high, 80) for low, high in limits)
    f = mask_overflow([[runs[0].scores[0](np.array([u, v])) for u in first] for v in second])
    f = sign * f  # the best value is the lightest
    finite_values = f[np.isfinite(f)]
    if len(np.unique(finite_values)) > 1:
        levels = np.unique(np.quantile(finite_values, np.linspace(0, 1, 14) ** 2))
        ax.contourf(first, second, f, levels, colors=plt.cm.Blues(np.linspace(0, 0.45, 13)))
    for run, color in reversed(list(zip(runs, RUN_COLORS))):
        points = mask_overflow([run.path[epoch] for epoch in select_epochs(run)])
        ax.plot(*points.T, ".-", color=color, linewidth=1, markersize=3)
        ax.plot(*points[-1], "o", color=color, markeredgecolor="white")
    ax.set(xlim=limits[0], ylim=limits[1])
""",
}


def build_helper_source(labels: dict[str, list[str]], calling_source: str) -> str:
    """Return the cell that defines the constants `labels` and what `calling_source` calls."""
    constants = "".join(f"{name} = {texts!r}\n" for name, texts in labels.items())
    functions = (code for name, code in _PLOT_CODES.items() if f"{name}(" in calling_source)
    return "\n\n".join([_COMMON_CODE, constants, *functions]).strip()
