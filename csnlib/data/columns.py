"""Which row of a table is its header, and which column plays which role."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from csnlib.data.cells import SAMPLE_LINES, Table
from csnlib.errors import unknown_name

TITLE_ROWS = 20
NUMBER = r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?"
DATE = r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}\b.*"
# For each role, the names that a header may give it, from the surest to the least sure.
USER = ("user uid u", "customer member reviewer person visitor listener reader", "username")
TIME = ("time timestamp ts", "date datetime created createdat unixreviewtime")
ITEM = ("item iid i", "object movie product artist book song track business venue game asin isbn")
FOLLOWER = ("follower truster trustor source src from fromnode fromuser sourceuser user1 usera",)
LEADER = (
    "leader trustee followee followed following follows friend target dst to tonode touser "
    "targetuser user2 userb",
)


@dataclass(frozen=True)
class Layer:
    """The roles of a layer's columns. The first two are ids, and the third is a number."""

    option: str
    names: dict[str, tuple[str, ...]]


RATINGS = Layer(
    "--column",
    {
        "user": USER,
        "item": (*ITEM, "title itemname"),
        "rating": ("rating", "score stars weight count plays playcount value overall"),
        "time": TIME,
        "name": ("title itemname",),
    },
)
SOCIAL = Layer(
    "--social-column",
    {
        "user": (*FOLLOWER, *USER),
        "leader": LEADER,
        "weight": ("weight trust trustvalue sign value rating score",),
        "time": TIME,
    },
)


def find_columns(
    table: Table, layer: Layer, chosen: Mapping[str, str | int], header: bool | None
) -> pd.DataFrame:
    """The table's data rows, with a column for each role that it has."""
    for role in chosen.keys() - layer.names.keys():
        raise unknown_name(f"role for {layer.option}", role, layer.names)
    cells = table.cells.apply(lambda column: column.str.strip())
    cells = cells[(cells != "").any(axis=1)]
    if cells.empty:
        raise table.error("is empty. It needs a row for each link.")
    names = table.header
    if names is None:
        names, cells = _take_header(table, cells, [str(c) for c in chosen.values()], header)
    if cells.empty:
        raise table.error("has a header, but no links.")

    filled = cells != ""
    used = [c for c in cells if filled[c].any() or (c < len(names) and names[c])]
    if len(used) < 2:
        raise table.error(
            f"has one column ({cells[used[0]].iloc[0][:60]!r}), and a link needs two ids. "
            "If the cells have an unusual separator, name it with --separator.",
            cells.index[0],
        )
    _check_widths(table, cells, filled, names)
    found = {role: _position(table, column, names, used) for role, column in chosen.items()}
    if names:
        found = _by_name(table, cells, layer, names, found)
    else:
        found = _by_place(table, cells, layer, used, found)
    positions = {role: column for role, column in found.items() if column is not None}
    first, second = list(layer.names)[:2]
    if first not in positions or second not in positions or found[first] == found[second]:
        raise table.error(
            f"cannot tell which columns are the {first} and the {second}"
            f"{' among ' + ', '.join(map(repr, names)) if names else ''}. "
            f"Name them: {layer.option} {first}=COLUMN {layer.option} {second}=COLUMN."
        )
    return pd.DataFrame({role: cells[column] for role, column in positions.items()})


def _key(name: str) -> str:
    """userId, User ID, id_user and RecBole's user_id:token are all "user"."""
    letters = re.sub(r"[\W_]", "", re.sub(r":(token|float)$", "", name.lower()))
    return re.sub(r"^id(?=...)|(?<=..)ids?$", "", letters)


def _rank(name: str, groups: tuple[str, ...]) -> int | None:
    forms = {_key(name), _key(name).removesuffix("s")}
    return next((rank for rank, group in enumerate(groups) if forms & set(group.split())), None)


def _names(names: list[str], groups: tuple[str, ...]) -> int:
    return sum(_rank(name, groups) is not None for name in names)


def _share(column: pd.Series, pattern: str) -> float:
    sample = column.iloc[:SAMPLE_LINES]
    return float(sample[sample != ""].str.fullmatch(pattern).mean())


