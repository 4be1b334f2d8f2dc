"""Trees of dataclasses and arrays as a zip of one JSON document and .npy files. Reading runs no code."""

import json
import math
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import numpy as np

from tui_nn.settings import InputError, Settings, from_values, values_of
from tui_nn.table import OnProgress, counted, unwatched, whole_file

FORMAT = 2
DOCUMENT = "contents.json"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError, OSError)

T = TypeVar("T")


def save(root: object, path: Path, on_progress: OnProgress = unwatched) -> None:
    arrays: list[np.ndarray] = []
    document = json.dumps({"format": FORMAT, "root": _packed(root, arrays)}, allow_nan=False)
    with whole_file(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        # A bare ZipInfo has a fixed date, so that equal contents give equal bytes.
        archive.writestr(zipfile.ZipInfo(DOCUMENT), document)
        for index, array in enumerate(counted(arrays, on_progress)):
            with archive.open(zipfile.ZipInfo(f"{index}.npy"), "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, allow_pickle=False)
        on_progress(1)


def load(kind: type[T], path: Path, what: str) -> T:
    if not path.is_file():
        raise InputError(f"There is no {what} at {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            document = json.loads(archive.read(DOCUMENT))
            newer = document["format"] > FORMAT
            root = None if newer else _unpacked(document["root"], archive, _reachable(kind))
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except DAMAGE:
        newer, root = False, None
    if newer:
        raise InputError(
            f"{path} is in format {document['format']}, and this tui-nn reads up to {FORMAT}. Upgrade tui-nn."
        )
    if not isinstance(root, kind):
        raise InputError(
            f"{path} is damaged, or is not a tui-nn {what}. Restore it from a copy, or train again."
        )
    return root


def _packed(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case np.ndarray():
            arrays.append(value)
            return {"array": len(arrays) - 1}
        case np.generic():
            return _packed(value.item(), arrays)
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case list():
            return [_packed(item, arrays) for item in value]
        case tuple():
            return {"tuple": _packed(list(value), arrays)}
        case dict():
            return {"dict": {key: _packed(item, arrays) for key, item in value.items()}}
        case Settings():
            return {"settings": values_of(value)}
        case _ if is_dataclass(value):
            stored = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
            return {"class": type(value).__name__, **_packed(stored, arrays)}
    return value


def _unpacked(value: Any, archive: zipfile.ZipFile, classes: dict[str, type]) -> Any:
    match value:
        case list():
            return [_unpacked(item, archive, classes) for item in value]
        case {"array": index}:
            with archive.open(f"{index}.npy") as file:
                return np.lib.format.read_array(file, allow_pickle=False)
        case {"float": text}:
            return float(text)
        case {"tuple": items}:
            return tuple(_unpacked(items, archive, classes))
        case {"settings": values}:
            return from_values(values)
        case {"dict": items}:
            parts = {key: _unpacked(item, archive, classes) for key, item in items.items()}
            return classes[value["class"]](**parts) if "class" in value else parts
    return value


def _reachable(root: type) -> dict[str, type]:
    """The only classes that a file may name: those that the root's own fields lead to."""
    found: dict[str, type] = {}
    annotations: list[Any] = [root]
    while annotations:
        annotation = annotations.pop()
        if not (isinstance(annotation, type) and is_dataclass(annotation)):
            annotations += get_args(annotation)
        elif annotation.__name__ not in found:  # A class may lead back to itself.
            found[annotation.__name__] = annotation
            annotations += get_type_hints(annotation).values()
    return found
