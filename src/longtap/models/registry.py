"""From `PROVIDER:NAME` to a model."""

from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from longtap.core.errors import InputError, MissingExtraError
from longtap.core.model import Model


class Provider(NamedTuple):
    module: str
    """Has `create(name, base_url) -> Model`."""
    extra: str = ""
    packages: tuple[str, ...] = ()


PROVIDERS = {
    "openai": Provider("longtap.models.openai"),
    "anthropic": Provider("longtap.models.anthropic", "anthropic", ("anthropic",)),
    "local": Provider("longtap.models.local", "local", ("peft", "torch", "transformers")),
}


def open_model(spec: str, base_url: str | None = None) -> Model:
    """Raises `InputError` for whatever can be known to be wrong without calling the model."""
    prefix, _, name = (piece.strip() for piece in spec.partition(":"))
    provider = PROVIDERS.get(prefix.lower())
    if provider is None or not name:
        raise InputError(
            f'"{spec}" does not name a model. Write PROVIDER:NAME, where PROVIDER is one of {", ".join(PROVIDERS)}. '
            "For Ollama, vLLM or another compatible server, use openai:NAME with --base-url."
        )
    if not all(map(find_spec, provider.packages)):
        raise MissingExtraError(f'The model "{spec}"', provider.extra)
    model: Model = import_module(provider.module).create(name, base_url or None)
    return model
