"""The devices that longtap drives."""
