"""Tiny random models of real architectures, with a tokenizer of bytes. Importing this imports PyTorch."""

import torch
import transformers as t
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

END = "<|im_end|>"
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n"
    "{% for part in message.content %}{{ part.text if part.type == 'text' else 'IMAGE' }}{% endfor %}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TEXT = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 1,
    "initializer_range": 0.2,
    "max_position_embeddings": 8192,
}


def _tokenizer(*special):
    vocabulary = {byte: number for number, byte in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))}
    core = Tokenizer(models.BPE(vocabulary, []))
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    core.add_special_tokens(["<|im_start|>", *special])
    return t.PreTrainedTokenizerFast(tokenizer_object=core, eos_token=END, pad_token="<pad>")


def _text_config(tokenizer):
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id, "bos_token_id": None}
    return TEXT | ids | {"vocab_size": len(tokenizer)}


def _save(config, processor, folder):
    torch.manual_seed(0)
    network = t.AutoModelForImageTextToText.from_config(config)
    network.generation_config.eos_token_id = processor.tokenizer.eos_token_id
    network.save_pretrained(folder)
    processor.save_pretrained(folder)
    return str(folder)


def smolvlm(folder):
    images = t.Idefics3ImageProcessorPil(size={"longest_edge": 64}, max_image_size={"longest_edge": 32})
    processor = t.Idefics3Processor(images, _tokenizer(), 4, TEMPLATE.replace("IMAGE", "<image>"))
    vision = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = t.Idefics3Config(
        vision_config=vision | {"image_size": 32, "patch_size": 8, "initializer_range": 0.2},
        text_config=_text_config(processor.tokenizer) | {"model_type": "llama"},
        image_token_id=processor.image_token_id,
        pad_token_id=processor.tokenizer.pad_token_id,
        scale_factor=2,
    )
    return _save(config, processor, folder)


def qwen(folder):
    marks = {
        "vision_start_token_id": "<|vision_start|>",
        "image_token_id": "<|image_pad|>",
        "vision_end_token_id": "<|vision_end|>",
    }
    tokenizer = _tokenizer(*marks.values(), "<|video_pad|>")
    images = t.Qwen2VLImageProcessorPil(min_pixels=28 * 28, max_pixels=12 * 28 * 28)
    processor = t.Qwen2_5_VLProcessor(
        images, tokenizer, chat_template=TEMPLATE.replace("IMAGE", "".join(marks.values()))
    )
    rope = {"rope_type": "default", "rope_theta": 10_000, "mrope_section": [2, 3, 3]}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 32, "num_heads": 2, "out_hidden_size": 32}
    config = t.Qwen2_5_VLConfig(
        text_config=_text_config(tokenizer) | {"rope_parameters": rope},
        vision_config=vision | {"fullatt_block_indexes": [0], "initializer_range": 0.2},
        video_token_id=processor.video_token_id,
        **{name: tokenizer.convert_tokens_to_ids(token) for name, token in marks.items()},
    )
    return _save(config, processor, folder)


def without_video(patch):
    """Qwen's processor wants torchvision for its video part alone, and PyPI has none for PyTorch's CPU builds."""
    kind = t.Qwen2_5_VLProcessor
    patch.setattr(kind, "get_attributes", classmethod(lambda _: ["image_processor", "tokenizer"]))
    start = t.ProcessorMixin.__init__
    patch.setattr(t.ProcessorMixin, "__init__", lambda self, *parts, **more: start(self, *parts[:2], **more))