def _take_header(
    table: Table, cells: pd.DataFrame, chosen: list[str], header: bool | None
) -> tuple[list[str], pd.DataFrame]:
    """The header, empty if there is none, and the rows below it and below any title."""
    if header is False:
        return [], cells
    top = cells.head(TITLE_ROWS).to_numpy().tolist()
    titles = 0
    while titles < len(top) - 1 and _is_title(top[titles], top[-1]):
        titles += 1
    known = [_known_header(row, cells[n + 1 :], chosen, n <= titles) for n, row in enumerate(top)]
    start = known.index(True) if any(known) else titles
    table.note("title rows skipped", start)
    names, body = top[start], cells[start + 1 :]
    if not (any(known) or header or _stands_out(names, body)):
        comment = [name.strip() for name in table.last_comment]
        fits = len(comment) == len(names) and _known_header(comment, cells, chosen, True)
        return comment if fits else [], cells[start:]
    if not any(known):
        table.note(f"rows taken as the header ({', '.join(names)}; see --no-header)", 1)
    if _numbers_columns(names):
        return [], body if names[0] else body.drop(columns=0).reindex(
            columns=body.columns, fill_value=""
        )
    table.header_line = cells.index[start]
    repeats = (body == pd.Series(names, index=body.columns)).all(axis=1)
    table.note("repeated headers skipped", repeats.sum())
    if len(body) and not names[-1] and _counts_rows(body[0], 1) and body.iloc[:, -1].ne("").all():
        names = ["", *names[:-1]]  # R writes no header cell above its row numbers.
    return names, body[~repeats]


def _is_title(row: list[str], data_row: list[str]) -> bool:
    """One cell of several words, above wider rows."""
    text = [cell for cell in row if cell]
    return len(text) == 1 < sum(map(bool, data_row)) and " " in text[0]


def _known_header(row: list[str], body: pd.DataFrame, chosen: list[str], first: bool) -> bool:
    """Whether a row names roles. One name is enough only at the top, and "alice,book" is data."""
    if any(re.fullmatch(NUMBER, cell) for cell in row) or sum(map(bool, row)) < 2:
        return False
    if any(cell in chosen for cell in row):
        return True
    # user1,user2 above user3,user1 is a link.
    numbered = [(c, re.sub(r"\d+", r"\\d+", re.escape(cell))) for c, cell in enumerate(row)]
    if any(r"\d" in shape and _share(body[c], shape) > 0.5 for c, shape in numbered):
        return False
    every = tuple(group for layer in (RATINGS, SOCIAL) for g in layer.names.values() for group in g)
    if _names(row, (*USER, *FOLLOWER)) and _names(row, every) > 1:
        return True
    sure = any(
        _key(cell) in ("user", "item") or re.search(r"[_ ]id$|[a-z]I[dD]$", cell) for cell in row
    )
    return first and (sure or _names(row, every) > 1)


def _stands_out(row: list[str], body: pd.DataFrame) -> bool:
    """Whether a row is a header of unknown names: words above a column of numbers."""
    if body.empty:
        return False
    if _numbers_columns(row):  # Or is it the link from 0 to 1?
        return not row[0] or any(_share(body[c], NUMBER) == 0 for c in body)
    if any(re.fullmatch(f"{NUMBER}|{DATE}|NA|null|NaN|None", cell) for cell in row):
        return False
    if any(cell and body[c].eq(cell).any() for c, cell in enumerate(row[:2])):
        return False
    words = [c for c, cell in enumerate(row) if cell]
    numeric = [_share(body[c], f"{NUMBER}|{DATE}") == 1 for c in words]
    if len(body) < 3:  # Too few rows to say much: alice,apple above bob,1984 is a link.
        return all(numeric) or any(numeric[2:])
    numbered = all(not re.search(r"\d", row[c]) and _share(body[c], r".*\d.*") == 1 for c in words)
    return any(numeric) or (numbered and len(words) > 1)


