"""What the benchmarks share."""

import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]

# The scripted model endpoint is the tests' own, and a script's path holds only its own folder.
sys.path.append(str(REPOSITORY))

from tests.support.chat_server import ChatServer, is_reflection  # noqa: E402

__all__ = ["REPOSITORY", "ChatServer", "is_reflection"]
