"""Each system's preset, unchanged, beside the trivial guess; and what the associative correction gains."""

import argparse
import resource
from pathlib import Path

import tui_nn

TABLES = {"abalone": "rings", "concrete": "strength_mpa", "wdbc": "diagnosis"}
SEEDS = {"spss": 10, "asnn": 10, "neunet": 3}


def test_scores(path, target, settings):
    return tui_nn.train(path, target, settings).report["targets"][target]["test"]


def share_of_the_guess(scores):
    key = "rms" if "rms" in scores else "error"
    return scores[key] / scores[f"baseline_{key}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with abalone, concrete, wdbc, letter and adult")
    parser.add_argument("--parts", nargs="+", default=["memory", "correction", *SEEDS])
    arguments = parser.parse_args()
    folder, parts = arguments.folder, arguments.parts
    if "memory" in parts:  # first, since the peak is the process's
        scores = test_scores(folder / "adult.csv", "income", {"preset": "asnn"})
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(f"asnn on adult: error {scores['error']:.2%}, peak memory {peak:.2f} GB", flush=True)
    if "correction" in parts:
        settings = {"preset": "asnn", "ensemble.members": 32, "mlp.hidden": [8]}
        scores = test_scores(folder / "letter.csv", "letter", settings)
        before, after = scores["uncorrected_mv_error"], scores["mv_error"]
        print(f"asnn, 32 × 8, on letter: error {before:.2%}, and {after:.2%} corrected", flush=True)
    for preset in filter(parts.__contains__, SEEDS):
        for name, target in TABLES.items():
            runs = (
                test_scores(folder / f"{name}.csv", target, {"preset": preset, "seed": s})
                for s in range(SEEDS[preset])
            )
            shares = [*map(share_of_the_guess, runs)]
            print(
                f"{preset} on {name}: {min(shares):.2f} to {max(shares):.2f} of the guess's error", flush=True
            )
