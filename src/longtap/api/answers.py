"""Holds a run's answer to a type of the caller's, with pydantic."""

import json
from typing import TYPE_CHECKING, Any

from msgspec import structs

from longtap.api.results import Result
from longtap.core.errors import InputError

if TYPE_CHECKING:
    from pydantic import ValidationError

MOST_FAULTS = 5


class AnswerType:
    """Without a type, it changes nothing."""

    def __init__(self, kind: type[Any] | None) -> None:
        self._adapter, self.request = None, ""
        """`request` is what a task in words must add, so that the plan ends in such an answer."""
        if kind is None:
            return
        from pydantic import PydanticUserError, TypeAdapter

        try:
            self._adapter = TypeAdapter(kind)
            schema = json.dumps(self._adapter.json_schema(), ensure_ascii=False)
        except PydanticUserError as error:
            raise InputError(f"{kind} cannot be the type of an answer: {error.message.splitlines()[0]}") from error
        self.request = f"\nEnd with answer {{value}}, where the value fits this JSON Schema: {schema}"

    def hold(self, result: Result) -> Result[Any]:
        if self._adapter is None:
            return result
        from pydantic import ValidationError

        if result.status != "done" and result.answer is None:
            return result
        try:
            return structs.replace(result, answer=self._adapter.validate_python(result.answer))
        except ValidationError as error:
            reason = (
                f"The program ran to its end, but its answer does not fit the type: {faults_in(error)}. "
                f'longtap.resume("{result.run}") returns the answer as it is. {result.reason}'
            )
            return structs.replace(result, status="failed", answer=None, reason=reason.strip())


def faults_in(error: ValidationError) -> str:
    """Without the values, which pydantic would shorten: half of a secret could not be hidden."""
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
        for fault in error.errors()[:MOST_FAULTS]
    )
