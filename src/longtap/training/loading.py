"""Opens a model for training, and writes it out again."""

import re
from pathlib import Path
from typing import Any

import peft
import torch

from longtap.core.errors import InputError
from longtap.models.local import first_line, load_network, load_processor, source_of
from longtap.training.recipe import Recipe


def open_for_training(model: str, recipe: Recipe) -> tuple[Any, Any]:
    """The network and its processor. An adapter goes on being trained. The vision tower never is."""
    source = source_of(model.removeprefix("local:"))
    processor = _with_image_settings(load_processor(source), recipe)
    # Steps of 1e-5 would be rounded away in 16 bits. An adapter has 32 of its own.
    network = _load(source, getattr(torch, recipe.precision) if recipe.lora else torch.float32)
    if set(getattr(network.config.get_text_config(), "layer_types", None) or ()) - {"full_attention"}:
        raise InputError(f"{model} has layers other than full attention, which longtap cannot train.")
    is_adapted = isinstance(network, peft.PeftModel)
    if not recipe.lora:
        network = network.merge_and_unload() if is_adapted else network
        network.requires_grad_(False)
        for part in (network.get_decoder(), network.get_output_embeddings()):
            part.requires_grad_(True)
    elif is_adapted:
        network.set_requires_grad(network.active_adapter)
    else:
        torch.manual_seed(recipe.seed)
        config = peft.LoraConfig(r=recipe.lora, lora_alpha=2 * recipe.lora, target_modules=_linear_layers(network))
        network = peft.get_peft_model(network, config)
    for layer in network.modules():
        if isinstance(layer, peft.tuners.lora.LoraLayer):
            # Mixed precision would only cast the input back, and keep both copies for the backward pass.
            layer.cast_input_dtype_enabled = False
    if recipe.recompute:
        network.activation_checkpointing_enable({"use_reentrant": False})
    return network, processor


def _load(source: str, dtype: torch.dtype | str) -> Any:
    try:
        return load_network(source, dtype)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the weights of {source}: {first_line(error)}") from error


def _linear_layers(network: Any) -> str:
    """A pattern for those of the language model."""
    decoder = network.get_decoder()
    prefix = next(name for name, module in network.named_modules() if module is decoder)
    kinds = {name.rpartition(".")[2] for name, module in decoder.named_modules() if isinstance(module, torch.nn.Linear)}
    return rf"{re.escape(prefix)}\..*\.({'|'.join(sorted(kinds))})"


def _with_image_settings(processor: Any, recipe: Recipe) -> Any:
    """They are saved with the model, so that it is shown images in use as it was in training."""
    images = processor.image_processor
    if recipe.split_images is not None and hasattr(images, "do_image_splitting"):
        images.do_image_splitting = recipe.split_images
    if recipe.max_pixels:
        if not hasattr(images, "merge_size"):
            raise InputError("max_pixels is a setting of Qwen's models. This one has split_images at most.")
        images.size["longest_edge"] = recipe.max_pixels
    return processor


def save(network: Any, processor: Any, folder: Path, precision: str) -> None:
    if isinstance(network, peft.PeftModel):
        network.save_pretrained(str(folder), save_embedding_layers=False)
    else:
        network.to(getattr(torch, precision)).save_pretrained(folder)
    processor.save_pretrained(folder)


def merge(adapter: Path, output: Path) -> None:
    """Write the base model with the adapter's changes in its weights, for a model server."""
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} is in use. Give --output an empty or new folder.")
    source = source_of(str(adapter))
    processor, network = load_processor(source), _load(source, "auto")
    if not isinstance(network, peft.PeftModel):
        raise InputError(f"{adapter} holds a whole model, which a server can load as it is.")
    network.merge_and_unload().save_pretrained(output)
    processor.save_pretrained(output)
