"""The local encoders of text and screens. Each is downloaded and loaded at its first use."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from io import BytesIO
from itertools import pairwise
from logging import getLogger
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from PIL import Image

from longtap.core.errors import LongtapError
from longtap.core.listing import clip
from longtap.core.words import fold
from longtap.memory import resnet
from longtap.memory.clusters import Vectors, unit
from longtap.memory.settings import DEFAULT_ENCODER

SCREEN_ENCODER = "timm/resnet18.a1_in1k"
MOST_TOKENS = 128
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f\u1e00-\u1eff]+")


class EncoderError(LongtapError):
    """An encoder cannot be downloaded or loaded."""


class Encoders:
    """Every vector has length 1."""

    def __init__(self, text_model: str) -> None:
        self.text_model = text_model
        self.name = f"{text_model} {SCREEN_ENCODER}"
        self.text = lru_cache(maxsize=256)(self._text)

    def _text(self, text: str) -> Vectors:
        tokenizer, session = self._text_parts
        tokens = tokenizer.encode(text)
        given = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        inputs = {each.name: np.array([given[each.name]], np.int64) for each in session.get_inputs()}
        meaning = unit(session.run(None, inputs)[0][0].mean(axis=0))
        return _with_other_scripts(meaning, text) if self.text_model == DEFAULT_ENCODER else meaning

    def screen(self, thumbnail: bytes | None) -> Vectors:
        """Zeros for no screen."""
        if not thumbnail:
            return np.zeros(resnet.FEATURES, np.float32)
        pixels = np.asarray(Image.open(BytesIO(thumbnail)), np.float32)
        return unit(resnet.features(self._screen_weights, pixels / np.float32(255)))

    @cached_property
    def _text_parts(self) -> tuple[Any, Any]:
        # onnxruntime reports to its maker unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        with _loading(self.text_model):
            from onnxruntime import InferenceSession, SessionOptions  # type: ignore[import-untyped]
            from tokenizers import Tokenizer

            tokenizer = Tokenizer.from_file(_fetch(self.text_model, "tokenizer.json"))
            tokenizer.no_padding()
            tokenizer.enable_truncation(MOST_TOKENS)
            # For one short text, more threads only spin, and take the browser's time.
            options = SessionOptions()
            options.intra_op_num_threads = 1
            model = _fetch(self.text_model, "onnx/model.onnx")
            return tokenizer, InferenceSession(model, options, ["CPUExecutionProvider"])

    @cached_property
    def _screen_weights(self) -> dict[str, Vectors]:
        with _loading(SCREEN_ENCODER):
            from safetensors.numpy import load_file

            return load_file(_fetch(SCREEN_ENCODER, "model.safetensors"))


encoders_for = cache(Encoders)


def _with_other_scripts(meaning: Vectors, text: str) -> Vectors:
    """To an English model all Chinese looks alike, as does all Russian. Such text is compared by its letter pairs."""
    runs = _OTHER_SCRIPT.findall(fold(text))
    pairs = np.zeros_like(meaning)
    for pair in (pair for run in runs for pair in pairwise(f" {run} ")):
        code = crc32("".join(pair).encode())
        pairs[code // 2 % len(pairs)] += 1 if code % 2 else -1
    share = sum(map(len, runs)) / max(1, sum(map(str.isalpha, fold(text))))
    return unit((1 - share) * meaning + share * unit(pairs))


@contextmanager
def _loading(model: str) -> Iterator[None]:
    try:
        yield
    # The tokenizer and the runtime raise plain `Exception` for a damaged file.
    except Exception as error:
        cause = clip(" ".join(str(error).split()), 300)
        raise EncoderError(f"The encoder {model} cannot be loaded: {cause}") from error


def _fetch(model: str, file: str) -> str:
    if (folder := Path(model).expanduser()).is_dir():
        return str(folder / file)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, file), str):
        return cached
    getLogger(__name__).warning(f"Downloading {model}/{file}, to search memory with.")
    return str(hf_hub_download(model, file))
