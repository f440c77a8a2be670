"""Frames to an animated GIF, one at a time, since a long match would not fit in memory as images."""

from collections.abc import Iterable
from itertools import chain, pairwise

from PIL import GifImagePlugin, Image, ImageChops

_SHORTEST = 20  # milliseconds; browsers slow a shorter frame down
_HOLD = 2000  # more on the last frame, before the loop starts again


def encode_gif(frames: Iterable[Image.Image], seconds: float) -> bytes:
    """Each RGB frame after the first is stored as the box in which it differs, with its own palette."""
    parts: list[bytes] = []
    shown = None
    for frame, following in pairwise(chain(frames, [None])):
        assert frame is not None
        if shown is not None and frame.size != shown.size:
            frame = frame.resize(shown.size)
        box = (0, 0, *frame.size) if shown is None else ImageChops.difference(frame, shown).getbbox()
        box = box or (0, 0, 1, 1)
        patch = frame.crop(box).quantize(dither=Image.Dither.NONE)
        if shown is None:
            parts += GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0]
        duration = max(round(1000 * seconds), _SHORTEST) + _HOLD * (following is None)
        parts += GifImagePlugin.getdata(patch, box[:2], duration=duration, include_color_table=True)
        shown = frame
    return b"".join([*parts, b";"])
