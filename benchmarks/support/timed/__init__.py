"""The parts of `interfaces.py`."""
