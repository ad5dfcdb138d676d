"""A user's text, written so that each format shows it as it is and runs none of it."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

FORMULA = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$")
MATH, SPACE, BREAK = "\ufdd0\ufdd1\ufdd2"
"""A formula's ends, a space in it, and a place where a long word may break. Unicode keeps these
three for a program's own use, so they are not met in data."""

MARKDOWN_SPECIAL = re.compile(r"[\\|*<>`~$&\]]|(?<![^\W_])_|_(?![^\W_])")

LATEX_SYMBOLS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    # After the end of a row, LaTeX would read these two as options of `\\`.
    **{character: f"{{{character}}}" for character in "[*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}",
    "`": r"\`{}", "±": r"$\pm$", "\N{MULTIPLICATION SIGN}": r"$\times$", "≤": r"$\leq$",
    "≥": r"$\geq$", "≈": r"$\approx$", "→": r"$\rightarrow$", "\N{MINUS SIGN}": "$-$",
    BREAK: r"\allowbreak{}",
}  # fmt: skip
LATEX_KNOWS = "ßæÆœŒøØłŁ¡¿£€¥§©®°µ²³½·…“”—\N{EN DASH}\u2018\u2019"
LATEX_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
ACCENT_COMMANDS = dict(zip(LATEX_ACCENTS, "`'^~=u.\"rHvc", strict=True))
LATEX_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


def with_formulas(label: str) -> str:
    """Mark what stands between dollar signs, so that it can be told from text in any sentence."""
    marked = FORMULA.sub(lambda found: MATH + SPACE.join(found[1].split()) + MATH, label)
    return marked.replace("\\$", "$")


def as_typed(text: str) -> str:
    """With any marked formulas between dollar signs again."""
    return text.replace(MATH, "$").replace(SPACE, " ")


def around_formulas(escape: Callable[[str], str], text: str) -> str:
    pieces = re.split(f"({MATH}.*?{MATH})", text)
    return "".join(as_typed(piece) if k % 2 else escape(piece) for k, piece in enumerate(pieces))


def one_line(text: str) -> str:
    """Line breaks and control characters become spaces."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def code_point(character: str) -> str:
    """What stands for a character that a font lacks."""
    return f"[U+{ord(character):04X}]"


def for_spreadsheet(text: str) -> str:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    is_like_a_formula = re.match(r"\s*[-+=@]|[\t\r]", text)
    return f"'{as_typed(text)}" if is_like_a_formula else as_typed(text)


def for_markdown(text: str) -> str:
    r"""
    >>> print(for_markdown("a_b | *c*"))
    a_b \| \*c\*
    """
    return around_formulas(partial(MARKDOWN_SPECIAL.sub, r"\\\g<0>"), one_line(text))


def for_latex(text: str) -> str:
    r"""Text that pdflatex compiles with no package loaded.

    >>> print(for_latex("5% of η, é or 店"))
    5\% of $\eta$, \'{e} or {[}U+5E97]
    """
    return around_formulas(_latex_text, one_line(text))


def _latex_text(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", text)))
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # a pair would be set as one sign


def _latex_character(character: str) -> str:
    if character in LATEX_SYMBOLS:
        return LATEX_SYMBOLS[character]
    if character.isascii() or character in LATEX_KNOWS:
        return character
    if character in LATEX_GREEK:
        name = unicodedata.name(character).split()[-1].replace("LAMDA", "LAMBDA")
        return f"$\\{name.title() if character.isupper() else name.lower()}$"
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and len(accents) == 1 and accents[0] in ACCENT_COMMANDS:
        return f"\\{ACCENT_COMMANDS[accents[0]]}{{{letter}}}"
    return for_latex(code_point(character))
