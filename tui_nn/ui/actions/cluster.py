"""Asking before a cluster is first used for a project."""

from collections.abc import Awaitable, Callable
from functools import partial

from tui_nn.project import allow_cluster, is_allowed
from tui_nn.ui.state.messages import DialogRequested
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Menu


async def with_cluster_consent(
    session: Session, address: str, work: Callable[[str], Awaitable[object]]
) -> None:
    """Call `work` with a cluster's address, asking first if the project has not used that cluster.

    If the user would rather train on this machine, `work` gets an empty address.
    """

    async def agree() -> None:
        allow_cluster(session.project.folder, address)
        await work(address)

    if is_allowed(session.project.folder, address):
        await work(address)
        return
    choices = [
        Choice("Train here", partial(work, ""), "Nothing leaves this machine."),
        Choice("Trust it", agree, "It gets the table, and can run code as you."),
    ]
    about = f"The settings name the cluster {address!r}, which you have not used for this project."
    session.post(DialogRequested(Menu("Use a cluster?", choices, about=about)))
