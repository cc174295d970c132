"""An Android phone as a `Device`."""
