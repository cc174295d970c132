import json
from io import BytesIO

import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from longtap.core.errors import InputError
from longtap.core.model import Image
from longtap.models.gui_forms import FORMS, fitted_size, form_of, pointing_question, question
from longtap.models.gui_replies import GuiAction, read_action


def call(**arguments):
    return f"<tool_call>\n{json.dumps({'name': 'mobile_use', 'arguments': arguments})}\n</tool_call>"


@pytest.mark.parametrize(
    ("model", "form"),
    [
        ("openai:Qwen/Qwen2.5-VL-7B-Instruct", "qwen2.5-vl"),
        ("openai:qwen2.5vl:7b", "qwen2.5-vl"),
        ("openai:qwen3-vl-plus", "qwen3-vl"),
        ("openai:ByteDance-Seed/UI-TARS-1.5-7B", "ui-tars-1.5"),
        ("openai:UI-TARS-72B-DPO", "ui-tars-1.0"),
        ("openai:doubao-1-5-ui-tars-250428", "ui-tars-doubao"),
        ("openai:mPLUG/GUI-Owl-32B", "gui-owl"),
        ("local:mPLUG/GUI-Owl-1.5-8B-Instruct", "gui-owl-1.5"),
    ],
)
def test_a_name_tells_the_form(model, form):
    assert form_of(model).name == form


@pytest.mark.parametrize("model", ["openai:ui-tars", "openai:gui-owl", "openai:mine"])
def test_a_name_that_leaves_the_coordinates_open_is_refused(model):
    with pytest.raises(InputError, match="does not tell which coordinates"):
        form_of(model)
    assert form_of(model, "Qwen3-VL").grid == 1000


def test_sizes_are_those_of_the_models_own_preprocessor():
    assert fitted_size(FORMS["qwen2.5-vl"], (1080, 2400)) == (1092, 2408)
    assert fitted_size(FORMS["qwen3-vl"], (1080, 2400)) == (1088, 2400)
    assert fitted_size(FORMS["qwen2.5-vl"]._replace(patches=(4, 1280)), (1080, 2400)) == (672, 1484)


@settings(derandomize=True, max_examples=60)
@given(st.sampled_from(list(FORMS.values())), st.integers(100, 8000), st.integers(100, 8000))
def test_a_server_has_nothing_left_to_resize(form, width, height):
    size = fitted_size(form, (width, height))
    assert fitted_size(form, size) == size


@pytest.mark.parametrize(
    ("form", "reply"),
    [
        ("qwen2.5-vl", call(action="click", coordinate=[133, 903])),
        ("qwen2.5-vl", '```json\n[{"bbox_2d": [123, 893, 143, 913], "label": "x"}]\n```'),
        ("qwen3-vl", "Thought: so.\nAction: Tap it (left).\n" + call(action="click", coordinate=[250, 750])),
        ("ui-tars-1.0", "Thought: at (1,2)\nAction: click(start_box='<|box_start|>(250,750)<|box_end|>')"),
        ("ui-tars-1.5", "Action: click(start_box='(133,903)')"),
        ("ui-tars-doubao", "Action: click(point='<point>250 750</point>')"),
        ("gui-owl", "<thinking>{}</thinking>" + call(action="click", coordinate=[133, 903]) + "<conclusion>x"),
        ("gui-owl-1.5", call(action="click", coordinate=[250, 750]).removesuffix("</tool_call>")),
    ],
)
def test_each_form_lands_on_the_screen_though_the_image_is_half_its_size(form, reply):
    shot = BytesIO()
    PIL.Image.new("RGB", (540, 1200)).save(shot, "PNG")
    for asked in (ask(FORMS[form], shot.getvalue(), "the cog") for ask in (question, pointing_question)):
        (image,) = (part for part in asked.request.parts if isinstance(part, Image))
        assert PIL.Image.open(BytesIO(image.data)).size == fitted_size(FORMS[form], (540, 1200))
        assert asked.read(reply, (1080, 2400)) == GuiAction("tap", pytest.approx((270, 1800)))


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        (call(action="swipe", coordinate=[5, 80], coordinate2=[6, 20]), GuiAction("scroll", (5, 80), "", "down")),
        (call(action="scroll", pixels=3), GuiAction("scroll", direction="up")),
        (call(action="type", text='a "b" {c}'), GuiAction("type", text='a "b" {c}')),
        (call(action="system_button", button="Back"), GuiAction("back")),
        (call(action="open", text="Clock"), GuiAction("open", text="Clock")),
        (call(action="terminate", status="failure"), GuiAction("give up")),
        (call(action="answer", text="4"), GuiAction("done", text="4")),
        (call(action="right_click", coordinate=[1, 2]), GuiAction("other", (1, 2))),
        ("Action: scroll(point='<point>1 2</point>', direction='left')", GuiAction("scroll", (1, 2), "", "left")),
        ("Action: scroll(start_box='(90,5)', end_box='(10,5)')", GuiAction("scroll", (90, 5), "", "right")),
        ("Action: type(content='it's (so), \\'ok\\'\\n')", GuiAction("type", text="it's (so), 'ok'\n")),
        ("Action: long_press(start_box='[0, 0, 10, 20]', time='')", GuiAction("long press", (5, 10))),
        ("Action: hotkey(key='enter')", GuiAction("enter")),
        ("press_home()", GuiAction("home")),
        ("Action: click(start_box='(12,", None),
        (call(action="click"), None),
        ('[{"point_2d": [1, 2]}, {"point_2d": [3, 4]}]', None),
        ("I cannot see it. It may be near (10, 20).", None),
    ],
)
def test_whole_actions_are_read(reply, action):
    assert read_action(reply, (1, 1)) == action


PIECES = ["Action:", " click(", "point=", "'", "(1,2)", ")", "{", "}", '"action"', '"arguments"', ":", "[", "\n", "3"]


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_reply_gives_a_tap_without_a_place(reply):
    action = read_action(reply, (1, 1))
    assert action is None or action.kind != "tap" or action.point
