"""The errors that longtap raises on purpose. Each message names the cause and is fit to show a user."""


class LongtapError(Exception):
    """The base of every error below."""


class InputError(LongtapError):
    """Bad usage or input, found before any action."""


class MissingExtraError(InputError):
    """A feature needs an optional dependency that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the "{extra}" extra. {_how_to_install(extra)}')


def _how_to_install(extra: str) -> str:
    """From the place that longtap came from: by its name alone, pip could find somebody else's package."""
    import json
    from importlib.metadata import distribution

    origin = json.loads(distribution("longtap").read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        # Older pips take no address without a host here.
        url = origin["url"].replace("file:///", "file://localhost/")
        return f'Run: pip install "longtap[{extra}] @ {vcs["vcs"]}+{url}@{vcs["commit_id"]}"'
    if "archive_info" in origin:
        return f'Run: pip install "longtap[{extra}] @ {origin["url"]}"'
    return f'In a clone of longtap, run: pip install ".[{extra}]"'


class StepError(LongtapError):
    """One step did not work. The device is still usable, so a model or the next item can go on."""


class AmbiguousTargetError(StepError):
    """A target matches several elements that would do different things. Nothing was done."""


class SentError(StepError):
    """An action went wrong after it was sent, so it may have had its effect."""


class PauseError(LongtapError):
    """The run cannot go on without a person. `longtap resume` takes it up again."""


class StorageError(PauseError):
    """The journal cannot be written, as when the disk is full."""


class DeviceError(LongtapError):
    """The browser or phone cannot be reached or read."""


class ModelError(LongtapError):
    """The model gave no reply, after any retries."""


class NoVisionError(ModelError):
    """The model takes no images. The same request without them may work."""


class DeclinedError(ModelError):
    """The model or its vendor's filter declined this request. The server is not at fault."""


class ContextTooLongError(ModelError):
    """The request does not fit the model. A shorter one may work."""
