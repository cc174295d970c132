"""Small recordings, and files in the data sets' own layouts."""

import json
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
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1))
    return path
