from tui_nn.project import Project
from tui_nn.training.parallel import cluster


async def test_a_cluster_is_called_only_once_the_user_trusts_it(app, stranger, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    async with app({"cluster": stranger.address}) as user:
        await user.press("t")
        await user.see(stranger.address, "Train here")
        await user.press("enter")
        await user.land()
        assert not stranger.called()
        await user.press("t", "down", "enter")
        await user.see("No Dask scheduler answers")
        assert stranger.called()


async def test_a_stored_run_cannot_choose_a_cluster_either(app, homes, quick, stranger):
    file = Project.open(homes).start(quick).folder / "settings.toml"
    file.write_text(f'cluster = "{stranger.address}"\n{file.read_text()}')
    async with app() as user:
        await user.press("4", "d")
        await user.see(stranger.address)
        await user.press("escape", "g")
        await user.see(stranger.address)
        await user.press("enter")
        await user.land()
        await user.press("9", "c")
        await user.answer("2")
        await user.see(stranger.address)
        await user.press("enter")
        await user.see("Cross-validating run 1")
    assert not stranger.called()
