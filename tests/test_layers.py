import re

from hazari._files import PACKAGE_FOLDER

LAYERS = ["_kernels", "_strategy", "_batch", "_api", "_cli", "__main__"]  # above the plain modules


def level(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_imports_run_one_way():
    for path in set(PACKAGE_FOLDER.rglob("*.py")) - {PACKAGE_FOLDER / "__init__.py"}:
        own = level(path.relative_to(PACKAGE_FOLDER).parts[0].removesuffix(".py"))
        imported = re.findall(r"from hazari(?:\.| import )(\w+)", path.read_text("utf-8"))
        assert max(map(level, imported), default=-1) <= own, path
