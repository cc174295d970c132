"""A vision-language model as a policy. The replies to one prompt share all the work on that prompt and its images."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from inspect import signature
from itertools import chain
from typing import Any, NamedTuple

import torch
from peft import PeftModel
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutputWithPooling

from longtap.core.errors import InputError
from longtap.core.model import Image, Reply, Request
from longtap.models.local import chat_messages, content_of, encode

type Tokens = tuple[int, ...]
FEATURE_CACHE_BYTES = 2 << 30


class Prompt(NamedTuple):
    tokens: Tensor
    positions: Tensor
    """Along the last axis. Qwen has three for each token."""
    features: Tensor | None


class Policy(torch.nn.Module):
    def __init__(self, network: Any, processor: Any, precision: str) -> None:
        super().__init__()
        self.network: Any = network.eval()
        self.processor, self._is_mixed = processor, precision == "bfloat16"
        stops = network.generation_config.eos_token_id
        self._stops = set(stops if isinstance(stops, list) else [stops])
        marks = (getattr(network.config, name, None) for name in ("image_token_id", "video_token_id"))
        self._picture_marks = [mark for mark in marks if mark is not None]
        self._features: OrderedDict[bytes, Tensor] = OrderedDict()

    @torch.no_grad()
    def prompt(self, request: Request) -> Prompt:
        inputs = encode(self.processor, request).to(self.network.device)
        tokens = inputs["input_ids"]
        if tokens.shape[1] >= (context := self.network.config.get_text_config().max_position_embeddings):
            raise InputError(f"A prompt has {tokens.shape[1]} tokens, and the model's context is {context}.")
        positions = torch.arange(tokens.shape[1], device=tokens.device)[None]
        if not (images := [part.data for part in request.parts if isinstance(part, Image)]):
            return Prompt(tokens, positions, None)
        body: Any = (self.network.get_base_model() if isinstance(self.network, PeftModel) else self.network).model
        if hasattr(body, "get_rope_index"):
            positions = body.get_rope_index(tokens, inputs["mm_token_type_ids"], inputs["image_grid_thw"])[0]
        return Prompt(tokens, positions, self._features_of(images, body, inputs))

    def _features_of(self, images: list[bytes], body: Any, inputs: Any) -> Tensor:
        """The vision tower is frozen, so what it made of these images before still holds."""
        key = b"".join(hashlib.sha256(image).digest() for image in images)
        if key not in self._features:
            wanted = {name: inputs[name] for name in signature(body.get_image_features).parameters if name in inputs}
            with self._mixed():
                found = body.get_image_features(**wanted, return_dict=True).pooler_output
            self._features[key] = torch.cat(list(found)).cpu()
        features = self._features[key]
        while sum(each.nbytes for each in self._features.values()) > FEATURE_CACHE_BYTES:
            self._features.popitem(last=False)
        return features.to(self.network.device)

    def tokens_of(self, reply: str) -> Tokens:
        """As the chat template has them, up to the token that ends the turn."""
        processor, asked = self.processor, chat_messages(self.processor, Request("", ("?",)))
        before = processor.apply_chat_template(asked, add_generation_prompt=True)
        whole = processor.apply_chat_template(
            [*asked, {"role": "assistant", "content": [content_of(processor, reply)]}]
        )
        tokens = processor.tokenizer.encode(whole.removeprefix(before), add_special_tokens=False)
        return tuple(tokens[: next(count for count, token in enumerate(tokens, 1) if token in self._stops)])

    def reply_of(self, tokens: Tokens) -> Reply:
        text = self.processor.decode(tokens, skip_special_tokens=True).strip()
        return Reply(text, cut_off=tokens[-1] not in self._stops)

    def forward(self, prompt: Prompt, replies: Sequence[Tokens], temperature: float = 1) -> Tensor:
        """The log probability of each token of each reply, end to end.

        One sequence holds the prompt once and then each different reply, masked so that no reply sees another.
        """
        distinct, device = list(dict.fromkeys(replies)), prompt.tokens.device
        last, lengths = int(prompt.tokens[0, -1]), list(map(len, distinct))
        read = torch.tensor([[token for reply in distinct for token in (last, *reply[:-1])]], device=device)
        offsets = torch.cat([torch.arange(length, device=device) for length in lengths])
        logits = self._run(
            input_ids=torch.cat([prompt.tokens[:, :-1], read], 1),
            position_ids=torch.cat([prompt.positions[..., :-1], prompt.positions[..., -1:] + offsets], -1),
            attention_mask=_branching_mask(prompt.tokens.shape[1] - 1, offsets) if len(distinct) > 1 else None,
            mm_encoder_outputs=_encoded(prompt),
            logits_to_keep=read.shape[1],
            use_cache=False,
        ).logits[0]
        written = torch.tensor(list(chain(*distinct)), device=device)
        scores = -torch.nn.functional.cross_entropy(logits.float() / temperature, written, reduction="none")
        by_reply = dict(zip(distinct, torch.split(scores, lengths), strict=True))
        return torch.cat([by_reply[reply] for reply in replies])

    @torch.no_grad()
    def sample(self, prompt: Prompt, count: int, most: int, temperature: float, seed: int) -> list[Tokens]:
        """Replies that have been equal so far share a row of the batch."""
        device = prompt.tokens.device
        dice = torch.Generator(device).manual_seed(seed)
        step = {"input_ids": prompt.tokens, "position_ids": prompt.positions, "mm_encoder_outputs": _encoded(prompt)}
        replies: list[list[int]] = [[] for _ in range(count)]
        rows = dict.fromkeys(range(count), 0)
        for length in range(1, most + 1):
            output = self._run(**step, use_cache=True, logits_to_keep=1)
            logits = output.logits[:, -1].float() / temperature
            # In a reply, these would be taken for the place of an image.
            logits[:, self._picture_marks] = -torch.inf
            drawn = torch.multinomial(logits.softmax(-1)[list(rows.values())], 1, generator=dice)[:, 0].tolist()
            branches: dict[tuple[int, int], int] = {}
            for (member, row), token in zip(list(rows.items()), drawn, strict=True):
                replies[member].append(token)
                if token in self._stops:
                    del rows[member]
                else:
                    rows[member] = branches.setdefault((row, token), len(branches))
            if not branches:
                break
            parents, tokens = torch.tensor(list(branches), device=device).T
            output.cache.batch_select_indices(parents)
            positions = (prompt.positions[..., -1:] + length).repeat_interleave(len(branches), -2)
            step = {"input_ids": tokens[:, None], "position_ids": positions, "cache": output.cache}
        return list(map(tuple, replies))

    def _run(self, **inputs: Any) -> Any:
        # Gradient checkpointing acts in training mode, where it rules out a cache.
        if self.network.training != torch.is_grad_enabled():
            self.network.train(torch.is_grad_enabled())
        with self._mixed():
            return self.network(**inputs)

    def _mixed(self) -> torch.autocast:
        return torch.autocast(self.network.device.type, torch.bfloat16, enabled=self._is_mixed)


def _encoded(prompt: Prompt) -> Any:
    by_image: Any = [prompt.features]
    return None if prompt.features is None else {"image": BaseModelOutputWithPooling(pooler_output=by_image)}


def _branching_mask(shared: int, offsets: Tensor) -> Tensor:
    """A token sees the first `shared` tokens and its own reply so far. `offsets` start from 0 with each reply."""
    branch = torch.cat([offsets.new_zeros(shared), (offsets == 0).cumsum(0)])
    return ((branch[:, None] == branch) | (branch == 0)).tril()[None, None]
