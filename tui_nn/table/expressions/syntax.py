"""Parse an expression into a tree, by precedence climbing. The grammar follows `DataFrame.query`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tui_nn.settings import InputError

MAX_CHARACTERS = 10_000
MAX_NESTING = 40  # It keeps the parser within Python's recursion limit.
MAX_OPERATIONS = 250  # It bounds the time and the recursion of evaluating.
EXCERPT_CHARACTERS = 20

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")
IF, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER = range(1, 10)
PRECEDENCE = {
    "if": IF,
    "or": OR,
    "and": AND,
    **dict.fromkeys(COMPARISONS, COMPARISON),
    **dict.fromkeys(("+", "-"), SUM),
    **dict.fromkeys(("*", "/", "//", "%"), PRODUCT),
    "**": POWER,
}
KEYWORDS = {"and", "or", "not", "in", "if", "else", "True", "False"}
SYNONYMS = {"&": "and", "|": "or", "~": "not"}
HINTS = {
    "=": "Compare with ==.",
    "^": "Write a power with **.",
    ".": "There are no methods. Call a function, such as lower(Name).",
    "!": "Write not, or !=.",
    **dict.fromkeys("\"'`", "The quote is not closed."),
}

NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<text>r?"(?:[^"\\]|\\.)*"|r?'(?:[^'\\]|\\.)*')
    |(?P<quoted>`(?:[^`]|``)+`)
    |(?P<symbol>not\s+in\b|\*\*|//|[=!<>]=|[-+*/%<>()\[\],&|~])
    |(?P<name>{NAME})
    |(?P<unknown>\S)""",
    re.VERBOSE | re.DOTALL,
)


class ExpressionError(InputError):
    """A fault in an expression. `position` counts characters from 0."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"At character {position + 1}: {problem}")
        self.problem = problem
        self.position = position

    def within(self, setting: str, expression: str) -> InputError:
        """The same fault, with the setting that holds the expression and the text at its position."""
        excerpt = expression[self.position : self.position + EXCERPT_CHARACTERS]
        where = f"at {excerpt!r}" if excerpt else "its end"
        return InputError(f"{setting}, character {self.position + 1}, {where}: {self.problem}")


@dataclass(frozen=True)
class Constant:
    """A number, a text in quotes, True or False."""

    position: int
    value: float | str | bool


@dataclass(frozen=True)
class ColumnName:
    """A column. `quoted` tells whether it was in backticks."""

    position: int
    name: str
    quoted: bool = False


@dataclass(frozen=True)
class Operation:
    """An operator or a function, with its operands. A list is the operation "list"."""

    position: int
    name: str
    operands: tuple["Node", ...]
    is_call: bool = False

    @cached_property
    def size(self) -> int:
        """How many operations it takes to evaluate."""
        return 1 + sum(operand.size for operand in self.operands if isinstance(operand, Operation))


Node = Constant | ColumnName | Operation


def parse(expression: str) -> Node:
    """The expression's tree. Raises `ExpressionError` if it has none."""
    if len(expression) > MAX_CHARACTERS:
        raise ExpressionError(f"An expression has at most {MAX_CHARACTERS:,} characters.", MAX_CHARACTERS)
    parser = _Parser(expression)
    tree = parser.expression()
    if parser.next.kind != "end":
        raise ExpressionError(
            f"An operator is missing before {parser.next.text!r}. A name with spaces goes in `backticks`.",
            parser.next.position,
        )
    return tree


def walk(tree: Node) -> Iterator[Node]:
    """Every node of the tree."""
    yield tree
    if isinstance(tree, Operation):
        for operand in tree.operands:
            yield from walk(operand)


def quote_name(name: str) -> str:
    """A column's name as an expression spells it."""
    if re.fullmatch(NAME, name) and name not in KEYWORDS:
        return name
    return "`" + name.replace("`", "``") + "`"


