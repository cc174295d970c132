"""A Chromium browser as a `Device`."""

from longtap.devices.web.browser import find_browser
from longtap.devices.web.device import WebDevice
from longtap.devices.web.options import WebOptions

__all__ = ["WebDevice", "WebOptions", "find_browser"]
