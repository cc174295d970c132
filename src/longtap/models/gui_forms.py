"""How each family of GUI models is shown a screen, and in what coordinates and grammar it answers.

asked = question(form_of("UI-TARS-1.5-7B"), screenshot, "Open the settings")
action = asked.read((await model.complete(asked.request)).text, screen_size)
"""

import json
import math
import re
from collections.abc import Sequence
from io import BytesIO
from typing import Literal, NamedTuple

import PIL.Image

from longtap.core.errors import InputError
from longtap.core.model import Image, Request
from longtap.models.gui_replies import GuiAction, read_action

type Size = tuple[int, int]


class GuiForm(NamedTuple):
    name: str
    pattern: str
    """Recognises the family in a model's name."""
    grid: int | None
    """Coordinates run from 0 to this on both axes. None is the pixels of the image as it was sent."""
    patch: int
    """Both sides of the image are multiples of this. A server that had to resize it would shift the pixels."""
    patches: tuple[int, int]
    """The fewest and the most."""
    grammar: Literal["tool call", "function"]
    point: str = ""
    """How the function grammar writes a point, as the argument of a click."""


_BOX_TOKENS = "start_box='<|box_start|>(x,y)<|box_end|>'"

# The first pattern that a model's name fits decides.
FORMS = {
    form.name: form
    for form in (
        GuiForm("ui-tars-doubao", r"doubao.*tars", 1000, 28, (100, 16384), "function", "point='<point>x y</point>'"),
        GuiForm("ui-tars-1.5", r"tars\W?1\W5(?!b)", None, 28, (100, 16384), "function", _BOX_TOKENS),
        GuiForm("ui-tars-1.0", r"tars\W?(?:2|7|72)b", 1000, 28, (100, 16384), "function", _BOX_TOKENS),
        GuiForm("gui-owl-1.5", r"gui\W?owl\W?1\W5(?!b)", 1000, 32, (4, 16384), "tool call"),
        GuiForm("gui-owl", r"gui\W?owl\W?(?:7|32)b", None, 28, (4, 12800), "tool call"),
        GuiForm("qwen3-vl", r"qwen\W?3\W?vl", 1000, 32, (4, 16384), "tool call"),
        GuiForm("qwen2.5-vl", r"qwen\W?2\W5\W?vl", None, 28, (4, 16384), "tool call"),
    )
}

_FUNCTIONS = """\
You operate a graphical interface. From the task, your past actions and the screenshot, give the next action.

## Output Format
{thought}Action: ...

## Action Space
{actions}

## User Instruction
{instruction}"""
_TOOLS = """\
You operate a graphical interface.

# Tools
<tools>
{tool}
</tools>

Answer with one call, in this form:
<tool_call>
{{"name": "mobile_use", "arguments": {{...}}}}
</tool_call>"""
_POINTING = "Click on this: {description}\nIf it is not on the screen, or several things fit, do not click: {decline}."


class Question(NamedTuple):
    request: Request
    frame: Size
    """What the reply's coordinates are out of."""

    def read(self, reply: str, size: Size) -> GuiAction | None:
        """The reply's action, with its points on a screen of `size`. None if it has no action that can be read."""
        return read_action(reply, (size[0] / self.frame[0], size[1] / self.frame[1]))


def form_of(model: str, form: str | None = None) -> GuiForm:
    """A wrong form would put every tap in the wrong place, so there is no default."""
    choices = ", ".join(FORMS)
    if form is not None:
        if form.lower() not in FORMS:
            raise InputError(f'"{form}" is not a form of GUI model. Choose from: {choices}.')
        return FORMS[form.lower()]
    for known in FORMS.values():
        if re.search(known.pattern, model.lower().replace("_", "-")):
            return known
    raise InputError(f'The name "{model}" does not tell which coordinates it uses. Give its form, one of: {choices}.')


def question(form: GuiForm, screenshot: bytes, task: str, past: Sequence[str] = ()) -> Question:
    """Asks for the next action of a task. `past` is the earlier actions, in words."""
    history = "".join(f"\nStep {number}: {action}" for number, action in enumerate(past, 1))
    return _question(form, screenshot, task + (history and f"\n\nDone so far:{history}"), only_click=False)


def pointing_question(form: GuiForm, screenshot: bytes, description: str) -> Question:
    """Asks where one thing is. The model may decline."""
    decline = "answer finished()" if form.grammar == "function" else "terminate with the status failure"
    return _question(form, screenshot, _POINTING.format(description=description, decline=decline), only_click=True)


def fitted_size(form: GuiForm, size: Size) -> Size:
    """The size that the model's own preprocessor leaves as it is."""
    fewest, most = form.patches
    across, down = (side / form.patch for side in size)
    columns, rows = max(1, round(across)), max(1, round(down))
    if columns * rows > most:
        columns, rows = (max(1, math.floor(side * math.sqrt(most / (across * down)))) for side in (across, down))
    elif columns * rows < fewest:
        columns, rows = (math.ceil(side * math.sqrt(fewest / (across * down))) for side in (across, down))
    return columns * form.patch, rows * form.patch


def _question(form: GuiForm, screenshot: bytes, instruction: str, *, only_click: bool) -> Question:
    with PIL.Image.open(BytesIO(screenshot)) as picture:
        size = fitted_size(form, picture.size)
        resized = BytesIO()
        picture.convert("RGB").resize(size).save(resized, "JPEG", quality=92)
    image, frame = Image(resized.getvalue()), (form.grid, form.grid) if form.grid else size
    if form.grammar == "tool call":
        return Question(Request(_TOOLS.format(tool=_tool(frame, only_click)), (instruction, image), 1024), frame)
    thought, actions = "" if only_click else "Thought: ...\n", "\n".join(_functions(form, only_click))
    text = _FUNCTIONS.format(thought=thought, actions=actions, instruction=instruction)
    return Question(Request("", (text, image), 1024), frame)


def _functions(form: GuiForm, only_click: bool) -> list[str]:
    others = [
        f"long_press({form.point})",
        "type(content='')",
        f"scroll({form.point}, direction='down or up or right or left')",
        "open_app(app_name='')",
        "press_home()",
        "press_back()",
        "wait()",
    ]
    return [f"click({form.point})", *([] if only_click else others), "finished()"]


def _tool(frame: Size, only_click: bool) -> str:
    others = ["long_press", "swipe", "type", "system_button", "open", "wait", "answer"]
    properties: dict[str, dict[str, object]] = {
        "action": {"type": "string", "enum": ["click", *([] if only_click else others), "terminate"]},
        "coordinate": {"type": "array", "description": "[x, y], from the left and the top."},
        "status": {"type": "string", "enum": ["success", "failure"]},
    }
    if not only_click:
        properties |= {
            "coordinate2": {"type": "array", "description": "Where a swipe ends."},
            "text": {"type": "string", "description": "What to type, open or answer."},
            "button": {"type": "string", "enum": ["Back", "Home", "Menu", "Enter"]},
            "time": {"type": "number", "description": "Seconds to wait."},
        }
    description = f"Operate a touch screen. The screen's resolution is {frame[0]}x{frame[1]}."
    parameters = {"type": "object", "properties": properties, "required": ["action"]}
    function = {"name": "mobile_use", "description": description, "parameters": parameters}
    return json.dumps({"type": "function", "function": function})
