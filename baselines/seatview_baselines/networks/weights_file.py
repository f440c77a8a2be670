"""A safetensors file with a format version and a checksum. Reading one needs no torch."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import safetensors

from seatview._support.files import check_utf8
from seatview.errors import InvalidInput

_LENGTH = 8  # bytes, of the figure that gives the length of the header


def read_checked(path: Path, newest: int, limit: float) -> tuple[bytes, str]:
    """The content and the note. A file from another tool, with no version or checksum, is taken as it is."""
    check_utf8(path.parent)
    try:
        if path.stat().st_size > limit:
            raise damaged(path.parent, f"{path.name} is over the limit of {limit:,.0f} bytes")
        content = path.read_bytes()
        tensors = {name: tensor["data"] for name, tensor in safetensors.deserialize(content)}
    except (OSError, safetensors.SafetensorError) as error:
        raise damaged(path.parent, f"{path.name} cannot be read ({error})") from None
    header = json.loads(content[_LENGTH:][: int.from_bytes(content[:_LENGTH], "little")])
    metadata = header.get("__metadata__") or {}
    version, note = metadata.get("seatview_format", "1"), metadata.get("note", "")
    if version not in map(str, range(1, newest + 1)):
        raise InvalidInput(f"{path} has format {version[:20]}, which needs a newer seatview.")
    if "sha256" in metadata and metadata["sha256"] != _checksum(tensors, note):
        raise damaged(path.parent, f"{path.name} does not match its checksum")
    return content, note


def metadata_for(tensors: Mapping[str, bytes], version: int, note: str) -> dict[str, str]:
    """What to write beside tensors that have these bytes."""
    return {"seatview_format": str(version), "sha256": _checksum(tensors, note)} | (
        {"note": note} if note else {}
    )


def damaged(folder: Path, cause: str) -> InvalidInput:
    return InvalidInput(f"The checkpoint {folder} is damaged: {cause}.")


def _checksum(tensors: Mapping[str, bytes], note: str) -> str:
    digest = hashlib.sha256(note.encode())
    for name in sorted(tensors):
        digest.update(tensors[name])
    return digest.hexdigest()
