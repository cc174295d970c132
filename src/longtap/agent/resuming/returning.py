"""Leaves whatever a failed item left on the screen, so that the next one finds the app as that one did."""

from contextlib import suppress

from longtap.agent.session import Session
from longtap.core.action import Action
from longtap.core.errors import StepError
from longtap.journal.events import Position

_BLANK = "about:blank"


async def return_to(session: Session, app: str, location: str) -> None:
    """If the way back is closed, the next item's first step says so."""
    stage, (app, location) = session.stage, session.secrets.unseal((app, location))
    session.journal.position = Position()
    with suppress(StepError):
        if not location.startswith(("http:", "https:", "file:", "/")):
            await stage.act(Action("home"))
            await stage.act(Action("open", text=app))
            return
        # Going straight to an address with a # in it would not load the page afresh.
        try:
            await stage.act(Action("open", text=_BLANK))
        except StepError:
            await stage.act(Action("press", text="Escape"))
            await stage.act(Action("open", text=_BLANK))
        if stage.screen.location != _BLANK and any(group.kind == "dialog" for group in stage.screen.groups):
            # The only dialog on the way to a blank page is the browser's own "Leave this page?".
            await stage.act(Action("press", text="Enter"))
        await stage.act(Action("open", text=location))
