"""Training samples that each have a screenshot of their own, and the compact prompt that asks for a point on it."""

from collections import Counter
from io import BytesIO

import PIL.Image
import PIL.ImageDraw

from longtap import Settings
from longtap.evaluation.episode import Episode, Move, RecordedStep
from longtap.evaluation.replay import replay
from longtap.training.data.collection import Collection
from longtap.training.data.samples import Sample, Thoughts, action_label


def write_samples(folder, count, size=(412, 915)):
    collection = Collection(folder, "--compact", Counter())
    for number in range(count):
        picture, png = PIL.Image.new("RGB", size, "white"), BytesIO()
        PIL.ImageDraw.Draw(picture).text((40, 200), f"Order {number}", fill="black", font_size=32)
        picture.save(png, "PNG")
        step = RecordedStep(Move("tap", (100, 220)), png.getvalue, targets=((40, 200, 200, 240),))
        for scene in replay(Episode(str(number), f"Open order {number}", (step,)), Settings(compact=True)):
            collection.add(Sample(((scene.request(), action_label(scene, Thoughts())),)), str(number), "", False)
    collection.write(0.5)
