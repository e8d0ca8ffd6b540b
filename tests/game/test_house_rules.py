import inspect
import json
import shutil
from itertools import product

import pytest

import hazari
from hazari._game import house_rules
from hazari._game.options import checked_rules
from hazari._runtime.files import PACKAGE_FOLDER
from support import HAND, ROOT, run, run_python

FUNCTIONS = [each for each in vars(hazari).values() if inspect.isfunction(each)]


def test_no_two_sets_of_rules_share_a_name():
    settings = {
        rule.keyword: (rule.standard, *rule.choices) if rule.choices else (False, True)
        for rule in house_rules.declared()
        if rule.of_the_deal
    }
    sets = [dict(zip(settings, each, strict=True)) for each in product(*settings.values())]
    assert len({checked_rules(**each).name for each in sets}) == len(sets)
    # Tables that users have cached go by these names.
    assert checked_rules(a23="top", free_fourth=True).name == "a23-top-free-fourth"
    assert checked_rules(a23="bottom").name == "a23-bottom"
    assert checked_rules(a23="bottom", target=500).name == "a23-bottom"


@pytest.mark.parametrize("function", FUNCTIONS)
def test_help_shows_every_keyword(function):
    parameters = inspect.signature(function).parameters
    assert all(each.kind != each.VAR_KEYWORD for each in parameters.values())
    name, rules = function.__name__, {rule.keyword for rule in house_rules.declared()}
    knows_no_rules = name in ("deal", "card_ids", "card_names")
    assert rules & set(parameters) == (set() if knows_no_rules else rules)
    assert ("seed" in parameters) == (
        not name.startswith(("rank", "card_", "play_many", "compiled"))
    )


def test_one_line_declares_a_rule_everywhere_and_old_runs_still_resume(tmp_path):
    copy = shutil.copytree(PACKAGE_FOLDER, tmp_path / "site" / "hazari")
    source, last_rule = copy / "_game" / "house_rules.py", "    free_fourth: bool"
    new_rule = '    no_talk: bool = _rule(False, "no talking", "silence.")\n'
    source.write_text(source.read_text("utf-8").replace(last_rule, new_rule + last_rule), "utf-8")
    env = {"PYTHONPATH": str(copy.parent)}

    assert "--no-talk" in run("arena", "--help", env=env).stdout
    path = json.loads(run("calibrate", "--deals", 500, "--no-talk", "--json", env=env).stdout)[
        "path"
    ]
    assert "-no-talk-" in path
    assert "calibrated for" in run(HAND, "--table", path, env=env).stderr
    assert "rules: no talking." in run(HAND, "--no-talk", "--table", path, env=env).stdout
    code = f"import hazari; print(hazari.solve('{HAND}', samples=0).no_talk)\n"
    done = run_python(code + "hazari.rank('AS KS QS', no_talk=2)", env=env)
    assert done.stdout == "False\n"
    assert "no_talk must be True or False" in done.stderr

    stored = shutil.copytree(ROOT / "tests" / "stored" / "v1", tmp_path / "stored")
    resume = ["batch", "deals.txt", "--samples", 50, "-o", "resumed.csv", "--resume"]
    assert run(*resume, cwd=stored, env=env).returncode == 0
    assert (stored / "resumed.csv").read_bytes() == (stored / "results.csv").read_bytes()
