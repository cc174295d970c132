"""Which server a request goes to, which key may go with it, and how long to wait."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from longtap.core.errors import InputError

_OWN_KEY_VARIABLE = "LONGTAP_API_KEY"


@dataclass(frozen=True)
class Library:
    """The client of one API, which several vendors may serve."""

    module: str
    client_class: str
    path: str
    """What follows the base URL in a call."""
    key_header: tuple[str, str]
    """The header's name, and what stands before the key in it."""
    account_headers: tuple[str, ...] = ()

    def own_headers(self) -> tuple[str, ...]:
        """Those that it fills in from the environment, for its maker's server."""
        lines = _setting(self.module, "CUSTOM_HEADERS").splitlines()
        return (*self.account_headers, *filter(None, (line.partition(":")[0].strip() for line in lines)))


@dataclass(frozen=True)
class Vendor:
    prefix: str
    """As in `--model PREFIX:NAME`. In capitals, it starts the vendor's environment variables."""
    url: str
    """A key is required here if this is an `https` address."""
    library: Library


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    key_variable: str
    withheld_headers: tuple[str, ...]
    """The user's settings for the vendor, which another server has no business seeing."""
    timeout: float
    retries: int


def find_endpoint(vendor: Vendor, base_url: str | None) -> Endpoint:
    """The vendor's key goes only to the vendor, or to the address that the vendor's own variable names."""
    vendor_variable = f"{vendor.prefix.upper()}_API_KEY"
    usual_url = _base(_setting(vendor.prefix, "BASE_URL") or vendor.url, vendor.library.path)
    url = _base(base_url, vendor.library.path) if base_url else usual_url
    _check_url(url, "--base-url" if base_url else f"{vendor.prefix.upper()}_BASE_URL")
    is_vendors = url in (vendor.url, usual_url)
    uses_vendor_key = is_vendors and (not base_url or bool(_setting(vendor.prefix, "API_KEY")))
    variable = vendor_variable if uses_vendor_key else _OWN_KEY_VARIABLE
    key = os.environ.get(variable, "").strip()
    if not key and url == vendor.url and url.startswith("https:"):
        raise InputError(f"There is no key for {url}. Set {vendor_variable}, or give --base-url for another server.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that no key has. Copy the key again.")
    return Endpoint(
        url,
        key,
        variable,
        withheld_headers=() if is_vendors and vendor.prefix == vendor.library.module else vendor.library.own_headers(),
        timeout=_number("LONGTAP_MODEL_TIMEOUT", 600, Annotated[float, msgspec.Meta(gt=0, le=86_400)]),
        retries=int(_number("LONGTAP_MODEL_RETRIES", 4, Annotated[int, msgspec.Meta(ge=0)])),
    )


def _setting(prefix: str, name: str) -> str:
    return os.environ.get(f"{prefix.upper()}_{name}", "").strip()


def _base(url: str, path: str) -> str:
    """People also paste the whole address of a call, or its first part."""
    url = url.strip().rstrip("/").removesuffix(path)
    return url.removesuffix(path.rpartition("/")[0])


def _check_url(url: str, source: str) -> None:
    # The address is not repeated here, as it may hold a password.
    problem = f"{source} must be an address such as http://127.0.0.1:8000/v1"
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError as error:
        raise InputError(f"{problem}, with a valid host and port.") from error
    if not is_address or not url.isprintable() or " " in url:
        raise InputError(f"{problem}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"{problem}, with no password or query in it. Put a key in {_OWN_KEY_VARIABLE}.")


def _number(variable: str, default: float, kind: Any) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        return float(msgspec.convert(text, kind, strict=False)) if text else default
    except msgspec.ValidationError as error:
        raise InputError(f'{variable} cannot be "{text}". {error}.') from error
