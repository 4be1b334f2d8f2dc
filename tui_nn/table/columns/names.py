"""What a column's name says about its numbers."""

import re

from tui_nn.table.splitting.names import words

_THINGS = (
    "store|shop|branch|outlet|site|station|plant|warehouse|region|district|county|country|city|state|ward"
    "|school|hospital|clinic|department|dept|team|vendor|supplier|seller|brand|item|article|machine|device"
    "|customer|client|user|member|patient|subject|participant|employee|account|category"
)
_NUMBERED = rf"{_THINGS}|product|order|invoice|ticket|policy|serial|phone|batch|lot|part|case|sample"
_NUMBER = "(no|nr|num|number|key|#)"
_ID = rf"(.* )?(id|uuid)|id .*|({_NUMBERED}) ?(id|{_NUMBER})"
_CODE = rf"{_ID}|{_THINGS}|(?!.* of )(.* )?(code|zip|zipcode|postcode|postal|plz|sku|fips)"
_COUNTER = rf"((row|record|rec|line|entry|obs|seq|serial)( {_NUMBER})?|index|idx|{_NUMBER})"
_TALLY = "stars?|rating|count|sold|sales|quantity|qty|units|demand|visits|orders|claims|goals|score"
_QUANTITY = (
    f"{_TALLY}|of|per|total|amount|price|cost|income|salary|rent|balance|size|area|length|width|height"
    "|depth|weight|mass|volume|distance|speed|rpm|temp|temperature|pressure|dose|load|level|rank|frequency"
    "|angle|percent|hours?|minutes?|seconds?|period|step|cycle|km|mm|cm|kg|hz"
)
_CLOCK = (
    "start|started|begin|end|arrival|arrived|departure|departed|clock|hour|at|day|bedtime|wake|opens|closes"
    "|sunrise|sunset"
)
_DURATION = "duration|elapsed|took|taken|spent|length|runtime|lap|pace|stay|wait|delay|hours|worked|total"
_TIME = re.compile(r"year|month|week|day|time|date|age", re.IGNORECASE)


def is_id_name(name: str) -> bool:
    """Such as customer_id or InvoiceNo."""
    return _matches(_ID, name)


def is_code_name(name: str) -> bool:
    """Such as store, store_id or zip."""
    return _matches(_CODE, name)


def is_counter_name(name: str) -> bool:
    """Such as row, record or index, but not NO2."""
    return _matches(_COUNTER, name) and not re.search(r"\d", name)


def is_tally_name(name: str) -> bool:
    """Such as stars or units_sold."""
    return _matches(rf"(.* )?({_TALLY})|(n|num|number of) .*", name)


def is_class_name(name: str) -> bool:
    """Such as label or soil_type."""
    return _matches("(.* )?(class|label|type|category|cluster|group|code|id)", name)


def is_time_name(name: str) -> bool:
    """Such as year, weekday or age."""
    return bool(_TIME.search(name))


def is_date_name(name: str) -> bool:
    """Such as date, start_date or dob."""
    return _matches("(.* )?(date|datum|fecha|dob|birthdate|birthday|datetime|timestamp)|date .*", name)


def is_clock_name(name: str) -> bool:
    """Such as start, arrival_time or created_at."""
    return _matches(rf"(.* )?({_CLOCK})( .*)?", name)


def is_duration_name(name: str) -> bool:
    """Such as duration, time_spent or took."""
    return _matches(rf"(.* )?({_DURATION})( .*)?", name) and not is_clock_name(name)


def is_quantity_name(name: str) -> bool:
    """Such as age, price or weight_kg."""
    return is_time_name(name) or is_tally_name(name) or _matches(rf"(.* )?({_QUANTITY})( .*)?", name)


def _matches(pattern: str, name: str) -> bool:
    """The pattern sees the name as lower-case words, so that "humid" does not end in the word "id"."""
    return bool(re.fullmatch(pattern, " ".join(words(name[:200]))))
