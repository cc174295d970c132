"""Each data set's layout is read into the one episode type."""

import gzip
import json

import pyarrow
import pytest
from pyarrow import parquet

from longtap.core.errors import InputError
from longtap.core.screen import Box
from longtap.evaluation.datasets import episodes
from longtap.evaluation.episode import Move
from tests.evaluation.recordings import control_example, example, png, shades, write_json, write_lines, write_tfrecord

ACTIONS = [
    {"action_type": "open_app", "app_name": "Clock"},
    {"action_type": "click", "x": 30, "y": 40},
    {"action_type": "scroll", "direction": "down"},
]


def read(name, *paths):
    return list(episodes(name, paths))


def moves(episode):
    return [step.move for step in episode.steps]


def atlas(image, task, action):
    prompt = f"Screenshot: <image>\nTask: {task}\nHistory: \nNone\n"
    return {"image": image, "conversations": [{"value": prompt}, {"value": f"thoughts:\nx\nactions:\n{action}"}]}


def test_androidcontrol_from_tfrecord(tmp_path):
    write_tfrecord(tmp_path / "android_control-00000-of-00020", [control_example(n, ACTIONS) for n in (7, 300)])
    write_json(tmp_path / "splits.json", {"test": [300]})
    first, second = read("androidcontrol-high", tmp_path)
    assert (first.id, second.id, second.task) == ("7", "300", "Goal 300: café")
    assert moves(first) == [Move("open", text="Clock"), Move("tap", (30, 40)), Move("scroll", direction="down")]
    assert shades(step.image() for step in first.steps) == [1, 2, 3]
    assert [(e.role, e.label, e.box) for e in first.steps[0].elements] == [("button", "Save", Box(-10, 20, 50, 60))]


def test_a_file_streams_and_says_where_it_is_cut(tmp_path):
    file = write_tfrecord(tmp_path / "data", [control_example(n, ACTIONS) for n in range(3)])
    file.write_bytes(gzip.decompress(file.read_bytes())[:-40])
    stream = episodes("androidcontrol-high", [file])
    assert next(stream).id == "0"
    with pytest.raises(InputError, match="cut short"):
        list(stream)


def test_os_atlas_keeps_the_step_instruction_out_of_the_goal_and_scrolls_as_each_source_does(tmp_path):
    control = atlas("/their/disk/episode_5_screenshot_0.png", "Read it. You need to: swipe up", "SCROLL [DOWN]")
    odyssey = atlas("/their/disk/918_0.png", "Read it.", "SCROLL [UP]")
    (tmp_path / "918_0.png").write_bytes(png(9))
    (one,) = read("androidcontrol-high", write_lines(tmp_path / "a.jsonl", [control]))
    (other,) = read("gui-odyssey", write_lines(tmp_path / "b.jsonl", [odyssey]))
    assert (one.task, one.steps[0].instruction) == ("Read it.", "swipe up")
    assert moves(one) == moves(other) == [Move("scroll", direction="down")]
    assert other.steps[0].screen().size == (100, 200)


def test_steps_out_of_order_never_become_each_others_past(tmp_path):
    rows = [{"image": f"episode_1-screenshot_{n}.png", "gt": ACTIONS[1], "task": "tap"} for n in (0, 2, 1)]
    (tmp_path / rows[0]["image"]).write_bytes(png(1))
    found = read("androidcontrol-low", write_json(tmp_path / "test.json", rows))
    assert [[step.number for step in episode.steps] for episode in found] == [[0, 2], [1]]
    assert [step.grid for step in found[0].steps] == [(100, 200), (1080, 2400)]
    assert len(found[0].notes) == 2


def test_gui_odyssey_annotations(tmp_path):
    acts = [("CLICK", [[10, 20], [10, 20]]), ("CLICK", "KEY_HOME"), ("SCROLL", [[500, 800], [520, 200]])]
    acts += [("TEXT", "a: b"), ("INCOMPLETE", "")]
    steps = [{"screenshot": "1_0.png", "action": action, "info": info, "sam2_bbox": []} for action, info in acts]
    steps[0]["sam2_bbox"] = [0, 0, 30, 30]
    task = {"instruction": "Post it", "category": "Social_Sharing"}
    write_json(tmp_path / "annotations/1.json", {"episode_id": "1", "task_info": task, "steps": steps})
    write_json(tmp_path / "splits/random_split.json", {"test": ["1.json"]})
    (episode,) = read("gui-odyssey", tmp_path)
    assert moves(episode) == [
        Move("tap", (10, 20)), Move("home"), Move("scroll", direction="down"), Move("type", text="a: b"),
        Move("give up"),
    ]  # fmt: skip
    assert (episode.groups, episode.steps[0].targets) == (("Social_Sharing",), ((0, 0, 30, 30),))


