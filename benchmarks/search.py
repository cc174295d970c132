"""Full-text search over a run of 10,000 frames, and the bytes that a frame takes.

The run is synthetic: a loop that opens a list of 25 rows, fills in a form and saves it, so that some screens repeat
and the others differ in a few lines. Each distinct screen has a drawn screenshot of a phone's size. Now and then a
notice with a code appears once; a search for it must put its frame first. The other searches use words that are in
most frames, which is the slow case.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from functools import lru_cache
from io import BytesIO
from itertools import count, islice
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from longtap.core.screen import Box, Element, Screen
from longtap.core.secrets import Secrets
from longtap.journal.log import Journal, JournalWriter

SIZE = (412, 892)
FONT = ImageFont.load_default(16)
NAMES = ["Ana", "Bo", "Chidi", "Dana", "Emil", "Fatima", "Goran", "Hana", "王芳", "佐藤", "Ivo", "Jun"]
CITIES = ["Lisbon", "Oslo", "Lagos", "Osaka", "Quito", "Perth", "北京", "Cork"]
COMMON_QUERIES = [
    "customers",
    "save",
    "name city phone",
    "Ana Lisbon",
    "王芳 北京",
    "what was the phone number of the customer from Oslo that was saved",
    "nothing like this",
]


def pages(chance):
    """Each as its title and its lines, without end."""
    rows = []
    for number in count(1):
        name, city = f"{chance.choice(NAMES)} {number}", chance.choice(CITIES)
        fields = [f"Name {name}", f"City {city}", f"Phone 555-{chance.randrange(10_000):04}"]
        yield "Customers", ("Add", *rows[-25:])
        for filled in range(4):
            yield "New customer", (*fields[:filled], *(each.split()[0] for each in fields[filled:]), "Save")
        rows.append(f"{name}, {city}")
        notice = [f"Sync error, code E-{number * 7919}"] if number % 20 == 0 else []
        yield "Customers", (*notice, "Add", *rows[-25:])


@lru_cache(maxsize=4096)
def drawn(line):
    image = Image.new("L", (SIZE[0], 30), "white")
    ImageDraw.Draw(image).text((16, 6), line, font=FONT)
    return image


def screen_of(frame, title, lines):
    image, data = Image.new("L", SIZE, "white"), BytesIO()
    for row, line in enumerate((title, *lines)):
        image.paste(drawn(line), (0, 30 * row))
    image.save(data, "JPEG", quality=70)
    boxes = (Box(0, 30 * row, SIZE[0], 30 * row + 30) for row in count(1))
    elements = (Element(f"{frame}.{box.top}", "text", line, box) for line, box in zip(lines, boxes, strict=False))
    return Screen("shop.example", SIZE, tuple(elements), title=title, image=data.getvalue())


def record(folder, frames):
    """Returns the frame of each notice, and the bytes of all the screenshots that were taken."""
    notices, taken = {}, 0
    with JournalWriter(folder, Secrets()) as journal:
        for frame, (title, lines) in enumerate(islice(pages(random.Random(0)), frames), 1):
            taken += len(journal.add_frame(screen_of(frame, title, lines))[1].image)
            journal.commit()
            if lines[0].startswith("Sync error"):
                notices[f"error code {lines[0].split()[-1]}"] = frame
    return notices, taken


def timed(journal, queries):
    """The milliseconds of each search, and the first frame that it found."""
    for query in queries:
        start = time.perf_counter()
        hits = journal.search(query)
        yield 1000 * (time.perf_counter() - start), hits[0].frame if hits else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=10_000)
    frames = parser.parse_args().frames

    with tempfile.TemporaryDirectory() as scratch:
        notices, taken = record(folder := Path(scratch), frames)
        with Journal(folder) as journal:
            results = list(timed(journal, [*notices, *COMMON_QUERIES * 30]))
        images = [file.stat().st_size for file in (folder / "files").iterdir()]
        text_bytes = sum(file.stat().st_size for file in folder.glob("journal.db*"))
    if missed := [
        query for (query, frame), (_, first) in zip(notices.items(), results, strict=False) if first != frame
    ]:
        raise SystemExit(f"These searches did not put the right frame first: {missed}")
    milliseconds = [each for each, _ in results]
    figures = {
        "frames": frames,
        "searches": len(results),
        "p50_ms": round(statistics.median(milliseconds), 2),
        "p95_ms": round(statistics.quantiles(milliseconds, n=20)[-1], 2),
        "screenshots_stored": len(images),
        "bytes_per_frame": (text_bytes + sum(images)) // frames,
        "of_which_text_and_index": text_bytes // frames,
        "screenshot_bytes_per_frame_without_sharing": taken // frames,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
