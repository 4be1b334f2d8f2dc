"""Which format a file's name stands for."""

from pathlib import Path

from tui_nn.settings import InputError
from tui_nn.table.formats.typed import PARQUET

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SPSS = (".sav", ".zsav")
STATA = (".dta",)
SQLITE = (".sqlite", ".sqlite3", ".db", ".db3")
JSON_LINES = (".jsonl", ".ndjson")
TEXT = (".csv", ".tsv", ".txt", ".data", ".dat", ".gz", ".arff", ".json", *JSON_LINES)
TABLE_SUFFIXES = (*TEXT, *WORKBOOKS, *PARQUET, *SPSS, *STATA, *SQLITE)
"""The usual endings of a table's file. One that is in no list here is read as delimited text."""

_UNREAD = {
    "a SAS file": (".sas7bdat", ".xpt"),
    "an SPSS portable file": (".por",),
    "an R data file": (".rds", ".rda", ".rdata"),
    "a Feather (Arrow) file": (".feather", ".arrow", ".ipc"),
    "an ORC file": (".orc",),
    "an Avro file": (".avro",),
    "an HDF5 file": (".h5", ".hdf", ".hdf5"),
    "a NetCDF file": (".nc",),
    "a MATLAB file": (".mat",),
    "a NumPy file": (".npy", ".npz"),
    "a Python pickle": (".pkl", ".pickle", ".joblib"),
    "an Access database": (".mdb", ".accdb"),
    "a dBase file": (".dbf",),
    "a DuckDB database": (".duckdb",),
    "an Apple Numbers file": (".numbers",),
    "an XML file": (".xml",),
    "an HTML page": (".html", ".htm"),
    "a PDF document": (".pdf",),
    "a Word document": (".doc", ".docx"),
    "a picture": (".png", ".jpg", ".jpeg"),
    "a tui-nn model": (".tuinn",),
}
_ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".tgz", ".bz2", ".xz", ".zst")


def format_suffix(path: Path) -> str:
    """The ending that tells the file's format, before any .gz. One that is not read is refused."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    is_packed = path.suffix.lower() == ".gz" and suffix in TABLE_SUFFIXES and suffix not in TEXT
    if suffix in _ARCHIVES or is_packed:
        raise InputError(
            f"{path.name} is a {path.suffix[1:].lower()} archive. Unpack it, and name the table in it."
        )
    for name, suffixes in _UNREAD.items():
        if suffix in suffixes:
            raise InputError(
                f"{path.name} is {name}, which is not read as a table. Save it as CSV or Parquet."
            )
    return suffix