def quote_text(text: str) -> str:
    """A text as an expression spells it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    position: int

    @property
    def symbol(self) -> str:
        return self.text if self.kind == "symbol" else ""


def _tokens(expression: str) -> Iterator[_Token]:
    if surrogate := re.search("[\ud800-\udfff]", expression):
        raise ExpressionError("This character is not valid text.", surrogate.start())
    for match in _TOKEN.finditer(expression):
        kind, text = str(match.lastgroup), match[0]
        if kind == "unknown":
            raise ExpressionError(HINTS.get(text, f"{text!r} has no meaning here."), match.start())
        if kind == "symbol" or text in KEYWORDS:
            kind, text = "symbol", SYNONYMS.get(text, " ".join(text.split()))
        yield _Token(kind, text, match.start())
    yield _Token("end", "", len(expression))


class _Parser:
    def __init__(self, expression: str) -> None:
        self._tokens = _tokens(expression)
        self._nesting = 0
        self.next = next(self._tokens)

    def expression(self, above: int = 0) -> Node:
        """Read an operand, and then the operators that bind more tightly than `above`."""
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise ExpressionError("The expression is nested too deeply.", self.next.position)
        left = self._operand()
        while (precedence := PRECEDENCE.get(self.next.symbol, 0)) > above:
            if precedence == COMPARISON:
                left = self._comparisons(left)
                continue
            operator = self._take()
            if precedence == IF:
                condition = self.expression(IF)
                self._expect("else")
                left = _operation(operator, "if", condition, left, self.expression())
            else:
                # A power groups from the right, and its exponent may have a sign.
                right = self.expression(SIGN if precedence == POWER else precedence)
                left = _operation(operator, operator.text, left, right)
        self._nesting -= 1
        return left

    def _comparisons(self, left: Node) -> Node:
        """`a < b < c` means `a < b and b < c`."""
        chain: Node | None = None
        while self.next.symbol in COMPARISONS:
            operator = self._take()
            right = self.expression(COMPARISON)
            link = _operation(operator, operator.text, left, right)
            chain = _operation(operator, "and", chain, link) if chain else link
            left = right
        return chain or left

    def _operand(self) -> Node:
        token = self._take()
        if token.kind == "number":
            return Constant(token.position, float(token.text))
        if token.kind == "text":
            return Constant(token.position, _unquoted(token.text))
        if token.kind == "quoted":
            return ColumnName(token.position, token.text[1:-1].replace("``", "`"), quoted=True)
        if token.kind == "name":
            if self.next.symbol != "(":
                return ColumnName(token.position, token.text)
            self._take()
            return _operation(token, token.text, *self._items(")"))
        if token.symbol in ("True", "False"):
            return Constant(token.position, token.text == "True")
        if token.symbol == "not":
            return _operation(token, "not", self.expression(NOT))
        if token.symbol in ("-", "+"):
            return self._signed(token)
        if token.symbol == "[":
            return _operation(token, "list", *self._items("]"))
        if token.symbol == "(":
            items = self._items(")")
            return items[0] if len(items) == 1 else _operation(token, "list", *items)
        found = f", not {token.text!r}" if token.text else ""
        raise ExpressionError(f"A column or a value should come here{found}.", token.position)

    def _signed(self, sign: _Token) -> Node:
        operand = self.expression(SIGN)
        if isinstance(operand, Constant) and isinstance(operand.value, float):
            return Constant(sign.position, -operand.value if sign.text == "-" else operand.value)
        return _operation(sign, sign.text, Constant(sign.position, 0.0), operand)

    def _items(self, closer: str) -> list[Node]:
        items = []
        while self.next.symbol != closer:
            items.append(self.expression())
            if self.next.symbol != ",":
                break
            self._take()
        self._expect(closer)
        return items

    def _expect(self, symbol: str) -> None:
        if self.next.symbol != symbol:
            raise ExpressionError(f"{symbol!r} should come here.", self.next.position)
        self._take()

    def _take(self) -> _Token:
        token = self.next
        self.next = next(self._tokens, token)
        return token


def _operation(token: _Token, name: str, *operands: Node) -> Operation:
    operation = Operation(token.position, name, operands, is_call=token.kind == "name")
    if operation.size > MAX_OPERATIONS:
        raise ExpressionError(f"An expression has at most {MAX_OPERATIONS} operations.", token.position)
    return operation


def _unquoted(literal: str) -> str:
    """A backslash escapes only a quote or itself, so a pattern such as "\\d+" needs no doubling."""
    if literal.startswith("r"):
        return literal[2:-1]
    return re.sub(r"""\\([\\"'])""", r"\1", literal[1:-1])
