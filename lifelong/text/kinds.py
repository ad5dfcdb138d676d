"""The text encoders by their names in a config and in a saved model."""

from collections.abc import Mapping
from typing import Any

from lifelong.errors import LifelongError
from lifelong.text.hashed import HashedText
from lifelong.text.pretrained import PretrainedEncoder

TextEncoder = HashedText | PretrainedEncoder
KINDS: dict[str, type[TextEncoder]] = {"hashed_text": HashedText, "encoder": PretrainedEncoder}


def text_encoder(settings: Mapping[str, Any]) -> TextEncoder:
    """The encoder that `settings` describes.

    >>> text_encoder(HashedText(dimension=8).settings())
    HashedText(dimension=8, unit='words')
    """
    parameters = dict(settings)
    kind = parameters.pop("kind")
    if kind not in KINDS or parameters.keys() - KINDS[kind].__dataclass_fields__.keys():
        raise LifelongError(
            f"This version of lifelong has no text encoder {dict(settings)}. Upgrade lifelong."
        )
    return KINDS[kind](**parameters)
