"""Seeded specs and arguments, with what real specs rarely use."""

import random

from .verdicts import split_value

SCALARS = ["str", "bool", "int", "float", "path", "raw", "json", "jsonarg", "bytes", "bits"]
# fmt: off
GOOD = {
    "str": ["a", "b", "yes", "", "é\u2028", 5, 1.0, 1e30, 1e-7, 1e16, True, False, [1, "it's", None], {"k": "\"'\x7f\u0301"}],
    "bool": [True, False, "yes", " Off ", "T", 1, 0.0, "0"],
    "int": [0, 1, -7, 10**30, " 4 ", "+4", "1_000", "010", "٤٢", 4.0, "4.0", "1e3", "12.5e1", "-0", True, 1e22],
    "float": [1.5, 2, True, " 1e3 ", "1_0.5", "nan", "-Infinity", ".5", "5.", "１.５", 10**30],
    "path": ["/a", "~", "~/a", "~root/a", "~nobody-here/a", "$A/${B}/$C/${A", "$$A${}", "a~", 5],
    "raw": [1, "a", [1], {"a": None}, 1.5],
    "json": [" {bad ", [1, "é😀\x7f"], {"b": 1.0, "a": None}],
    "bytes": [10, 2.5, "1K", "1.5 MB", "1 kilobyte", "1b", ".5k", "3.5", "9Y", "2 Byte "],
    "bits": [10, "1Kb", "1 megabit", "1B", "2g"],
    "dict": [{}, {"a": 1}, '{"a": [1, NaN]}', "{'a': (1, 2,), 'b': None}", "a=1, b='x y' c=\\,", "{'a': -0x1f, 'b': 1_0.5e-1}",
             "{'a': r'\\n' '\\101\\x41\\u00e9\\q', 'b': '''x'y''', 'c': (1), } # c", "=", "a==b"],
    "list": [[], [1, "a"], "a, b", "", 5, 1.5, True, "[::1]", "[a-z],[0-9]", "[1],[2]", "['a', 'b']", ' [null, "b"]\n', "[]"],
}
BAD = [None, "x", "", "2", "1.5", "0x10", "1__0", "1_", "1e", "1kb", "1KiB", "1 bytes", "-1", "5.", "1.2.3", 4.5, 2, [], [[1]], {}, {"a": 1},
       "{", "{1, 2}", "{'a': 01}", "{'a': b}", "{[]: 1}", " {}", "a=1 b", "1KB", "1Kb", "True", "False", float("nan")]
# fmt: on
GOOD["jsonarg"] = GOOD["json"]
ENV = {"HOME": "/home/user/", "A": "1", "B": "", "FALLBACK": "1"}


class Generator(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def level(self, depth, key, is_aliased=False):
        # Below an alias Python repeats its warning about a password, which for a derived struct is a compile error.
        names = self.sample(["a", "b", "c", "d", "e" if is_aliased else "db_pass"], self.randint(1, 4))
        level = {key: {name: self.option(name, depth, is_aliased) for name in names}}
        for kind in ("mutually_exclusive", "required_together", "required_one_of"):
            if len(names) > 1 and self.chance(0.12):
                level[kind] = [self.sample(names, 2) for _ in range(self.randint(1, 2))]
        if len(names) > 2 and self.chance(0.3):
            level["required_if"] = [[names[0], self.choice(["a", True, 1, "yes"]), names[1:], self.chance(0.5)]]
        if len(names) > 1 and self.chance(0.12):
            level["required_by"] = {names[0]: self.choice([names[1], names[1:]])}
        return level

    def option(self, name, depth, is_aliased):
        has_aliases = self.chance(0.3)
        option = {"type": self.choice([*SCALARS, "str", "dict", "dict", "list", "list", "list"])}
        if option["type"] == "list" and self.chance(0.9):
            option["elements"] = self.choice([*SCALARS, "list", "dict", "dict", "dict"])
        innermost = option.get("elements", option["type"])
        if innermost == "dict" and depth < 3 and self.chance(0.8):
            option.update(self.level(depth + 1, "options", is_aliased or has_aliases))
            option["apply_defaults"] = option["type"] == "dict" and self.chance(0.3)
        elif innermost in ("str", "int") and self.chance(0.4):
            option["choices"] = self.sample(
                ["a", "b", "yes", "no", "on", "5"] if innermost == "str" else [0, 1, 4, 10], 3
            )
        if self.chance(0.15):
            option["required"] = True
        elif "options" not in option and self.chance(0.25):
            # A default in Rust has its field's type, so it is never a list as text.
            option["default"] = split_value(option, self.value(option, 0))
        if has_aliases:
            option["aliases"] = [f"{name}1", f"{name}2"]
            if self.chance(0.5):
                option["deprecated_aliases"] = [
                    {"name": f"{name}1", "collection_name": "a.b", **self.removal("version", "date")}
                ]
        if self.chance(0.15):
            option.update(self.removal("removed_in_version", "removed_at_date"), removed_from_collection="a.b")
        if self.chance(0.1):
            option["fallback"] = {"env": ["UNSET", self.choice(["FALLBACK", "B", "UNSET"])]}
        if self.chance(0.2):
            option["no_log"] = self.chance(0.8)
        if self.chance(0.1):
            option["context"] = {"note": 1}
        return option

    def removal(self, version, date):
        return self.choice([{version: "9.0.0"}, {date: "2099-01-31"}])

    def value(self, option, mistakes):
        if self.chance(mistakes):
            return self.choice(BAD)
        if "elements" in option:
            item = {**option, "type": option["elements"]}
            del item["elements"]
            return [self.value(item, mistakes) for _ in range(self.randint(0, 2))]
        if "options" in option:
            block = self.params(option["options"], mistakes)
            if not self.chance(0.05):
                return block
            # Within text, a list can only be written with commas.
            pairs = [f"{name}={value}" for name, value in block.items()]
            return " ".join(pair.replace("=[", "=") for pair in pairs)
        return self.choice(
            option["choices"] + [True, False] * (mistakes > 0) if "choices" in option else GOOD[option["type"]]
        )

    def params(self, options, mistakes):
        params = {}
        for name, option in options.items():
            if self.chance(0.95 if option.get("required") else 0.6):
                names = [name, *option.get("aliases", [])]
                params.update(
                    {key: self.value(option, mistakes) for key in self.sample(names, self.choice([1, 1, len(names)]))}
                )
        if self.chance(mistakes / 3):
            params["unknown"] = 1
        return params

    def case(self):
        spec = self.level(0, "argument_spec")
        return {
            "module": "generated",
            "spec": spec,
            "params": self.params(spec["argument_spec"], self.choice([0, 0.2])),
            "env": ENV,
        }