def test_mind2web_from_parquet_and_from_seeclicks_json(tmp_path):
    operation = {"op": "SELECT", "original_op": "SELECT", "value": "Lisbon"}
    candidate = json.dumps({"attributes": json.dumps({"bounding_box_rect": "10,20.5,30,40"})})
    row = {"annotation_id": "a", "confirmed_task": "Fly", "operation": json.dumps(operation), "raw_html": "<p>"}
    rows = [
        row | {"target_action_index": "0", "pos_candidates": [candidate], "screenshot": {"bytes": png(4)}},
        row | {"target_action_index": "1", "pos_candidates": [], "screenshot": None},
    ]
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "test_task-00000-of-00001.parquet")
    (episode,) = read("mind2web", tmp_path)
    assert moves(episode) == [Move("choose", (25, 40.5), "Lisbon"), Move("choose", text="Lisbon")]
    assert episode.groups == ("test_task",) and shades([episode.steps[0].image()]) == [4]
    assert [step.screen().elements for step in episode.steps] == [(), ()]
    action = {"action_uid": "u", "operation": operation, "bbox": {"x": 10, "y": 20.5, "width": 30, "height": 40}}
    (same,) = read("mind2web", write_json(tmp_path / "test.json", [row | {"actions": [action]}]))
    assert same.steps[0].targets == episode.steps[0].targets == ((10, 20.5, 40, 60.5),)


def test_the_three_box_conventions_of_screenspot(tmp_path):
    plain = {"img_filename": "a.png", "instruction": "close", "data_type": "icon", "data_source": "ios"}
    pro = {"img_filename": "a.png", "instruction": "close", "ui_type": "icon", "platform": "linux", "group": "Dev"}
    hub = plain | {"bbox": [0.1, 0.1, 0.4, 0.3], "image": {"bytes": png(1)}}
    parquet.write_table(pyarrow.Table.from_pylist([hub]), tmp_path / "c.parquet")
    write_json(tmp_path / "a.json", [plain | {"bbox": [10, 20, 30, 40]}])
    write_json(tmp_path / "b.json", [pro | {"bbox": [10, 20, 40, 60]}])
    for name in ("screenspot", "screenspot-pro"):
        found = read(name, tmp_path)
        assert [episode.steps[0].targets for episode in found] == [((10, 20, 40, 60),)] * 3
        assert "mobile/icon" in found[0].groups and "Dev/icon" in found[1].groups


def test_aitw_from_tfrecord_has_y_first_and_raw_pixels(tmp_path):
    def step(number, touch, lift):
        image = {"image/width": [4], "image/height": [8], "image/encoded": [bytes([number, 0, 0]) * 32]}
        labels = {"image/ui_annotations_text": [""], "image/ui_annotations_ui_types": ["ICON_PLAY"]}
        action = {"results/action_type": [4], "results/yx_touch": touch, "results/yx_lift": lift}
        where = {"episode_id": ["9"], "step_id": [number], "goal_info": ["Play"]}
        return example(image | labels | action | where | {"image/ui_annotations_positions": [0.5, 0.25, 0.25, 0.5]})

    steps = [step(0, [0.75, 0.25], [0.75, 0.27]), step(1, [0.5, 0.9], [0.5, 0.1])]
    (episode,) = read("aitw", write_tfrecord(tmp_path / "general", steps))
    assert moves(episode) == [Move("tap", (1, 6)), Move("scroll", direction="right")]
    assert shades(step.image() for step in episode.steps) == [0, 1]
    assert [(e.label, e.box) for e in episode.steps[0].elements] == [("play", Box(1, 4, 3, 6))]


def test_amex_with_its_elements(tmp_path):
    step = {"image_path": "e-1.png", "device_dim": [100, 200], "touch_coord": [5, 9], "lift_coord": [5, 90]}
    steps = [step | {"action": action} for action in ("TAP", "SWIPE", "TASK_COMPLETE")]
    write_json(tmp_path / "instruction_anno/e.json", {"episode_id": "e", "instruction": "Go", "steps": steps})
    write_json(tmp_path / "element_anno/e-1.json", {"clickable_elements": [{"bbox": [0, 0, 9, 9], "xml_desc": ["OK"]}]})
    (episode,) = read("amex", tmp_path)
    assert moves(episode) == [Move("tap", (5, 9)), Move("scroll", direction="up"), Move("done")]
    assert episode.steps[0].elements[0].label == "OK"


def test_a_record_cannot_name_a_picture_elsewhere(tmp_path):
    (private := tmp_path / "private.png").write_bytes(png(1))
    records = [
        {"image": name, "instruction": "x", "bbox": [1, 2, 3, 4]} for name in (str(private), "../../private.png")
    ]
    for episode in read("screenspot", write_json(tmp_path / "a/b/test.json", records)):
        with pytest.raises(InputError, match="--images"):
            episode.steps[0].image()


def test_real_records(real_data):
    (control,) = read("androidcontrol-high", real_data / "androidcontrol/osatlas_ac_test.jsonl")
    in_pixels = read("androidcontrol-low", real_data / "androidcontrol/uir1_ac_test.json")
    # The two conversions hold the same tap of episode 140.
    tap = in_pixels[0].steps[1]
    assert tap.move.rescaled(tap.grid, (1000, 1000)).point == pytest.approx(control.steps[2].move.point, abs=1)
    assert sum(len(episode.steps) for episode in in_pixels) == 423
    assert moves(read("gui-odyssey", real_data / "guiodyssey")[0])[0] == Move("tap", (683, 321))
    assert len(read("screenspot", real_data / "screenspot")) == 1272
    clock, rate = read("aitw", real_data / "aitw")
    assert [move.kind for move in moves(clock)] == ["home", "scroll", "tap", "done"]
    assert clock.steps[0].screen().size == (270, 600) and rate.steps[0].grid == (720, 1440)
