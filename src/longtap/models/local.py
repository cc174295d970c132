"""`local:NAME`: a Transformers image-text-to-text model in this process, by its hub name or folder.

The folder may hold a LoRA adapter. Training loads and prompts its models with the functions here too.
"""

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
ADAPTER_FILE = "adapter_config.json"


class LocalModel:
    def __init__(self, name: str, base_url: str | None) -> None:
        if base_url:
            raise InputError("A local: model runs in this process, so it takes no --base-url. Use openai:NAME.")
        self.name = f"local:{name}"
        self._source = source_of(name)
        self._processor = load_processor(self._source)
        self._network: Any = None
        # One thread keeps the event loop free and runs one generation at a time.
        self._worker = ThreadPoolExecutor(max_workers=1)

    async def complete(self, request: Request) -> Reply:
        abandoned = threading.Event()
        try:
            return await asyncio.wrap_future(self._worker.submit(self._generate, request, abandoned))
        except (OSError, RuntimeError, ValueError, ImportError) as error:
            raise ModelError(f"{self.name} failed: {first_line(error)}") from error
        finally:
            abandoned.set()

    async def close(self) -> None:
        self._network = None

    def _generate(self, request: Request, abandoned: threading.Event) -> Reply:
        network = self._network = self._network or load_network(self._source).to(_best_device())
        inputs = encode(self._processor, request).to(network.device, dtype=network.dtype)
        length = inputs["input_ids"].shape[1]
        context = getattr(network.config.get_text_config(), "max_position_embeddings", length + request.max_tokens)
        if length >= context:
            raise ContextTooLongError(f"The request has {length} tokens, and the context of {self.name} is {context}.")
        limit = min(request.max_tokens, context - length)

        def is_abandoned(tokens: torch.Tensor, *_: object, **__: object) -> torch.Tensor:
            return torch.full(tokens.shape[:1], abandoned.is_set(), device=tokens.device)

        # Qwen's own settings punish repeated tokens, and an action is mostly copied from the prompt.
        greedy = {"do_sample": False, "repetition_penalty": 1.0}
        output = network.generate(**inputs, **greedy, max_new_tokens=limit, stopping_criteria=[is_abandoned])
        new = output[0, length:].tolist()
        text = self._processor.decode(new, skip_special_tokens=True).strip()
        cut_off = len(new) == limit and new[-1] not in self._processor.tokenizer.all_special_ids
        return Reply(text, Usage(length, 0, len(new)), cut_off)


def source_of(name: str) -> str:
    folder = Path(name).expanduser()
    return str(folder.absolute()) if folder.is_dir() else name


def load_network(source: str, dtype: torch.dtype | str = "auto") -> Any:
    if not (Path(source) / ADAPTER_FILE).exists():
        return _transformers.AutoModelForImageTextToText.from_pretrained(source, dtype=dtype)
    from peft import PeftConfig, PeftModel

    base = str(PeftConfig.from_pretrained(source).base_model_name_or_path)
    return PeftModel.from_pretrained(load_network(base, dtype), source, torch_device="cpu")


def _best_device() -> torch.device | str:
    return (torch.accelerator.is_available() and torch.accelerator.current_accelerator()) or "cpu"


def encode(processor: Any, request: Request) -> Any:
    """The network's inputs."""
    return processor.apply_chat_template(
        chat_messages(processor, request),
        add_generation_prompt=True,
        tokenize=True,
        return_dict=True,
        return_tensors="pt",
    )


def chat_messages(processor: Any, request: Request) -> list[dict[str, Any]]:
    """The request as a processor's chat template takes it."""
    system = [{"role": "system", "content": [content_of(processor, request.system)]}] if request.system else []
    return [*system, {"role": "user", "content": [content_of(processor, part) for part in joined_parts(request)]}]


def content_of(processor: Any, part: str | Image) -> dict[str, Any]:
    if isinstance(part, str):
        # A screen that says "<image>", or the token that ends a turn, must stay text.
        for token in (each.content for each in processor.tokenizer.added_tokens_decoder.values() if each.special):
            part = part.replace(token, f"{token[0]}\u200b{token[1:]}")
        return {"type": "text", "text": part}
    return {"type": "image", "image": PIL.Image.open(BytesIO(part.data)).convert("RGB")}


def load_processor(source: str) -> Any:
    """Small and quick to fetch, so a wrong name shows before a run starts. The weights wait for the first call."""
    try:
        processor = _transformers.AutoProcessor.from_pretrained(source, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f'Cannot load "{source}" as a model folder or hub name: {first_line(error)}') from error
    if not (hasattr(processor, "image_processor") and getattr(processor, "chat_template", None)):
        raise InputError(f'"{source}" is not a chat model with vision. Serve it, and use openai:NAME with --base-url.')
    return processor


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


create = LocalModel
