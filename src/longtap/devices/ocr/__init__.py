"""Text read from pixels, for the screens and parts of screens that have no usable tree."""

from longtap.devices.ocr.device import ReadingDevice
from longtap.devices.ocr.elements import with_drawn_text
from longtap.devices.ocr.engine import is_installed

__all__ = ["ReadingDevice", "is_installed", "with_drawn_text"]
