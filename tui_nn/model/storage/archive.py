"""Trees of dataclasses and arrays as a zip of one JSON document and .npy files. Reading runs no code."""

import json
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, is_dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar

import numpy as np

from tui_nn.atomic import atomic_write
from tui_nn.progress import OnProgress, counted, no_progress
from tui_nn.records import RECORDS, record_of
from tui_nn.settings import InputError, Settings, from_values, values_of
from tui_nn.settings.choices import resolve_old
from tui_nn.table import check_memory

FORMAT = 3
DOCUMENT = "contents.json"
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    OSError,
    AttributeError,
    ArithmeticError,
    MemoryError,
    SyntaxError,  # These two come from a damaged array header.
    TokenError,
)

T = TypeVar("T")


def save(root: object, path: Path, on_progress: OnProgress = no_progress) -> None:
    """Write `root`, a tree of stored dataclasses, arrays and plain values."""
    arrays: list[np.ndarray] = []
    document = json.dumps({"format": FORMAT, "root": _packed(root, arrays)}, allow_nan=False)
    with atomic_write(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        # A bare ZipInfo has a fixed date, so that equal contents give equal bytes.
        archive.writestr(zipfile.ZipInfo(DOCUMENT), document)
        for index, array in enumerate(counted(arrays, on_progress)):
            with archive.open(zipfile.ZipInfo(f"{index}.npy"), "w", force_zip64=True) as file:
                np.lib.format.write_array(file, array, allow_pickle=False)
        on_progress(1)


def load(kind: type[T], path: Path, what: str, check: Callable[[T], None] = lambda root: None) -> T:
    """Read a file whose root is a `kind`, which messages call a `what`. If `check` raises, it is damaged."""
    with _opened(path, what) as reader:
        root = reader.unpacked(reader.root)
        if not isinstance(root, kind):
            raise TypeError(f"The root is no {kind.__name__}.")
        check(root)
        return root


def load_field(path: Path, name: str, what: str) -> Any:
    """One field of the root that holds plain values. The other fields' arrays are not read."""
    with _opened(path, what) as reader:
        return reader.unpacked(reader.root["dict"][name])


@contextmanager
def _opened(path: Path, what: str) -> Iterator["_Reader"]:
    """Whatever goes wrong while the file is read is told as damage to it."""
    if not path.is_file():
        raise InputError(f"There is no {what} at {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            check_memory(sum(entry.file_size for entry in archive.infolist()), path.name)
            document = json.loads(archive.read(DOCUMENT))
            if document["format"] <= FORMAT:
                yield _Reader(archive, document["format"], document["root"])
                return
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not a tui-nn {what}. Restore it from a copy, or train again."
        ) from error
    raise newer_format(path, document["format"])


def newer_format(path: Path, number: int) -> InputError:
    """The refusal of a file from a later release."""
    return InputError(f"{path} is in format {number}, and this tui-nn reads up to {FORMAT}. Upgrade tui-nn.")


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
            record = record_of(value)
            return {"class": record.name, **_packed(record.contents(value), arrays)}
    return value


@dataclass
class _Reader:
    archive: zipfile.ZipFile
    format: int
    root: Any
    arrays_read: set[str] = field(default_factory=set)

    def unpacked(self, value: Any) -> Any:
        match value:
            case list():
                return [self.unpacked(item) for item in value]
            case {"array": index}:
                return self._array(f"{index}.npy")
            case {"float": text}:
                return float(text)
            case {"tuple": items}:
                return tuple(self.unpacked(items))
            case {"settings": values}:
                return from_values(values) if self.format >= 3 else resolve_old(values)
            case {"dict": items}:
                parts = {key: self.unpacked(item) for key, item in items.items()}
                return (
                    RECORDS[value["class"]].build(parts, old=self.format < 3) if "class" in value else parts
                )
        return value

    def _array(self, name: str) -> np.ndarray:
        if name in self.arrays_read:  # A small file could fill the memory with copies.
            raise ValueError(f"{name} is used twice.")
        self.arrays_read.add(name)
        with self.archive.open(name) as file:
            return np.lib.format.read_array(file, allow_pickle=False)
