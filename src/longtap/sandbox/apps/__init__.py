"""The apps, one module each. Their screens are in templates/, in a folder of the same name."""
