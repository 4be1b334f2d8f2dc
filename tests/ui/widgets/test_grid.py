from textual.app import App

from tui_nn.ui.widgets.grid import Field, Grid
from tui_nn.ui.widgets.lines import fit


async def test_only_the_cells_in_view_are_asked_for():
    asked = set()

    def column(index):
        def cells(rows):
            asked.update((row, index) for row in range(rows.start, rows.stop))
            return [f"{row}:{index}" for row in range(rows.start, rows.stop)]

        return Field(f"c{index}", cells)

    async with App().run_test(size=(80, 24)) as pilot:
        grid = Grid()
        grid.styles.height = 24
        await pilot.app.mount(grid)
        grid.show([column(index) for index in range(10_000)], 10**6, by_cell=True)
        await pilot.pause()
        grid.go(10**6, 10_000)
        last = grid.render_line(23).text.split()
    assert (last[0], last[-2]) == ("999999:0", "999999:9999")
    assert len(asked) < 2000


def test_a_cut_leaves_no_part_of_a_number():
    assert fit("162600 to 1154400", 15) == "162600 to …    "
    assert fit("T000012345", 6) == "T0000…"
