"""The prompts, as strict templates."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _templates() -> Environment:
    loader = PackageLoader("longtap.agent", "prompts")
    return Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )


def render(template: str, /, **values: object) -> str:
    return _templates().get_template(f"{template}.j2").render(values).strip()
