"""Runs lines of the language on a device and notes what was sent."""

from datetime import date

from longtap.agent.exact import Stage, holds, perform
from longtap.program import Scope, parse_step


class Driver:
    def __init__(self, device, patience):
        self.stage = Stage(device, self, patience)
        self.sent = []
        self.frames = 0

    async def __call__(self, *lines, shown=None):
        """The last line's result."""
        for line in lines:
            result = await perform(self.stage, bind(parse_step(line).statement), shown)
        return result

    async def holds(self, condition, wait=False):
        test = bind(parse_step(f"expect {condition}").statement.condition)
        return await holds(self.stage, test, wait)

    def intend(self, action):
        pass

    def acted(self, action, effect, error):
        if effect is not None:
            self.sent.append(action.kind)

    def saw(self, screen):
        self.frames += 1


def bind(written):
    return Scope({}, date.today()).bind(written)
