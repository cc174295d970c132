"""Reads TFRecord files of `tf.train.Example`, and Android's accessibility forests, without TensorFlow."""

from collections.abc import Iterator
from typing import IO, Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

LARGEST_RECORD = 1 << 31
_CHECKSUM = 4

# Only the fields that are used, with their numbers in TensorFlow's and android_env's .proto files.
_MESSAGES = {
    "Example": {1: "Features features"},
    "Features": {1: "repeated Entry entries"},
    "Entry": {1: "string key", 2: "Feature value"},
    "Feature": {1: "Texts texts", 2: "Floats floats", 3: "Integers integers"},
    "Texts": {1: "repeated bytes value"},
    "Floats": {1: "repeated float value"},
    "Integers": {1: "repeated int64 value"},
    "Forest": {1: "repeated Window windows"},
    "Window": {11: "Tree tree"},
    "Tree": {1: "repeated Node nodes"},
    "Node": {
        2: "Rect bounds",
        4: "string description",
        5: "string hint",
        7: "string text",
        12: "bool checkable",
        13: "bool checked",
        14: "bool clickable",
        15: "bool editable",
        21: "bool scrollable",
        23: "bool visible",
        25: "repeated int32 children",
    },
    "Rect": {1: "int32 left", 2: "int32 top", 3: "int32 right", 4: "int32 bottom"},
}


def _message_classes() -> dict[str, Any]:
    field = descriptor_pb2.FieldDescriptorProto
    schema = descriptor_pb2.FileDescriptorProto(name="longtap.proto")
    for message, fields in _MESSAGES.items():
        described = schema.message_type.add(name=message)
        for number, declaration in fields.items():
            *repeated, kind, name = declaration.split()
            typed = {"type_name": kind} if kind in _MESSAGES else {"type": f"TYPE_{kind.upper()}"}
            label = field.LABEL_REPEATED if repeated else field.LABEL_OPTIONAL
            described.field.add(name=name, number=number, label=label, **typed)
    return dict(message_factory.GetMessages([schema], descriptor_pool.DescriptorPool()))


_CLASSES = _message_classes()


def read_examples(file: IO[bytes]) -> Iterator[dict[str, list[Any]]]:
    """Each feature is a list of bytes, floats or integers."""
    while header := file.read(8 + _CHECKSUM):
        length = int.from_bytes(header[:8], "little")
        if length > LARGEST_RECORD or len(data := file.read(length)) < length or len(file.read(_CHECKSUM)) < _CHECKSUM:
            raise ValueError("it is cut short or damaged")
        yield {
            entry.key: [*entry.value.texts.value, *entry.value.floats.value, *entry.value.integers.value]
            for entry in _decode("Example", data).features.entries
        }


def read_nodes(forest: bytes) -> list[Any]:
    return [node for window in _decode("Forest", forest).windows for node in window.tree.nodes]


def _decode(message: str, data: bytes) -> Any:
    try:
        return _CLASSES[message].FromString(data)
    except DecodeError as error:
        raise ValueError("a record in it is damaged") from error
