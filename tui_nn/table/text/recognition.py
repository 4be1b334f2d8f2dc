"""Tell text that is worth reading word by word from a category's levels and from IDs."""

import re
from collections import Counter
from difflib import get_close_matches

import numpy as np
import pyarrow.compute as pc

from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.levels import level_key
from tui_nn.table.columns.names import is_id_name
from tui_nn.table.columns.numbers import no_value

MIN_DISTINCT = 15
MAX_NAME_WORDS = 3
"""Cells with more words than this, on average, are sentences."""
# The fraction of cells that occur once is the chance that a new row's cell is new (Good and Turing).
MIN_NEW_NAMES = 0.3
MIN_NEW_SENTENCES = 0.05
MIN_NEW_SPELLINGS = 0.02
MIN_LIKENESS = 0.8
_CODE = re.compile(r"(?<!\S)(?=[!-~]*\d)[!-~]+(?!\S)")
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")


def why_text(column: Evidence) -> str:
    """What sort of text a column of words holds, or "" if it is a category or an ID."""
    sample = column.sample.filter(~no_value(column.sample))
    if len(pc.unique(sample)) < MIN_DISTINCT or _fraction_once(sample) < MIN_NEW_SPELLINGS:
        return ""
    is_sentences = mean_words(column.texts) > MAX_NAME_WORDS
    if _are_ids(column.texts) or (is_id_name(column.notation.name) and not is_sentences):
        return ""
    cells = column.cells.take(column.rows)
    new = _fraction_once(cells.filter(~no_value(cells)))
    if is_sentences and new >= MIN_NEW_SENTENCES:
        return "sentences"
    if new >= MIN_NEW_NAMES:
        return "names that seldom repeat"
    return (
        "levels with many misspellings"
        if new >= MIN_NEW_SPELLINGS and _are_misspelt(sample.to_pylist())
        else ""
    )


def mean_words(texts: list[str]) -> float:
    """In Chinese, Japanese and Thai, two characters count as a word."""
    return float(np.mean([len(_WORD.findall(text[:200])) for text in texts] or 0))


def _fraction_once(cells: object) -> float:
    counts = pc.value_counts(cells).field("counts").to_numpy()
    return float((counts == 1).sum() / max(1, counts.sum()))


def _are_ids(texts: list[str]) -> bool:
    """Whether the cells differ only in codes with digits, as in "Order A-17", or are words of one length."""
    rests = [" ".join(_CODE.sub("", text[:200]).split()) for text in texts]
    wordy = [rest for rest in rests if any(map(str.isalpha, rest))]
    if len(wordy) < len(texts) / 2 or len(set(wordy)) < 3:
        return True
    lengths = Counter(len(text) for text in texts if text.isascii() and " " not in text.strip())
    return max(lengths.values(), default=0) >= 0.9 * len(texts)


def _are_misspelt(texts: list[str]) -> bool:
    """Whether most cells that occur once are close to a common one, and differ from it by more than case."""
    counts = Counter(level_key(text.strip()[:100]) for text in texts)
    common = [text for text, count in counts.most_common(100) if count >= 5 and not re.search(r"\d", text)]
    once = [text for text, count in counts.items() if count == 1]
    close = [bool(get_close_matches(text, common, 1, MIN_LIKENESS)) for text in once[:40]]
    return len(once) >= MIN_NEW_SPELLINGS * len(texts) and sum(close) > len(close) / 2
