"""longtap: a GUI agent for long, repetitive jobs on Android and the web."""
