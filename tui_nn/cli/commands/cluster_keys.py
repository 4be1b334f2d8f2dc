"""The command that makes a cluster's keys."""

from typing import Annotated

from typer import Option

from tui_nn.cli.console import say


def cluster_keys(
    replace: Annotated[bool, Option("--replace", help="Discard the keys that there are.")] = False,
) -> None:
    """Make the TLS keys for a Dask cluster.

    Only a machine that has them can join the cluster or use it. They last a year.
    """
    from tui_nn.training.parallel.cluster_keys import make_keys

    path = make_keys(replace)
    say(f"Wrote {path}. Every machine of the cluster needs this file, with DASK_CONFIG set to its path.")
