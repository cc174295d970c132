"""What a run uses where it is told nothing: environment variables first, then the config file."""

import os
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, structs
from platformdirs import user_config_path

from longtap.agent.settings import Limits, Settings
from longtap.core.errors import InputError
from longtap.core.model import Model
from longtap.program.problems import closest, did_you_mean
from longtap.tables import decode_text

NO_MODEL = "none"
LARGEST_FILE = 100_000


class Config(Struct, frozen=True):
    model: str | None = None
    base_url: str | None = None
    limits: Limits = Limits()


def config_file() -> Path:
    """Never in the current folder, where a stranger's file could send screens to a stranger's server."""
    return Path(os.environ.get("LONGTAP_HOME") or user_config_path("longtap")).expanduser() / "config.toml"


def read_config() -> Config:
    path = config_file()
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"it has more than {LARGEST_FILE:,} bytes")
        table = tomllib.loads(decode_text(path.read_bytes()))
        config = msgspec.convert(table, Config)
        _require_known(table, Config)
        _require_known(table.get("limits", {}), Limits)
    except FileNotFoundError, NotADirectoryError:
        return Config()
    except (OSError, ValueError, RecursionError, InputError) as error:
        raise InputError(f"Cannot read {path}: {str(getattr(error, 'strerror', error)).rstrip('.')}.") from error
    return config


def _require_known(table: dict[str, object], kind: type[Struct]) -> None:
    known = kind.__struct_fields__
    for key in table:
        if key not in known:
            raise InputError(f"`{key}` is not one of {', '.join(known)}{did_you_mean(closest(key, known))}")


def choose_model[Own: Model | None](
    model: str | Own | None, base_url: str | None
) -> tuple[str | Own | None, str | None]:
    """A default address goes with the default model's provider, and with no other."""
    config = read_config()
    layers = [(os.environ.get("LONGTAP_MODEL"), os.environ.get("LONGTAP_BASE_URL")), (config.model, config.base_url)]
    model = model or next((name for name, _ in layers if name), None)
    if model == NO_MODEL:
        return None, None
    if isinstance(model, str) and base_url is None:
        base_url = next((url for name, url in layers if url and _provider(name or model) == _provider(model)), None)
    return model, base_url


def choose_model_again[Own: Model | None](
    model: str | Own | None, base_url: str | None, earlier: str | None, earlier_url: str | None
) -> tuple[str | Own | None, str | None]:
    """For a resume. Another model of the same provider stays on the run's server, which may be a private one."""
    if not model:
        return earlier, earlier_url if base_url is None else base_url
    stays = base_url is None and isinstance(model, str) and _provider(model) == _provider(earlier or "")
    return choose_model(model, earlier_url if stays else base_url)


def server_of(helper: str | None, url: str | None, model: str | Model | None, base_url: str | None) -> str | None:
    """A second model of the same provider is on the first one's server, unless it is given its own."""
    if url is not None or not helper:
        return url
    first, server = choose_model(model, base_url)
    if not isinstance(first, str):
        return choose_model(helper, base_url)[1]
    return server if _provider(first) == _provider(helper) else None


def _provider(model: str) -> str:
    return model.partition(":")[0].strip().lower()


def with_defaults(settings: Settings, model: str | Model | None, base_url: str | None) -> Settings:
    """`model` and `base_url` are as they were given."""
    return structs.replace(
        with_default_limits(settings),
        summarizer_url=server_of(settings.summarizer, settings.summarizer_url, model, base_url),
        grounder_url=server_of(settings.grounder, settings.grounder_url, model, base_url),
    )


def with_default_limits(settings: Settings) -> Settings:
    given = msgspec.to_builtins(settings.limits)
    return structs.replace(settings, limits=structs.replace(read_config().limits, **given))
