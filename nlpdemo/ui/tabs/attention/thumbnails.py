"""Each attention head as a tiny picture, one pixel for each pair of tokens."""

import base64
import io

import numpy as np
from PIL import Image

from nlpdemo.topics.attention.heads import Array

_INK = (139, 92, 246)


def thumbnails(weights: Array) -> list[list[str]]:
    """Data URLs, by layer and head."""
    return [[_picture(head) for head in layer] for layer in weights]


def _picture(weights: Array) -> str:
    pixels = np.empty((*weights.shape, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = _INK, 255 * weights**0.7  # faint weights would vanish
    Image.fromarray(pixels).save(content := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
