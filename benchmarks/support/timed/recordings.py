"""Synthetic episodes in each data set's own layout. In every step the right move is a tap on `SPOT`."""

import json
from functools import cache
from io import BytesIO

import PIL.Image
import PIL.ImageDraw

from tests.evaluation.recordings import control_example, write_lines, write_tfrecord

STEPS = 5
SPOT = [30, 40]
SIZE = (1080, 2400)


def control(episode):
    tap = {"action_type": "click", "x": SPOT[0], "y": SPOT[1]}
    yield control_example(episode, [tap] * STEPS, screenshot)


def odyssey(episode):
    step = {"action": "CLICK", "info": [SPOT, SPOT], "low_level_instruction": "Open the order"}
    steps = [step | {"screenshot": f"{number}.png"} for number in range(STEPS)]
    yield {"episode_id": episode, "task_info": {"instruction": f"Open order {episode}"}, "steps": steps}


def mind2web(episode):
    action = {"action_uid": "a", "operation": {"op": "CLICK"}, "bbox": {"x": 20, "y": 30, "width": 20, "height": 20}}
    yield {"annotation_id": str(episode), "confirmed_task": f"Open order {episode}", "actions": [action] * STEPS}


def screenspot(episode):
    record = {"bbox": [20, 30, 20, 20], "data_type": "icon", "data_source": "ios"}
    for number in range(STEPS):
        yield record | {"img_filename": f"{number}.png", "instruction": f"order {episode}"}


def aitw(episode):
    spot = [SPOT[1] / SIZE[1], SPOT[0] / SIZE[0]]
    move = {"result_action_type": 4, "result_action_text": "", "result_touch_yx": spot, "result_lift_yx": spot}
    seen = {"ui_positions": [[row / 30, 0, 0.03, 0.5] for row in range(30)], "ui_text": ["Order"] * 30}
    record = {"episode_id": episode, "instruction": f"Open order {episode}", "ui_types": ["TEXT"] * 30} | move | seen
    for number in range(STEPS):
        yield record | {"step_id": number, "image_path": f"{number}.png"}


def amex(episode):
    step = {"action": "TAP", "device_dim": SIZE, "touch_coord": SPOT, "lift_coord": SPOT}
    steps = [step | {"image_path": f"{number}.png"} for number in range(STEPS)]
    yield {"episode_id": episode, "instruction": f"Open order {episode}", "steps": steps}


LAYOUTS = {
    "androidcontrol": control,
    "gui": odyssey,
    "mind2web": mind2web,
    "screenspot": screenspot,
    "aitw": aitw,
    "amex": amex,
}


@cache
def screenshot(number):
    picture, png = PIL.Image.new("RGB", SIZE, "white"), BytesIO()
    PIL.ImageDraw.Draw(picture).text(SPOT, f"Order {number}", fill="black", font_size=64)
    picture.save(png, "PNG")
    return png.getvalue()


def write_data_set(folder, name, episodes):
    """The file, or None for a layout that is not known here."""
    if (layout := LAYOUTS.get(name.partition("-")[0])) is None:
        return None
    for number in range(STEPS):
        (folder / f"{number}.png").write_bytes(screenshot(number))
    records = (record for episode in range(episodes) for record in layout(episode))
    return (write_tfrecord if layout is control else write_lines)(folder / f"{name}-{episodes}", records)


def write_predictions(folder, episodes):
    (folder / "guesses.jsonl").write_text(f"{json.dumps({'point': SPOT})}\n" * STEPS * episodes)
    return folder / "guesses.jsonl"
