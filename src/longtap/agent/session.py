"""One process's hold on a run: its device, its model, its journal and the views of that journal."""

import time
from collections.abc import Awaitable, Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from longtap.agent.briefing.belief import Belief, Watch
from longtap.agent.briefing.difference import name_action, summarize
from longtap.agent.briefing.history import History
from longtap.agent.briefing.recall import Recall
from longtap.agent.briefing.summarizer import Summarizer
from longtap.agent.briefing.tree import ExecutionTree
from longtap.agent.exact import Stage
from longtap.agent.experience.advice import Adviser
from longtap.agent.grounding import Grounder
from longtap.agent.resuming.footing import Footing
from longtap.agent.safety.budget import Budget
from longtap.agent.safety.masking import Masked
from longtap.agent.safety.permissions import Permissions
from longtap.agent.safety.resending import Resending
from longtap.agent.settings import Settings
from longtap.core.action import Action, Effect
from longtap.core.device import Device
from longtap.core.listing import page_name
from longtap.core.model import Image, Model, Reply, Request
from longtap.core.picture import picture_of
from longtap.core.screen import Screen
from longtap.core.values import Value
from longtap.journal.events import Acted, Called, Entry, Intended, ProgramSet, Saved, Saw, StoredImage
from longtap.journal.log import JournalWriter
from longtap.models.gui_forms import form_of
from longtap.program import Cursor, Interpreter, Scope
from longtap.program.functions import Functions
from longtap.program.syntax import Program

if TYPE_CHECKING:
    from longtap.agent.skills.book import Book


class Session:
    program: Program
    interpreter: Interpreter
    frame: Screen
    """The current screen without secrets: the only form in which a model may see it."""
    frame_number: int

    def __init__(
        self,
        journal: JournalWriter,
        device: Device,
        model: Model | None,
        settings: Settings,
        task: str,
        today: date,
        permissions: Permissions,
    ) -> None:
        self.journal, self.model, self.settings, self.task = journal, model, settings, task
        self.secrets = journal.secrets
        self.stage = Stage(Masked(device, self.secrets) if self.secrets else device, self, settings.patience)
        self.scope = Scope({}, today)
        self.scratch: list[str] = []
        """The variables that the model has made for itself during the current step."""
        self.tree, self.belief, self.watch = ExecutionTree(), Belief(), Watch()
        self.history = History(fold_passes="tree" not in settings.without, window=settings.memory.window)
        self.adviser = Adviser(settings, self.secrets.hide(task))
        self.recall = Recall(journal, settings)
        self.summarizer: Summarizer | None = None
        self.book: Book | None = None
        self.grounder: Grounder | None = None
        self.permissions, self.footing, self.budget = permissions, Footing(), Budget(settings.limits)
        self.resending = Resending()
        self.person: Callable[[str], Awaitable[str | None]] | None = None
        """Answers an `ask`, or gives None if nobody is there."""
        self.aside = False
        self._before: Screen | None = None
        self._action: Action | None = None
        """The one since the last frame."""
        for entry in journal.entries():
            self._absorb(entry)
        journal.listeners.append(self._absorb)

    def _absorb(self, entry: Entry) -> None:
        self.tree.absorb(entry)
        self.belief.absorb(entry)
        self.history.absorb(entry)
        self.footing.absorb(entry)
        self.permissions.absorb(entry)

    def offer(self, functions: Functions) -> None:
        """Let the program call the user's own functions."""
        self.scope = Scope({}, self.scope.today, functions)

    def ground_with(self, model: Model) -> None:
        form = form_of(model.name, self.settings.grounder_form)
        self.grounder = Grounder(partial(self.ask, model=model), form, lambda: self.frame, lambda: self.scope.visible())

    def summarize_with(self, model: Model) -> Summarizer:
        self.summarizer = Summarizer(partial(self.ask, model=model), self.secrets.hide(self.task), self.journal.add)
        return self.summarizer

    def load(
        self, program: Program, variables: dict[str, Value], cursor: Cursor | None = None, aside: bool = False
    ) -> None:
        """Put the interpreter at `cursor`, or at the start, and store all that a resume needs to do the same.

        The state of what runs `aside` is not stored.
        """
        self.aside = aside
        self.scope = Scope({}, self.scope.today, self.scope.functions)
        for name, value in variables.items():
            self.scope.set(name, value)
        self.program, self.interpreter = program, Interpreter(program, self.scope, cursor)
        if not aside:
            self.journal.add(ProgramSet(program.source))
        self.save(afresh=True)

    def save(self, afresh: bool = False) -> None:
        changes = tuple(self.scope.take_changes())
        if not self.aside:
            self.journal.add(Saved(self.interpreter.cursor, changes, afresh))

    def screenshot(self) -> tuple[Image, ...]:
        return (picture,) if self.settings.vision and (picture := picture_of(self.frame)) else ()

    async def ask(self, purpose: str, request: Request, model: Model | None = None) -> Reply:
        """Every model call passes here, to lose its secrets and be recorded."""
        model = model or self.model
        assert model is not None
        self.budget.before_call(has_sent=bool(self.footing.sent))
        request = self.secrets.hide(request)
        self.journal.commit()
        started = time.monotonic()
        reply = await model.complete(request)
        self.budget.called(reply.usage)
        store = self.journal.add_file
        parts = tuple(part if isinstance(part, str) else StoredImage(store(part.data)) for part in request.parts)
        system, seconds = store(request.system.encode()), time.monotonic() - started
        self.journal.add(Called(purpose, model.name, system, parts, reply.text, reply.usage, seconds))
        return reply

    # The stage reports to these three.

    def intend(self, action: Action) -> None:
        self.permissions.check_secrets(action, self.stage.screen)
        self.resending.require_evidence(action, self.stage.screen)
        self.budget.before_action()
        self.journal.add(Intended(action))
        self.journal.commit()

    def acted(self, action: Action, effect: Effect | None, error: str | None) -> None:
        if effect is not None:
            self.budget.actions += 1
            self.secrets.note_typed(action.text, effect.typed or "")
            self.watch.acted(action)
            self.resending.acted(action, effect, self.stage.screen)
            self._action = action
        self.journal.add(Acted(effect, error))
        self.journal.commit()

    def saw(self, screen: Screen) -> None:
        self.frame_number, self.frame = self.journal.add_frame(screen)
        self.watch.saw(screen)
        self.budget.saw(screen)
        frame, before, sent = self.frame, self._before, self._action
        self._before, self._action = frame, None
        action = name_action(self.secrets.hide(sent), before) if sent else ""
        shows, result = summarize(before, frame, scrolled=sent is not None and sent.kind in ("scroll", "reveal"))
        self.journal.add(Saw(self.frame_number, screen.app, screen.location, page_name(frame), action, result, shows))
        if self.summarizer:
            self.summarizer.begin(self.frame_number, action, before, frame)
