"""A user's file or DataFrame as a grid of text cells. Nothing here knows what a column means."""

import csv
import hashlib
import re
import tarfile
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.io.common import get_handle, infer_compression
from pyarrow import csv as arrow_csv

from csnlib.errors import CsnError

SEPARATORS = ("::", "\t", ";", ",", "|")
SPACES = r"\s+"
MOST_COLUMNS = 1000
SAMPLE_LINES = 200
# Blank lines, comments and Excel's "sep=;". An id such as #tag has no space after its mark.
PREAMBLE = re.compile(r"(?:(?:[#%]+(?:[ \t].*)?|sep=.|[ \t]*)\n)*")
# A quote that closes in mid-cell, as in "Weird Al" Yankovic, is a character and not CSV quoting.
LITERAL_QUOTE = re.compile(r'(?:^|\t)"[^"\t\n]+"[^"\t\n]', re.MULTILINE)


@dataclass
class Table:
    """`cells` is indexed by line number, and its columns are numbered from 0."""

    label: str
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)
    header: list[str] | None = None  # Given by the format, or else found later.
    header_line: int | None = None
    last_comment: list[str] = field(default_factory=list)  # It may name the columns.
    spaced: bool = False  # Cells are separated by spaces, so none can be empty.
    unit: str = "line"
    checksum: str | None = None
    notes: dict[str, int] = field(default_factory=dict)

    def error(self, cause: str, line: int | None = None) -> CsnError:
        place = self.label if line is None else f"{self.label}, {self.unit} {line}"
        return CsnError(f"{place}: {cause}")

    def note(self, what: str, count: int) -> None:
        if count:
            self.notes[f"{self.label}: {what}"] = int(count)


def from_frame(frame: pd.DataFrame, table: Table) -> Table:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    named = not all(isinstance(name, int) for name in frame.columns)
    table.header = [str(name) for name in frame.columns] if named else []
    table.cells, table.unit = _text_cells(frame), "row"
    return table


def from_file(
    path: Path, table: Table, separator: str | None, encoding: str | None, adjacency: bool
) -> Table:
    """Read a file. One sheet of a workbook is named as book.xlsx#Sheet."""
    sheet = None
    if not path.exists() and (parts := re.fullmatch(r"(.*\.xlsx)#(.+)", path.name, re.IGNORECASE)):
        path, sheet = path.with_name(parts[1]), parts[2]
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CsnError(f"{path}: cannot be opened ({error.strerror}).") from error
    table.checksum = hashlib.sha256(content).hexdigest()
    kind = path.suffix.lower()
    try:
        if kind in (".parquet", ".pq"):
            return from_frame(pd.read_parquet(BytesIO(content)), table)
        if kind in (".xlsx", ".xlsm"):
            return _from_workbook(content, sheet, table)
        content = _unpacked(content, infer_compression(path, "infer"))
        if content[257:262] == tarfile.GNU_MAGIC[:5]:  # The Epinions crawl hides a tar in a .bz2.
            content = _unpacked(content, "tar")
    except CsnError:
        raise
    except Exception as error:  # Each format's library has errors of its own for a damaged file.
        raise table.error(f"cannot be read as a {kind} file ({error}).") from error
    text = _decoded(content, encoding, table)
    return _from_adjacency(text, table) if adjacency else _from_text(text, separator, table)


def _unpacked(content: bytes, compression: str | None) -> bytes:
    with get_handle(BytesIO(content), "rb", compression=compression, is_text=False) as file:
        return file.handle.read()


def _decoded(content: bytes, encoding: str | None, table: Table) -> str:
    from bs4 import UnicodeDammit

    tried = [encoding] if encoding else ["utf-8", "windows-1252"]
    decoded = UnicodeDammit(content or b"\n", user_encodings=tried)
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    advice = "Save it as UTF-8 CSV, .xlsx or .parquet, or name its encoding with --encoding."
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise table.error(f"holds a NUL character, so it is not plain text. {advice}", line)
    expected = used in map(str.lower, tried) or used.startswith("utf")
    if decoded.contains_replacement_characters or not expected:
        raise table.error(f"is not text in {' or '.join(tried)}. {advice}")
    if used == "windows-1252" and not encoding:
        table.note("not UTF-8; lines read as Windows-1252 (see --encoding)", len(text.splitlines()))
    return StringIO(text.replace("\ufeff", ""), newline=None).read()


def _from_workbook(content: bytes, sheet: str | None, table: Table) -> Table:
    sheets = pd.read_excel(
        BytesIO(content), sheet_name=[sheet] if sheet else None, header=None, dtype=object,
        na_filter=False, engine="openpyxl",
    )  # fmt: skip
    name = next((name for name in sheets if sheets[name].shape[1] > 1), next(iter(sheets)))
    if len(sheets) > 1:
        table.note(f"sheets other than {name!r}, not read (see FILE#SHEET)", len(sheets) - 1)
    # A spreadsheet keeps 15 digits of a number, so a longer one is shown as rounded.
    rounded = sheets[name].map(lambda v: f"{v:E}" if isinstance(v, int) and v >= 1e15 else v)
    table.cells, table.unit = _text_cells(rounded), "row"
    return table


