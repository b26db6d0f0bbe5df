"""Reference implementations of the optimizers, independent of `gd_visualizer`."""

import numpy as np


def compute_path(
    x, y, rate, epochs, start, optimizer="gd", factor=None, batch=None, seed=0, half=None
):
    """Return every iterate for the squared loss, with shape (step count + 1, parameter count).

    `rate` is the learning rate, `factor` multiplies the sum of squares (default 1/m), `batch` is
    the batch size and `half` is the half-life of the learning rate in epochs.
    """
    design = np.column_stack([x, np.ones(len(y))])
    m = len(y)
    factor = 1 / m if factor is None else factor
    theta, v, s, t = np.array(start, dtype=float), 0, 0, 0
    path, generator = [theta], np.random.default_rng(seed)
    for epoch in range(epochs):
        alpha = rate
        if half:
            alpha = rate / (1 + epoch / half) if batch else rate * 0.5 ** (epoch / half)
        order = generator.random(m).argsort() if batch else np.arange(m)
        for batch_start in range(0, m, batch or m):
            row_indices = order[batch_start : batch_start + (batch or m)]
            g = (
                2
                * factor
                * m
                / len(row_indices)
                * design[row_indices].T
                @ (design[row_indices] @ theta - y[row_indices])
            )
            t += 1
            if optimizer in ("momentum", "nesterov"):
                v = 0.9 * v + g
                g = v if optimizer == "momentum" else g + 0.9 * v
            elif optimizer == "adagrad":
                s = s + g * g
                g = g / (np.sqrt(s) + 1e-10)
            elif optimizer == "rmsprop":
                s = 0.99 * s + 0.01 * g * g
                g = g / (np.sqrt(s) + 1e-8)
            elif optimizer == "adam":
                v, s = 0.9 * v + 0.1 * g, 0.999 * s + 0.001 * g * g
                g = v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
            elif optimizer == "newton":
                g = np.linalg.solve(2 * factor * design.T @ design, g)
            theta = theta - alpha * g
            path.append(theta)
    return np.array(path)


def run_line_loop(x, y, rate, epochs):
    """Fit a line by full-batch descent. Return (cost, w, b) rows, with shape (epochs + 1, 3)."""
    w = b = 0.0
    history = []
    for _ in range(epochs):
        residuals = w * x + b - y
        history.append((np.mean(residuals**2), w, b))
        w, b = w - rate * 2 * np.mean(x * residuals), b - rate * 2 * np.mean(residuals)
    return np.array([*history, (np.mean((w * x + b - y) ** 2), w, b)])


def run_huber_loop(x, y, rate, epochs, delta=1.0):
    """`run_line_loop` for the mean Huber loss."""
    w = b = 0.0
    history = []
    for _ in range(epochs + 1):
        residuals = w * x + b - y
        slopes = np.clip(residuals, -delta, delta)
        history.append((np.mean(slopes * (residuals - slopes / 2)), w, b))
        w, b = w - rate * np.mean(x * slopes), b - rate * np.mean(slopes)
    return np.array(history)


def run_logistic_loop(x, y, rate, epochs):
    """`run_line_loop` for the mean cross-entropy."""
    w = b = 0.0
    history = []
    for _ in range(epochs + 1):
        p = 1 / (1 + np.exp(-(w * x + b)))
        history.append((-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)), w, b))
        w, b = w - rate * np.mean(x * (p - y)), b - rate * np.mean(p - y)
    return np.array(history)


def run_gaussian_loop(x, rate, epochs, start):
    """Maximize the Gaussian log-likelihood by gradient ascent. Return (ℓ, μ, σ) rows."""
    (mu, sigma), history = start, []
    for _ in range(epochs + 1):
        z = (x - mu) / sigma
        history.append((np.sum(-(z**2) / 2 - np.log(sigma * np.sqrt(2 * np.pi))), mu, sigma))
        mu, sigma = mu + rate * np.sum(z) / sigma, sigma + rate * np.sum(z**2 - 1) / sigma
    return np.array(history)


def run_single_row_loop(x, y, rate, epochs, seed=0):
    """Fit a line by SGD with batch size 1. Return the (w, b) iterates, one row per step."""
    design, theta = np.column_stack([x, np.ones(len(y))]), np.zeros(2)
    generator, path = np.random.default_rng(seed), [theta]
    for _ in range(epochs):
        for row_index in generator.random(len(y)).argsort():
            theta = (
                theta - rate * 2 * (design[row_index] @ theta - y[row_index]) * design[row_index]
            )
            path.append(theta)
    return np.array(path)


def compute_scheduled_rate(schedule, rate, epoch, half_life, epoch_count):
    return {
        "constant": rate,
        "step": rate / 2 ** (epoch // half_life),
        "exponential": rate / 2 ** (epoch / half_life),
        "inverse-time": rate / (1 + epoch / half_life),
        "cosine": rate * (1 + np.cos(np.pi * epoch / epoch_count)) / 2,
    }[schedule]


def run_momentum_loop(compute_gradient, start, rates, beta=0.0, noise=0.0, seed=0):
    """Return the iterates of descent with one step for each of `rates`."""
    generator, path, v = np.random.default_rng([seed, 1]), [np.array(start, dtype=float)], 0
    for rate in rates:
        v = beta * v + compute_gradient(path[-1]) + generator.normal(0, noise, len(start))
        path.append(path[-1] - rate * v)
    return np.array(path)


def run_backtracking_loop(compute_cost, compute_gradient, start, initial_rates):
    """Return the iterates and the rates of steepest descent under Armijo's condition."""
    path, rates = [np.array(start, dtype=float)], []
    for rate in initial_rates:
        theta, g = path[-1], compute_gradient(path[-1])
        while not compute_cost(theta - rate * g) <= compute_cost(theta) - 1e-4 * rate * (g @ g):
            rate /= 2
        path.append(theta - rate * g)
        rates.append(rate)
    return np.array(path), rates
