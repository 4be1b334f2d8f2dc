"""Waiting for a widget's message queue, so that keys which arrive together act in order."""

import asyncio

from textual.widget import Widget


async def caught_up(widget: Widget) -> None:
    """Wait until the widget has handled the messages now in its queue, or has stopped."""
    done = asyncio.get_running_loop().create_future()
    if widget.task and widget.call_later(done.set_result, None):
        await asyncio.wait([done, widget.task], return_when=asyncio.FIRST_COMPLETED)
