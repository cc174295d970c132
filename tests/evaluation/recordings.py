"""Small recordings, and files in the data sets' own layouts."""

import gzip
import json
import struct
from io import BytesIO

import PIL.Image

from longtap.evaluation.episode import Episode, Move, RecordedStep


def png(shade, size=(100, 200)):
    buffer = BytesIO()
    PIL.Image.new("RGB", size, (shade, 0, 0)).save(buffer, "PNG")
    return buffer.getvalue()


def shades(images):
    return [PIL.Image.open(BytesIO(image)).convert("RGB").getpixel((0, 0))[0] for image in images]


def typing_episode(length=8, elements=()):
    """Frame n has the shade n, and the answer to it is to type `answer-n`."""
    steps = tuple(
        RecordedStep(
            Move("type", text=f"answer-{n}"), lambda n=n: png(n), (1000, 1000), n - 1, f"hint-{n}", elements=elements
        )
        for n in range(1, length + 1)
    )
    return Episode("1", "Fill in the form", steps)


def write_lines(path, records):
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1))
    return path


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def field(number, value):
    """One protobuf field, written by hand so that the reader's own schema is not its witness."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value % 2**64)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def example(features):
    def feature(values):
        if isinstance(values[0], int):
            return field(3, field(1, b"".join(map(_varint, values))))
        if isinstance(values[0], float):
            return field(2, field(1, struct.pack(f"<{len(values)}f", *values)))
        return field(1, b"".join(field(1, value) for value in values))

    return field(1, b"".join(field(1, field(1, key) + field(2, feature(values))) for key, values in features.items()))


def write_tfrecord(path, examples):
    with gzip.open(path, "wb", compresslevel=0) as file:
        file.writelines(struct.pack("<QI", len(data), 7) + data + b"sums" for data in examples)
    return path


def control_example(episode, actions, screenshot=png):
    """An AndroidControl episode. Frame n has the shade n, a button "Save" and a hidden node."""
    box = field(2, b"".join(field(number, side) for number, side in enumerate((-10, 20, 50, 60), 1)))
    save, hidden = box + field(7, "Save") + field(14, 1) + field(23, 1), box + field(7, "Hidden")
    parent = box + field(23, 1) + field(25, b"\x01\x02")
    forest = field(1, field(11, field(1, parent) + field(1, save) + field(1, hidden)))
    frames = len(actions) + 1
    return example(
        {
            "episode_id": [episode],
            "goal": [f"Goal {episode}: café"],
            "screenshots": [screenshot(n + 1) for n in range(frames)],
            "accessibility_trees": [forest] * frames,
            "screenshot_widths": [100] * frames,
            "screenshot_heights": [200] * frames,
            "actions": list(map(json.dumps, actions)),
            "step_instructions": [f"hint-{n + 1}" for n in range(len(actions))],
        }
    )
