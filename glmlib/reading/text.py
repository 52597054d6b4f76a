"""From the bytes of a text file to rows of cells."""

import csv
import io
import re

from charset_normalizer import from_bytes

from glmlib.errors import GLMError, listed, warn
from glmlib.reading.cells import NUMBER, Rows, filled, is_number, tidy_rows

SEPARATORS = "\t;,|"  # tabs and semicolons go first, because commas also occur in numbers and names


def decode(raw: bytes, encoding: str | None) -> str:
    options = [encoding.lower().removesuffix("-sig")] if encoding else ["utf8", "utf16", "cp1252"]
    # Given one character to judge, the library takes the first valid encoding. Given more, it
    # looks for a language, and misreads short tables.
    match = from_bytes(raw, steps=1, chunk_size=1, threshold=100, cp_isolation=options).best()
    if match is None or "\0" in str(match):
        raise GLMError(
            f"The file is not text in {listed(options)}. Save it as xlsx or CSV UTF-8, without a "
            "password, or name its encoding, as in encoding='cp1250' or encoding='utf-16-le'."
        )
    text = str(match).removeprefix("\ufeff")
    if match.encoding == "cp1252" and not encoding:  # nothing tells Windows encodings apart
        example = next((word for word in re.split(r"[ \t\r\n,;]", text) if not word.isascii()), "")
        warn(
            f"The file was read as Western European text, which gives {example!r}. If that is "
            "right, pass encoding='cp1252'. If not, try 'cp1250' (Central Europe) or 'cp1251' "
            "(Cyrillic)."
        )
    return text


def find_separator(text: str) -> str:
    """The first of the usual separators that most lines have, outside quotation marks."""
    sample = re.sub(r'"[^"]*"', '""', text[:100_000])
    sample = re.sub(r"(?<=[,;])\t", "", sample)  # such a tab only lines the columns up
    lines = [line.strip(" ") for line in sample.splitlines() if line.strip()]
    found = {sep: {i for i, line in enumerate(lines) if sep in line} for sep in SEPARATORS}
    most = max(map(len, found.values()))

    if any(re.match(r'"" [^\s,;|]', line) for line in lines[:2]):  # as from R's write.table
        return " "
    if _could_be_spaced(lines):
        raise GLMError(
            "Spaces could separate the columns, or stand within the cells of a single column. "
            "Pass sep=' ' for several columns, or sep=';' for one."
        )

    sep = next((sep for sep in SEPARATORS if len(found[sep]) > most / 2), ",")
    for rival in SEPARATORS:
        if found[rival] > found[sep]:  # it is in all of those lines, and in more
            raise GLMError(
                f"Either {rival!r} or {sep!r} could separate the columns. "
                f"Pass sep={rival!r} or sep={sep!r}."
            )
    below_one_name = sep == "," and most > 0 and 0 not in found[sep]
    if below_one_name and all(NUMBER[","].fullmatch(lines[i].strip()) for i in found[sep]):
        return ";"  # one column of numbers with decimal commas
    return sep


def _could_be_spaced(lines: list[str]) -> bool:
    """Whether names and numbers come several to a line, with nothing but spaces between them."""
    without_decimal_commas = re.sub(r"\d,\d", "", " ".join(lines))
    if any(sep in without_decimal_commas for sep in SEPARATORS):
        return False
    words = [line.split() for line in lines]
    with_numbers = [row for row in words if any(map(is_number, row))]
    has_names = any(len(row) > 1 and not any(map(is_number, row)) for row in words)
    return has_names and sum(len(row) > 1 for row in with_numbers) > len(with_numbers) / 2


def text_rows(text: str, sep: str) -> Rows:
    if len(sep) != 1:
        raise GLMError(f"sep must be one character, such as ',' or '\\t', but it is {sep!r}.")
    # A strict reader stops at an unclosed quote, but also at harmless spaces after a closed one.
    text = re.sub(rf'" +(?={re.escape(sep)}|[\r\n]|$)', '"', text)
    lines = io.StringIO(text, newline=None)
    trimmed = (line.strip() + "\n" for line in lines) if sep == " " else lines
    reader = csv.reader(trimmed, delimiter=sep, skipinitialspace=True, strict=True)
    try:
        return tidy_rows(reader)
    except csv.Error as error:
        raise GLMError(
            f"A quotation mark on or above line {reader.line_num} does not enclose a whole cell. "
            f"Correct it in the file, or pass sep= if {sep!r} does not separate the columns."
        ) from error


def split_again(rows: Rows, sep: str | None) -> Rows:
    """A spreadsheet that misses the separator keeps each line whole, in a single cell."""
    lines = {line: str(filled(row)[0]) for line, row in rows.items() if len(filled(row)) == 1}
    inside = [mark for mark in SEPARATORS if all(mark in text for text in lines.values())]
    if rows and len(lines) == len(rows) and inside:
        if sep is None:
            raise GLMError(
                f"Each line is a single cell with {inside[0]!r} in it. Pass sep={inside[0]!r} to "
                "split the lines there, or any other sep= if they are one column."
            )
        if sep in inside:
            return {line: text_rows(text, sep).get(1, [""]) for line, text in lines.items()}
    return rows