def _numbers_columns(row: list[str]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, after an empty cell for any index."""
    return [cell for cell in row if cell] == [str(n) for n in range(len(row) - (not row[0]))]


def _counts_rows(column: pd.Series, start: int) -> bool:
    sample = column.iloc[:SAMPLE_LINES].tolist()
    return sample == [str(start + n) for n in range(len(sample))]


def _check_widths(
    table: Table, cells: pd.DataFrame, filled: pd.DataFrame, names: list[str]
) -> None:
    """A row of the wrong width has lost its alignment, most often to an unquoted separator."""
    widths = cells.shape[1] - filled.to_numpy()[:, ::-1].argmax(axis=1)
    named = [c + 1 for c, name in enumerate(names) if name]
    usual = max(named) if named else max(2, np.bincount(widths).argmax())
    odd = widths > usual
    if table.spaced:
        odd |= widths < usual
    elif not names:  # A rating that most rows leave empty is in its place.
        odd[odd] = [
            not re.fullmatch(NUMBER, row[w - 1])
            for row, w in zip(cells[odd].to_numpy(), widths[odd], strict=True)
        ]
    if odd.any():
        row = odd.argmax()
        lack = "An id is missing. " if widths[row] < 2 else ""
        raise table.error(
            f"has {widths[row]} cells where {'the header has' if names else 'most rows have'} "
            f"{usual}. {lack}Quote any cell that holds the separator. "
            "If each line is a user and all their items, use --adjacency.",
            cells.index[row],
        )


def _position(table: Table, column: str | int, names: list[str], used: list[int]) -> int | None:
    """A column given by its name, or by its number from 1. "none" means that there is none."""
    for spelling in (str, str.casefold):
        if spelling(str(column)) in (spelt := list(map(spelling, names))):
            return spelt.index(spelling(str(column)))
    if str(column).lower() == "none":
        return None
    if str(column).isdecimal() and int(column) - 1 in used:
        return int(column) - 1
    valid = [name for name in names if name] or [str(c + 1) for c in used]
    raise table.error(str(unknown_name("column", str(column), valid)))


def _by_name(
    table: Table, cells: pd.DataFrame, layer: Layer, names: list[str], found: dict[str, int | None]
) -> dict[str, int | None]:
    first, second, number = list(layer.names)[:3]
    other = ITEM if layer is SOCIAL else LEADER
    if second not in found and _names(names, other) and not _names(names, layer.names[second]):
        raise table.error(
            f"its header ({', '.join(filter(None, names))}) is that of a "
            f"{'ratings' if layer is SOCIAL else 'social'} file. Are the two files swapped? "
            f"If not, name the column: {layer.option} {second}=COLUMN.",
            table.header_line,
        )
    # An unnamed column is an index that pandas or R wrote.
    free = [
        c for c, name in enumerate(names)
        if not re.fullmatch(r"|Unnamed: [\d.]+|index", name) and c not in found.values()
    ]  # fmt: skip
    for role in [role for role in layer.names if role not in found]:
        ranks = {
            c: (rank, not re.search("(?i)id(:token)?$", names[c]))
            for c in free
            if (rank := _rank(names[c], layer.names[role])) is not None
        }
        best = [c for c in ranks if ranks[c] == min(ranks.values())]
        if len(best) > 1 and role in (first, second) and (layer, role) != (SOCIAL, first):
            raise table.error(
                f"both {names[best[0]]!r} and {names[best[1]]!r} could be the {role}. "
                f"Choose one: {layer.option} {role}=COLUMN."
            )
        if best:
            found[role] = best[0]
            free.remove(best[0])

    # Ids with unknown names are taken in order, if nothing but a number could be left over.
    missing = [role for role in (first, second) if role not in found]
    if len(free) > len(missing):
        free = [c for c in free if _key(names[c]) not in ("id", "row", "no")]
    spare = free[len(missing) :]
    if len(free) >= len(missing) and (
        not spare or (len(spare) == 1 and _share(cells[spare[0]], NUMBER) == 1)
    ):
        for role, column in zip(missing, free, strict=False):
            found[role] = column
            table.note(f"column taken as the {role} ({names[column]}), number", column + 1)
    if layer is SOCIAL and number not in found:
        for c in [c for c in spare if _share(cells[c], NUMBER) == 1]:
            if cells[c].str.fullmatch(r"-.*|0+([.,]0*)?").any():
                raise table.error(
                    f"column {names[c]!r} has values of 0 or less, which may mean distrust. "
                    f"Say {layer.option} weight={names[c]} if so, or else weight=none."
                )
    return found


def _by_place(
    table: Table, cells: pd.DataFrame, layer: Layer, used: list[int], found: dict[str, int | None]
) -> dict[str, int | None]:
    """Without a header: two ids, then perhaps a number, then perhaps a time."""
    first, second, number = list(layer.names)[:3]
    free = [c for c in used if c not in found.values()]
    indexed = len(used) > 2 and len(cells) > 4 and _counts_rows(cells[used[0]], 0)
    if indexed and first not in found:
        raise table.error(
            "has no header, and its first column counts the rows. If that is an index, say "
            f"{layer.option} {first}=2 {layer.option} {second}=3; if not, {layer.option} {first}=1."
        )
    for role in (first, second):
        if role not in found and free:
            found[role] = free.pop(0)
    for column in free[: 2 if len(used) <= 4 or layer is SOCIAL else 0]:
        dated = _share(cells[column], rf"{DATE}|\d{{9,}}(\.\d*)?") > 0.5
        found.setdefault("time" if dated or number in found else number, column)
    return found
