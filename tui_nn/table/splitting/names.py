"""What a column's name says about the rows: who they belong to, or when they happened."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+|#")
_ID = re.compile(r"id|uid|uuid|guid|key")
_LABEL = re.compile(rf"{_ID.pattern}|#|no|nr|nbr|num|number|code|name|ref|serial")
_SUBJECT = re.compile(
    "(subject|subj|patient|participant|person|respondent|customer|cust|client|user|employee|student|pupil"
    "|player|athlete|driver|speaker|author|donor|borrower|animal|cow|mouse|store|shop|outlet|branch"
    "|station|clinic|hotel|restaurant|farm|company|firm|vendor|supplier|seller|merchant|ticker|sku"
    "|device|machine|batch)(id|no|code|name)?"
)
# Over numbers, these words alone may as well name an amount or a category, such as years of school.
_SUBJECT_OR_AMOUNT = re.compile(
    "member|account|household|school|hospital|building|product|item|article|engine|sensor|vehicle|session"
    "|site"
)
_CATEGORY = re.compile(
    "region|state|province|county|country|nation|nationality|city|district|area|zone|zip|zipcode|postal"
    "|postcode|occupation|job|role|title|education|industry|sector|department|dept|language|currency"
    "|category|cat|type|class|kind|status|segment|level|grade|colou?r|letter|channel|reason|source|method"
    "|date|day|week|month|year|hour|time"
)
_NOT_AN_EVENT = re.compile(r"birth|geburt|naissance|nacimiento|\b(dob|d o b|born|bday|built|founded)\b")
_MOMENT = re.compile(r"date|datetime|timestamp|time|day|week|month|period|dt|ds|ts|datum|fecha")
_EVENT = re.compile(
    "order(ed)?|sales?|sold|transaction|trans|txn|invoice|purchased?|payment|booking|trade|visit|admission"
    "|event|created|recorded|logged|observed|observation|measured|measurement|reading|sampled?|pickup"
)
_FILLER = re.compile("at|on|of|utc|local|stamp")


def words(name: str) -> list[str]:
    """The words of order_date, OrderDate or "Order date", in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


def names_subject(name: str, *, numeric: bool = False) -> bool:
    """True of patient, subject# and store_code, but not of customer_age, product_type or item_3."""
    nouns = [word for word in words(name) if not _LABEL.fullmatch(word)]
    if not nouns:
        return False
    labelled = bool(_LABEL.fullmatch(words(name)[-1]))
    if _SUBJECT_OR_AMOUNT.fullmatch(nouns[-1]):
        return labelled or (len(nouns) == 1 and not numeric)
    # A phrase that only ends in such a word, as distance_to_store does, names something else.
    return bool(_SUBJECT.fullmatch(nouns[-1])) and (labelled or len(nouns) == 1)


def names_id(name: str) -> bool:
    """True of loan_id, id_loan and productid, but not of id_12, which is one of many numbered columns."""
    found = words(name)
    if not found or found[-1].isdigit():
        return False
    joined = found[-1].endswith("id") and _SUBJECT_OR_AMOUNT.fullmatch(found[-1].removesuffix("id"))
    return bool(joined or _ID.fullmatch(found[0]) or _ID.fullmatch(found[-1]))


def names_category(name: str) -> bool:
    """True of region, state_code and category_id."""
    nouns = [word for word in words(name) if not _LABEL.fullmatch(word)]
    return bool(nouns and _CATEGORY.fullmatch(nouns[-1]))


def names_birth(name: str) -> bool:
    """Whether the name is that of a date of birth or founding, which gives an age and not an event's time."""
    return bool(_NOT_AN_EVENT.search(" ".join(words(name))))


def names_event(name: str) -> bool:
    """Whether a date of this name is plainly when the row happened: date, order_date or created_at."""
    rest = [word for word in words(name) if not (_MOMENT.fullmatch(word) or _FILLER.fullmatch(word))]
    return bool(words(name)) and all(map(_EVENT.fullmatch, rest))
