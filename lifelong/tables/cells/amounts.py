"""Numbers that are written with more than figures: a unit, a bound, or a mark that means zero."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lifelong.arrays import Bools, Floats
from lifelong.tables.cells.dates import begins_with_dates
from lifelong.tables.cells.numbers import SAMPLE, SPACES, read_numbers
from lifelong.tables.kinds import kind_of
from lifelong.tables.sheet import Sheet, rewritten

CURRENCY = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|kr\.?|Rs\.?"
GAP = f"[{SPACES}]*"
SIGN = "[-+\u2212(]?"
AMOUNT = (
    rf"^(?P<bound>[<>≤≥]?)=?{GAP}(?P<sign>{SIGN}){GAP}(?P<before>{CURRENCY}|){GAP}"
    rf"(?P<inner_sign>{SIGN})(?P<figures>[.,]?\d(?:[\d.,{SPACES}]*\d)?(?:[eE][-+]\d+)?)"
    rf"(?P<plus>\+?)\)?{GAP}(?P<after>[^-+\d.,:()][^\d()]{{0,15}}|[a-z/]*m[23]|)\)?$"
)
"""Only a currency may stand before the figures, since `s12` and `week 12` are labels."""

SIDES = {"below": r"\s*[<≤]", "above": r"\s*[>≥]|.*\d\+"}
"""On which side of its number a bound's true value lies, and how such a cell is written."""

WITH_DECIMAL_POINT = ("$", "£", "¥", "₹")  # after these, the comma in 1,234 marks thousands
SHARE_WITH_UNIT = 0.9  # of a column's numbers; the others are then errors


def read_amounts(sheet: Sheet, name: str, unit: str | None = None) -> Floats:
    """The column's numbers, with NaN for each cell that is none. A bound gives its own number.

    New rows give the `unit` of the training rows, which their cells may have or leave out.
    Otherwise the unit is the one that the column has throughout, and `sheet.units` records it.

    >>> read_amounts(Sheet.of(pd.DataFrame({"fee": ["$1,500.00", "($2.50)", "<$1"]})), "fee")
    array([ 1.5e+03, -2.5e+00,  1.0e+00])
    """
    if unit is not None:
        sheet.units[name] = unit
    numbers = read_numbers(sheet, name)
    if kind_of(sheet.cells[name]) == "label" and (unread := np.isnan(numbers)).any():
        if unit is not None or has_amounts(sheet, name, unread):
            numbers = _with_amounts(sheet, name, numbers, unit)
        zeros = sheet.given.zero or sheet.usual.zero
        if zeros and (unit is not None or not np.isnan(numbers).all()):
            numbers = np.where(sheet.text(name).str.strip().isin(zeros), 0, numbers)
    if unit == "%":
        _refuse_fractions(sheet, name, numbers)
    return numbers


def has_amounts(sheet: Sheet, name: str, rows: Bools | None = None) -> bool:
    """Whether any of the first few different cells of these rows has a unit or is a bound."""
    cells = sheet.distinct(name)[1] if rows is None or rows.all() else sheet.text_where(name, rows)
    parts = _parts(cells.drop_duplicates().head(SAMPLE))
    return bool(((parts.unit != "") | parts.is_bound).any()) and not begins_with_dates(sheet, name)


def bounds(sheet: Sheet, name: str, side: str) -> Bools:
    """The rows of a column of amounts whose true value lies on this side of their number."""
    codes, spellings = sheet.distinct(name)
    is_bound = spellings.str.match(f"(?:{SIDES[side]})") & ~spellings.isin(_missing_marks(sheet))
    return is_bound.to_numpy()[codes]


def has_several_units(labels: pd.Series) -> bool:
    """Whether most of these different cells are sums of money or percentages."""
    units = _parts(labels.head(SAMPLE)).unit
    money_or_share = [unit for unit in units.unique() if unit == "%" or _is_currency(unit)]
    return bool(units.isin(money_or_share).mean() > 0.5)


def mostly_amounts(cells: pd.Series) -> bool:
    return bool((_parts(cells).figures != "").mean() > 0.5)


def _with_amounts(sheet: Sheet, name: str, numbers: Floats, unit: str | None) -> Floats:
    codes, spellings = sheet.distinct(name)
    parts = _parts(spellings.mask(spellings.isin(_missing_marks(sheet)), ""))
    is_new = unit is not None
    if unit is None:
        unit = _unit_throughout(parts, np.bincount(codes))
    # Beside 15% or 2k, a plain number may be on another scale. Beside $5 it is not.
    needs_unit = unit and not is_new and not _is_currency(unit)
    is_read = (parts.unit == unit) | ((parts.unit == "") & parts.is_bound)
    if not is_read[(parts.unit != "") | parts.is_bound].any():
        return numbers
    figures = parts.figures.where(is_read, "").take(codes).set_axis(sheet.cells.index)
    plain = replace(sheet, cells=sheet.cells.assign(**{name: figures}))
    if unit.endswith(WITH_DECIMAL_POINT) and not sheet.usual.decimal:
        plain.usual = replace(sheet.usual, decimal=".")
    sheet.units[name] = unit
    bare = np.where(numbers == 0, 0, np.nan) if needs_unit else numbers
    return np.where(is_read.to_numpy()[codes], read_numbers(plain, name), bare)


def _parts(cells: pd.Series) -> pd.DataFrame:
    """Each cell's signed figures, its unit, and whether it is a bound. Other text has none."""
    found = pc.extract_regex(pa.array(cells.str.strip(), pa.large_string()), AMOUNT)
    parts = pa.table({"": found}).flatten().to_pandas().fillna("").astype(str)
    parts.columns = parts.columns.str.lstrip(".")
    signs = parts.sign + parts.inner_sign
    unit = (parts.before + parts.after).str.strip().str.lower()
    return pd.DataFrame(
        {
            "figures": parts.figures.mask(signs.isin(["-", "\u2212", "("]), "-" + parts.figures),
            "unit": rewritten(unit, r"^([a-z]{3,})s$", r"\1"),  # 1 day, 2 days
            "is_bound": (parts.bound + parts.plus) != "",
        }
    )


def _unit_throughout(parts: pd.DataFrame, counts: np.ndarray) -> str:
    """The unit that nearly all numbers have. A zero needs none, and nor does a sum of money."""
    is_number = parts.figures.str.contains("[1-9]") | (parts.unit != "")
    rows = pd.Series(counts)[is_number].groupby(parts.unit).sum()
    if (with_unit := rows.drop("", errors="ignore")).empty:
        return ""
    unit = with_unit.idxmax()
    total = with_unit.sum() if _is_currency(unit) else rows.sum()
    return unit if rows[unit] >= SHARE_WITH_UNIT * total else ""


def _is_currency(unit: str) -> bool:
    return pc.match_substring_regex(unit, f"^(?i:{CURRENCY})$").as_py()


def _missing_marks(sheet: Sheet) -> list[str]:
    return sheet.given.missing or sheet.usual.missing or []


def _refuse_fractions(sheet: Sheet, name: str, numbers: Floats) -> None:
    """A workbook shows 0.15 as 15%, and a text file saved from it has the latter."""
    is_fraction = (numbers != 0) & (np.abs(numbers) < 1)
    if is_fraction.any() and not (np.abs(numbers) > 1).any():
        is_bare = ~sheet.text(name).str.contains("%").to_numpy()
        problem = "may be a fraction or a percentage, and the model was fitted with percentages"
        sheet.refuse(is_fraction & is_bare, name, problem, "Write them with the sign, as in 15%.")
