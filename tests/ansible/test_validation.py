"""The validator against Python's."""

import itertools
import json
import os

from support import ROOT, sh, venv
from support.generate import Generator
from support.verdicts import assert_same_but_for_lists_as_text, our_verdicts, read_conformance, read_lines

SEED = int(os.environ.get("SEED", "1"))


def test_the_conformance_cases():
    specs = {entry["module"]: entry["spec"] for entry in read_conformance("specs.jsonl")}
    cases = read_conformance("cases.jsonl")
    assert len(cases) == 4000
    cases = [{**case, "spec": specs[case["module"]]} for case in cases]
    assert_same_but_for_lists_as_text(cases)


def test_generated_cases_against_the_installed_ansible():
    generator = Generator(SEED)
    cases = [generator.case() for _ in range(6000)]
    lines = "".join(json.dumps(case) + "\n" for case in cases)
    answers = read_lines(
        sh(venv("2.22") / "bin/python", "-P", ROOT / "tests/ansible/support/oracle.py", input=lines).stdout
    )
    assert 0.2 < sum(answer["failed"] for answer in answers) / len(cases) < 0.8
    assert sum("notes" in answer for answer in answers) < len(cases) / 20
    assert_same_but_for_lists_as_text(
        [{**case, "expected": answer} for case, answer in zip(cases, answers, strict=True)]
    )


def test_planted_secrets_are_collected_and_never_quoted():
    generator, numbers = Generator(SEED), itertools.count(1000)

    def secret():
        word = f"PLANTED{next(numbers)}"
        return generator.choice(
            [
                word,
                f"{word},{word}x",
                f"k={word}",
                f"'{word}\\\n",
                [word],
                {"k": [word]},
                f"{{'k': '{word}'}}",
                f"['{word}']",
            ]
        )

    def plant(options, params):
        for name, option in options.items():
            for key in {name, *option.get("aliases", [])} & set(params):
                if option.get("no_log") and "options" not in option:
                    params[key] = secret()
                for block in params[key] if isinstance(params[key], list) else [params[key]]:
                    if "options" in option and isinstance(block, dict):
                        plant(option["options"], block)
        if generator.chance(0.1):
            params["misspelt"] = f"UNKNOWN{next(numbers)}"

    # A copy through JSON, since the generator shares its values between cases.
    cases = json.loads(json.dumps([generator.case() for _ in range(6000)]))
    for case in cases:
        plant(case["spec"]["argument_spec"], case["params"])
    verdicts = our_verdicts(cases)
    assert sum("********" in verdict.get("msg", "") for verdict in verdicts) > 50
    for case, verdict in zip(cases, verdicts, strict=True):
        params, secrets = json.dumps(verdict.pop("params", "")), json.dumps(verdict.pop("no_log_values", ""))
        assert "PLANTED" not in json.dumps(verdict), case
        assert "UNKNOWN" not in json.dumps(verdict), case
        assert all(f"PLANTED{rest[:4]}" in secrets for rest in params.split("PLANTED")[1:]), case


def test_a_secret_block_hides_its_values_at_every_depth():
    option, value = {"type": "int"}, "PLANTED"
    for _ in range(3):
        option, value = {"type": "dict", "options": {"inner": option}}, {"inner": value}
    spec = {"argument_spec": {"outer": {**option, "no_log": True}}}
    (verdict,) = our_verdicts([{"module": "deep", "spec": spec, "params": {"outer": value}, "env": {}}])
    assert "unable to convert to int" in verdict["msg"]
    assert "PLANTED" not in verdict["msg"]
