"""Which server a request goes to, which key may go with it, and how long to wait."""

import os
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlsplit

import msgspec

from longtap.core.errors import InputError

_OWN_KEY_VARIABLE = "LONGTAP_API_KEY"


@dataclass(frozen=True)
class Vendor:
    prefix: str
    """As in `--model PREFIX:NAME`. In capitals, it starts the vendor's environment variables."""
    url: str
    path: str
    """What follows the base URL in a call."""
    account_headers: tuple[str, ...] = ()
    """What the vendor's library fills in from the environment."""

    def setting(self, name: str) -> str:
        return os.environ.get(f"{self.prefix.upper()}_{name}", "").strip()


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
    usual_url = _base(vendor.setting("BASE_URL") or vendor.url, vendor)
    url = _base(base_url, vendor) if base_url else usual_url
    _check_url(url, "--base-url" if base_url else f"{vendor.prefix.upper()}_BASE_URL")
    is_vendors = url in (vendor.url, usual_url)
    uses_vendor_key = is_vendors and (not base_url or bool(vendor.setting("API_KEY")))
    variable = vendor_variable if uses_vendor_key else _OWN_KEY_VARIABLE
    key = os.environ.get(variable, "").strip()
    if not key and url == vendor.url:
        raise InputError(f"There is no key for {url}. Set {vendor_variable}, or give --base-url for another server.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a character that no key has. Copy the key again.")
    custom_headers = [line.partition(":")[0].strip() for line in vendor.setting("CUSTOM_HEADERS").splitlines()]
    return Endpoint(
        url,
        key,
        variable,
        withheld_headers=() if is_vendors else (*vendor.account_headers, *filter(None, custom_headers)),
        timeout=_number("LONGTAP_MODEL_TIMEOUT", 600, Annotated[float, msgspec.Meta(gt=0, le=86_400)]),
        retries=int(_number("LONGTAP_MODEL_RETRIES", 4, Annotated[int, msgspec.Meta(ge=0)])),
    )


def _base(url: str, vendor: Vendor) -> str:
    """People also paste the whole address of a call, or its first part."""
    url = url.strip().rstrip("/").removesuffix(vendor.path)
    return url.removesuffix(vendor.path.rpartition("/")[0])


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
