"""longtap as an AndroidWorld agent. Its modules import the `android_world` package, which the user installs."""
