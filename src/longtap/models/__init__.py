"""Model clients behind `core.model.Model`. A provider's library is imported only when it is needed."""

from longtap.models.registry import open_model
from longtap.models.tokens import estimate_image_tokens, estimate_request_tokens

__all__ = ["estimate_image_tokens", "estimate_request_tokens", "open_model"]
