"""The expression language of `data.derive`, `data.filter`, the app's filters and weak segments.

Expressions come from project and model files, so they are parsed and never executed. `syntax` makes a tree,
`evaluate` works it out on the columns of a `Scope`, and `derivation` stores it with a model.
"""

from tui_nn.table.expressions.evaluate import evaluate, rows_where
from tui_nn.table.expressions.scope import Scope
from tui_nn.table.expressions.syntax import ExpressionError, quote_name, quote_text

__all__ = ["ExpressionError", "Scope", "evaluate", "quote_name", "quote_text", "rows_where"]
