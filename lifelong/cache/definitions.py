"""The part of a user's file on which one of its classes or functions depends.

A stream and several methods often share a file, and an edit of one should rerun no other. A
definition is left out only when it is sure to be unused, and to have no effect on import.
"""

import ast
import re
from collections.abc import Iterator

REFLECTION = re.compile(
    r"\b(globals|locals|vars|exec|modules|import_module|inspect|metaclass|__import__|__globals__"
    r"|__subclasses__|__init_subclass__|__getattr__)\b|(?<!\.)\beval\b"
)
"""With these, code can reach a definition without naming it."""

RANDOMNESS = re.compile("rand|seed|set_", re.IGNORECASE)
"""A call of a library with this in its name may change what other code gets from that library."""


def needed_by(name: str, module: ast.Module) -> ast.Module:
    """The module without the statements that cannot affect its attribute `name`."""
    body = [node for node in module.body if not _runs_only_as_a_script(node)]
    if REFLECTION.search(ast.unparse(ast.Module(body, []))):
        return module
    imports = (ast.Import, ast.ImportFrom)
    own = {bound for node in body if not isinstance(node, imports) for bound in _bound_by(node)}
    used = set[str]().union(*(_mentioned_in(node) - _bound_by(node) for node in module.body))
    kept = {node for node in body if not isinstance(node, imports) and _has_effects(node, own)}
    # An import or a variable that nothing in the file uses must be there for some other effect.
    definitions = (ast.FunctionDef, ast.ClassDef)
    kept |= {n for n in body if not isinstance(n, definitions) and not _bound_by(n) <= used}
    while True:
        wanted = {name}.union(*map(_mentioned_in, kept))
        if not (further := {node for node in body if _bound_by(node) & wanted} - kept):
            return ast.Module([node for node in body if node in kept], [])
        kept |= further


def _runs_only_as_a_script(node: ast.stmt) -> bool:
    is_branch = isinstance(node, ast.If) and not node.orelse
    return is_branch and ast.unparse(node).startswith("if __name__ == '__main__':")


def _bound_by(node: ast.stmt) -> set[str]:
    """The names that a plain definition, assignment or import gives a value."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        return set(names) if len(names) == len(targets) else set()
    return set()


def _mentioned_in(node: ast.AST) -> set[str]:
    """A name in quotes counts too, as in an annotation."""
    return {
        part.id if isinstance(part, ast.Name) else str(part.value)
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Constant)
    }


def _has_effects(node: ast.stmt, own: set[str]) -> bool:
    """Whether importing it may do more than bind names. The file defines the `own` names."""
    if isinstance(node, ast.Pass):
        return False
    if not _bound_by(node):
        return True
    decorators = [ast.unparse(each) for each in getattr(node, "decorator_list", [])]
    if not all(re.search("dataclass|property|staticmethod|classmethod|jit", d) for d in decorators):
        return True
    if isinstance(node, ast.ClassDef):
        return any(_has_effects(inner, own) for inner in node.body)
    return any(
        _mentioned_in(part) & own or RANDOMNESS.search(ast.unparse(part))
        for part in _calls_on_import(node)
    )


def _calls_on_import(node: ast.stmt) -> Iterator[ast.AST]:
    """Of a function, only the defaults of its parameters run on import."""
    parts = ast.walk(node.args if isinstance(node, ast.FunctionDef) else node)
    return (part for part in parts if isinstance(part, ast.Call | ast.NamedExpr))
