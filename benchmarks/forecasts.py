"""Default forecasts a whole season ahead, from ten rolling origins, beside the naive forecasts.

python benchmarks/forecasts.py [--seeds N]
"""

import argparse

import numpy as np
import pandas as pd

import tui_nn
from tui_nn.samples import SAMPLES


def trending(seed):
    """Fifteen years of months: a rising line, a yearly wave and noise."""
    months = np.arange(180)
    sales = 100 + months + 10 * np.sin(months * np.pi / 6) + np.random.default_rng(seed).normal(0, 3, 180)
    return pd.DataFrame({"month": pd.date_range("2005-01-01", periods=180, freq="MS"), "sales": sales})


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=3)
    print(
        "| Series | Seed | Steps | RMS | Naive | Seasonal naive | Inside the 90% interval |\n"
        + "|---" * 7
        + "|"
    )
    for seed in range(parser.parse_args().seeds):
        for frame, steps in ((pd.read_csv(SAMPLES["sunspots"].data), 11), (trending(seed), 12)):
            time, target = frame.columns
            result = tui_nn.validate(frame, target, {"data.order": time, "seed": seed}, steps=steps)
            scores = result["targets"][target]
            errors = " | ".join(f"{scores[key]:.2f}" for key in ("rms", "naive_rms", "seasonal_naive_rms"))
            print(f"| {target} | {seed} | {steps} | {errors} | {scores['coverage']:.0%} |", flush=True)


if __name__ == "__main__":
    main()
