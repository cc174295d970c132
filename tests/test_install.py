from importlib.metadata import requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def installed_with(requirement):
    """The names of the packages that installing `requirement` brings, by the metadata of those installed here."""
    seen, waiting = set(), [Requirement(requirement)]
    while waiting:
        wanted = waiting.pop()
        for extra in {"", *wanted.extras}:
            if (key := (canonicalize_name(wanted.name), extra)) not in seen:
                seen.add(key)
                needs = map(Requirement, requires(wanted.name) or [])
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def test_the_core_install_is_small_and_has_no_torch():
    packages = installed_with("longtap")

    assert {"playwright", "greenlet"} <= packages, "dependencies of dependencies must be counted"
    assert "torch" not in packages
    assert len(packages) <= 60, sorted(packages)
