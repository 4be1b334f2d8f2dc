"""Starting and resuming a training, which may first need the user's consent to a cluster."""

from tui_nn.project import Run
from tui_nn.settings import Chosen
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.state.session import Session


async def train(
    session: Session, *, parent: Run | None = None, final: bool = False, changes: Chosen | None = None
) -> None:
    """Start a run from the settings. With a `parent`, train that further or, if `final`, refit it.

    A refit has the parent's own settings, and so has a run with `changes` to them.
    """
    wanted = parent.chosen | (changes or {}) if parent and (final or changes) else session.chosen

    async def start(address: str) -> None:
        used = wanted if address else {key: value for key, value in wanted.items() if key != "cluster"}
        session.start_run(used, parent=parent, final=final)

    await with_cluster_consent(session, wanted.get("cluster", ""), start)


async def resume(session: Session, run: Run) -> None:
    """Resume a paused run, watch a running one, or train a finished one further as a new run."""

    async def start(address: str) -> None:
        session.resume_run(run, address)

    if run.status == "finished":
        await train(session, parent=run)
    elif run.status == "running":
        session.watch(run)
    else:
        await with_cluster_consent(session, run.settings.cluster, start)
