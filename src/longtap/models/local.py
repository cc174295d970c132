"""`local:NAME`: a Transformers image-text-to-text model in this process, by its hub name or folder."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from typing import Any

import PIL.Image
import torch
import transformers

from longtap.core.errors import ContextTooLongError, InputError, ModelError
from longtap.core.model import Image, Reply, Request, Usage
from longtap.models.parts import joined_parts

# The Auto classes choose their type at run time, so there is nothing for a type checker to follow.
_transformers: Any = transformers


class LocalModel:
    def __init__(self, name: str, base_url: str | None) -> None:
        if base_url:
            raise InputError("A local: model runs in this process, so it takes no --base-url. Use openai:NAME.")
        self.name = f"local:{name}"
        folder = Path(name).expanduser()
        self._source = str(folder) if folder.is_dir() else name
        self._processor = _load_processor(self._source)
        self._network: Any = None
        # One thread keeps the event loop free and runs one generation at a time.
        self._worker = ThreadPoolExecutor(max_workers=1)

    async def complete(self, request: Request) -> Reply:
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._worker.submit(self._generate, request, abandoned))
        except (OSError, RuntimeError, ValueError, ImportError) as error:
            raise ModelError(f"{self.name} failed: {_first_line(error)}") from error
        finally:
            abandoned.set()

    async def close(self) -> None:
        self._network = None

    def _generate(self, request: Request, abandoned: threading.Event) -> Reply:
        network = self._network = self._network or self._load_network()
        inputs = self._processor.apply_chat_template(
            chat_messages(request), add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        ).to(network.device, dtype=network.dtype)
        length = inputs["input_ids"].shape[1]
        context = getattr(network.config.get_text_config(), "max_position_embeddings", length + request.max_tokens)
        if length >= context:
            raise ContextTooLongError(f"The request has {length} tokens, and the context of {self.name} is {context}.")
        limit = min(request.max_tokens, context - length)

        def is_abandoned(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return torch.full(tokens.shape[:1], abandoned.is_set(), device=tokens.device)

        output = network.generate(**inputs, max_new_tokens=limit, do_sample=False, stopping_criteria=[is_abandoned])
        new = output[0, length:].tolist()
        text = self._processor.decode(new, skip_special_tokens=True).strip()
        cut_off = len(new) == limit and new[-1] not in self._processor.tokenizer.all_special_ids
        return Reply(text, Usage(length, 0, len(new)), cut_off)

    def _load_network(self) -> Any:
        network = _transformers.AutoModelForImageTextToText.from_pretrained(self._source, dtype="auto")
        return network.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def chat_messages(request: Request) -> list[dict[str, Any]]:
    """The request as a processor's chat template takes it."""
    system = [{"role": "system", "content": [_content(request.system)]}] if request.system else []
    return [*system, {"role": "user", "content": [_content(part) for part in joined_parts(request)]}]


def _content(part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "image", "image": PIL.Image.open(BytesIO(part.data)).convert("RGB")}


def _load_processor(source: str) -> Any:
    """Small and quick to fetch, so a wrong name shows before a run starts. The weights wait for the first call."""
    try:
        processor = _transformers.AutoProcessor.from_pretrained(source, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f'Cannot load "{source}" as a model folder or hub name: {_first_line(error)}') from error
    if not (hasattr(processor, "image_processor") and getattr(processor, "chat_template", None)):
        raise InputError(f'"{source}" is not a chat model with vision. Serve it, and use openai:NAME with --base-url.')
    return processor


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


create = LocalModel
