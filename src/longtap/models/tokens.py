"""What a request costs, where no server has counted it."""

import math
from io import BytesIO

from longtap.core.model import Image, Request, estimate_tokens

# Qwen-VL and Claude charge a token for each patch of 28 by 28 pixels, and hosted models shrink a larger image.
_PATCH_PIXELS = 28
_MAX_IMAGE_TOKENS = 1600


def estimate_image_tokens(image: Image) -> int:
    import PIL.Image

    with PIL.Image.open(BytesIO(image.data)) as picture:
        return min(_MAX_IMAGE_TOKENS, math.prod(math.ceil(side / _PATCH_PIXELS) for side in picture.size))


def estimate_request_tokens(request: Request) -> int:
    parts = (request.system, *request.parts)
    return sum(estimate_tokens(part) if isinstance(part, str) else estimate_image_tokens(part) for part in parts)
