"""Training loops as students write them, row by row and independently of `gd_visualizer`."""

import numpy as np

MISTAKES = (
    "sequential-update",
    "x-outside-sum",
    "same-partial",
    "wrong-sign",
    "bias-not-updated",
    "unequal-factors",
    "gradient-not-reset",
    "broadcast",
)
FACTORS = {
    "mse": lambda m: 1 / m,
    "half-mse": lambda m: 0.5 / m,
    "sse": lambda m: 1,
    "half-sse": lambda m: 0.5,
}
FORMATS = {
    "blog": lambda k, J, w, b, f: (
        f"Epoch ({k:10d}/1000) error: {f(J)}, beta_gd: {' '.join(map(f, w))}, bias: {f(b)}"
    ),
    "pipes": lambda k, J, w, b, f: f"iter {k} | J={f(J)} | w={', '.join(map(f, w))} | b={f(b)}",
    "torch": lambda k, J, w, b, f: (
        f"Epoch [{k}/900] W: tensor([{', '.join(map(f, w))}], requires_grad=True) "
        f"b: tensor([{f(b)}]) loss: tensor({f(J)}, grad_fn=<MeanBackward0>)"
    ),
    "numpy": lambda k, J, w, b, f: (
        f"step = {k} error value = {f(J)} W = [[" + "]\n [".join(map(f, w)) + f"]] , b = [{f(b)}]"
    ),
    "korean": lambda k, J, w, b, f: (
        f"{k}번째 반복, 손실: {f(J)}, 가중치: [{' '.join(map(f, w))}], 절편: {f(b)}\n저장 중..."
    ),
    "bare": lambda k, J, w, b, f: f"{k} {f(J)} [{' '.join(map(f, w))}] [{f(b)}]",
    "theta": lambda k, J, w, b, f: (
        f"Iteration {k}\n  cost: {f(J)}\n  theta: [{f(b)} {' '.join(map(f, w))}]"
    ),
    "no-cost": lambda k, J, w, b, f: f"epoch {k}: w = {' '.join(map(f, w))}, b = {f(b)}",
}


@np.errstate(all="ignore")
def run_loop(
    x, y, rate, start, epochs, convention="mse", mistake=None, variant=0, dtype=np.float64
):
    """Return (cost, w, b) before each update."""
    x, y, m = x.astype(dtype), y.astype(dtype), len(y)
    c, rate = dtype(FACTORS[convention](m)), dtype(rate)
    w, b, total_w, total_b, rows = np.array(start[:-1], dtype), dtype(start[-1]), 0, 0, []
    for _ in range(epochs + 1):
        r = x @ w + b - y
        cost = c * (r @ r)
        if mistake == "broadcast":
            grid = (x @ w + b)[:, None] - y
            r, cost = grid.mean(axis=1), c * (grid**2).sum() / m
        rows.append((float(cost), w.tolist(), float(b)))
        dw, db = 2 * c * (r @ x), 2 * c * r.sum()
        if mistake == "sequential-update" and variant % 2:
            dw = 2 * c * ((x @ w + b - rate * db - y) @ x)
        elif mistake == "sequential-update":
            db = 2 * c * (x @ (w - rate * dw) + b - y).sum()
        elif mistake == "x-outside-sum":
            dw = (x.mean(axis=0), x[-1], x[m // 2])[variant % 3] * db
        elif mistake == "same-partial":
            dw = db = dw[0] if len(w) == 1 and variant % 2 else db
        elif mistake == "wrong-sign":
            dw, db = -dw, -db
        elif mistake == "bias-not-updated":
            db = 0 * db
        elif mistake == "unequal-factors":
            dw, db = ((dw, db / 2), (dw / 2, db), (dw, db / m), (dw / m, db))[variant % 4]
        elif mistake == "gradient-not-reset":
            dw, db = total_w, total_b = total_w + dw, total_b + db
        w, b = w - rate * dw, b - rate * db
    return rows


def print_log(rows, style="pipes", number_format=".6f", interval=1, first_epoch=0, cost_lag=0):
    def format_value(value):
        return format(value, number_format)

    return "\n".join(
        FORMATS[style](k + first_epoch, rows[k][0], *rows[k + cost_lag][1:], format_value)
        for k in range(0, len(rows) - 1, interval)
    )


def make_case(seed, mistake=None):
    """Return random data, a log of a loop on it, and that loop's settings."""
    generator = np.random.default_rng(seed)

    def choose(*options):
        return options[generator.integers(len(options))]

    m, d = choose(5, 12, 40), choose(1, 1, 1, 2, 3)
    x = (generator.normal(choose(0.5, 3), 1, (m, d)) * choose(1, 1, 10)).round(2)
    y = (x @ generator.normal(0, 2, d) + generator.normal(2, choose(0.3, 2), m)).round(2)
    convention, design = choose(*FACTORS), np.column_stack([x, np.ones(m)])
    limit = 1 / (FACTORS[convention](m) * np.linalg.eigvalsh(design.T @ design)[-1])
    settings = {
        "rate": float(f"{limit * choose(0.003, 0.03, 0.3, 0.7, 0.97, 1.2):.2g}"),
        "start": choose(np.zeros(d + 1), generator.normal(size=d + 1)),
        "convention": convention,
        "mistake": mistake,
        "variant": choose(*range(12)),
        "dtype": choose(np.float64, np.float64, np.float32),
    }
    interval = choose(1, 1, 5, 20)
    printing = {
        "style": choose(*FORMATS),
        "number_format": choose(".3f", ".4f", ".6f", ".6g", ".4e", ""),
        "interval": interval,
        "first_epoch": choose(0, 1),
        "cost_lag": choose(0, 1),
    }
    rows = run_loop(x, y, epochs=interval * choose(8, 25), **settings)
    return x, y, print_log(rows, **printing), settings | printing
