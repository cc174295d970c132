"""Opens a model for as long as it is used."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from longtap.core.model import Model
from longtap.models import open_model
from longtap.models.hosted import HostedModel

_keepers: list[dict[str, Model]] = []


@asynccontextmanager
async def using_model(
    model: str | Model | None, base_url: str | None, is_needed: bool = False
) -> AsyncIterator[Model | None]:
    """A model that the user opened stays theirs to close. One that `is_needed` gets ready while the device opens."""
    if not isinstance(model, str):
        yield model
    elif _keepers and model.startswith("local:") and not base_url:
        kept = _keepers[-1]
        yield kept.get(model) or kept.setdefault(model, open_model(model))
    else:
        opened = open_model(model, base_url)
        early = [asyncio.create_task(opened.prepare())] if is_needed and isinstance(opened, HostedModel) else []
        try:
            yield opened
        finally:
            await asyncio.gather(*early, return_exceptions=True)
            await opened.close()


@contextmanager
def keeping_weights() -> Iterator[None]:
    """The runs inside share each `local:` model, which each would otherwise load again."""
    _keepers.append({})
    try:
        yield
    finally:
        for model in _keepers.pop().values():
            asyncio.run(model.close())
