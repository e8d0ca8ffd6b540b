"""Two rules of the source that no linter knows."""

import ast

from support import ROOT

SOURCES = sorted((ROOT / "solver").rglob("*.py"))
BIT_OPERATORS = ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift


def lines_without_brackets(source):
    """Where another operator's result meets a bit operator. A bracket moves an operand inwards."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.BinOp) and isinstance(node.op, BIT_OPERATORS):
            for operand, ends in (
                (node.left, ("lineno", "col_offset")),
                (node.right, ("end_lineno", "end_col_offset")),
            ):
                is_other = isinstance(operand, ast.BinOp) and type(operand.op) is not type(node.op)
                if is_other and all(getattr(operand, end) == getattr(node, end) for end in ends):
                    yield node.lineno


def test_arithmetic_beside_a_bit_operator_is_in_brackets():
    assert [*lines_without_brackets("a & (b - 1)\na & b - 1\na + 1 << 2")] == [2, 3]
    found = {str(path): [*lines_without_brackets(path.read_text("utf-8"))] for path in SOURCES}
    assert not {name: lines for name, lines in found.items() if lines}


def test_only_one_module_works_out_what_is_legal():
    users = {path.name for path in SOURCES if "fourth_allowance" in path.read_text("utf-8")}
    assert users == {"rules.py", "lookup.py", "legality.py"}  # The first two only hand it on.