def _text_cells(frame: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for position, (_, column) in enumerate(frame.items()):
        if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
            column = column.map(_spelt, na_action="ignore")
        elif not pd.api.types.is_string_dtype(column) and column.dtype.kind not in "iuM":
            codes, values = pd.factorize(column)
            column = pd.Series([*map(_spelt, values.to_numpy()), ""]).iloc[codes]
        columns[position] = column.astype("str").fillna("").array
    return pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1))


def _spelt(value: object) -> str:
    """A column of whole numbers often arrives as floats: 17.0 is then the id 17."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return f"{value:E}" if abs(np.spacing(value)) > 1 else str(int(value))
    return str(value)


def _from_adjacency(text: str, table: Table) -> Table:
    rows = pd.Series(text.split("\n"), dtype=object).rename(lambda row: row + 1).str.split()
    items = rows.str[1:].explode().dropna()
    table.cells = pd.DataFrame({0: rows.str[0].reindex(items.index), 1: items}, dtype="str")
    table.header = ["user", "item"]
    return table


def _from_text(text: str, separator: str | None, table: Table) -> Table:
    preamble = PREAMBLE.match(text)[0]  # type: ignore[index]
    text = text[len(preamble) :]
    if not text.strip():
        return table
    sample = [line for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES] if line.strip()]
    separator = {r"\t": "\t", " ": SPACES}.get(separator or "", separator) or _separator(sample)
    if set(separator) & set('"\r\n'):
        raise CsnError("A separator cannot be a quote or a line break.")
    table.spaced = separator == SPACES
    table.last_comment = _fields(preamble.strip().rpartition("\n")[2].lstrip("#% \t"), separator)
    table.note("comment lines skipped", sum(map(bool, map(str.strip, preamble.splitlines()))))

    width = max(len(_fields(line, separator)) for line in sample)
    literal = separator == "\t" and '"' in text and bool(LITERAL_QUOTE.search(text))
    if len(separator.encode()) > 1 and not table.spaced:  # The parsers want one byte.
        text, separator, literal = text.replace(separator, "\x1f"), "\x1f", True
    first = preamble.count("\n") + 1
    table.cells = _parsed(text, separator, width, literal, first, table)
    lines = np.arange(len(table.cells)) + first
    if len(lines) < text.count("\n"):  # Some quoted cells hold line breaks.
        breaks = sum(column.str.count("\n") for _, column in table.cells.items())
        lines += np.cumsum(breaks) - breaks
    table.cells.index = lines
    return table


def _parsed(
    text: str, separator: str, width: int, literal: bool, first: int, table: Table
) -> pd.DataFrame:
    if width > MOST_COLUMNS:
        raise table.error(f"has more than {MOST_COLUMNS:,} columns. Is it for --adjacency?")
    if not table.spaced and '"' not in text:
        # Arrow is ten times quicker, but takes only rows of one width. It is called directly
        # because pandas' way of calling it turns 007 into 7.
        with suppress(pa.ArrowInvalid):
            names = [str(column) for column in range(width)]
            cells = arrow_csv.read_csv(
                BytesIO(text.encode()),
                arrow_csv.ReadOptions(column_names=names, use_threads=False),
                arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
            return cells.to_pandas().set_axis(range(width), axis=1)
    try:
        return pd.read_csv(
            BytesIO(text.encode()), sep=separator, header=None, names=range(width), dtype="str",
            na_filter=False, skip_blank_lines=False, skipinitialspace=True,
            quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        )  # fmt: skip
    except pd.errors.ParserError as error:
        if wider := re.search(r"saw (\d+)", str(error)):
            return _parsed(text, separator, int(wider[1]), literal, first, table)
        if row := re.search(r"inside string starting at row (\d+)", str(error)):
            raise table.error("a quote is opened and never closed.", int(row[1]) + first) from error
        raise table.error(str(error)) from error


def _fields(line: str, separator: str) -> list[str]:
    line = re.sub(r'"[^"]*"', "text", line)
    return line.split(None if separator == SPACES else separator)


def _separator(sample: list[str]) -> str:
    """The mark that splits the most lines, if it splits half of them; else spaces."""
    # The comma in "1 2 3,5" is a decimal one.
    sample = [re.sub(r"^(\s*[^\s,]+\s+[^\s,]+\s+-?\d+),(?=\d+(\s|$))", r"\1.", s) for s in sample]
    widths = {s: [len(_fields(line, s)) for line in sample] for s in (*SEPARATORS, SPACES)}
    split = {s: sum(width > 1 for width in widths[s]) for s in SEPARATORS}
    best = max(split, key=lambda s: split[s])
    tabs_and_spaces = best == "\t" and len(set(widths[SPACES])) == 1 < len(set(widths[best]))
    return SPACES if 2 * split[best] < len(sample) or tabs_and_spaces else best
