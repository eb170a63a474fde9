"""Random secrets stay masked after real encoders have escaped them, up to three on top of each other."""

import csv
import glob
import html
import html.entities
import io
import json
import quopri
import random
import re
import shlex
import sqlite3
import urllib.parse
from contextlib import closing
from xml.etree import ElementTree
from xml.sax import saxutils

import yaml
from support.builds import run_module

ALPHABET = "abfnux0125     \"'`\\/%$&+=<>#;:,.*?()[]{}|^~!@-_\n\té\x1b\u00a0中😀"
# Every secret starts and ends with these, which no escaping changes.
HEAD, TAIL = "Qz", "Wk"


def sqlite_string(text):
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute("SELECT quote(?)", [text]).fetchone()[0]


def csv_row(text):
    row = io.StringIO()
    csv.writer(row).writerow([text])
    return row.getvalue()


def html_with_names(text):
    return text.translate({code: f"&{name};" for code, name in html.entities.codepoint2name.items()})


def yaml_in_style(style):
    return lambda text: yaml.safe_dump({"outer": {"key": text}}, default_style=style, allow_unicode=style != '"')


ENCODERS = {
    "JSON": json.dumps,
    "repr": repr,
    "ascii": ascii,
    "bytes": lambda text: repr(text.encode()),
    "shell": shlex.quote,
    "regular expression": re.escape,
    "glob": glob.escape,
    "SQL": sqlite_string,
    "CSV": csv_row,
    "HTML": html.escape,
    "HTML with names": html_with_names,
    "XML attribute": saxutils.quoteattr,
    "XML in ASCII": lambda text: ElementTree.tostring(ElementTree.Element("a", b=text)).decode(),
    "URL": urllib.parse.quote,
    "form": urllib.parse.quote_plus,
    "quoted-printable": lambda text: quopri.encodestring(text.encode()).decode(),
    "YAML": yaml_in_style(None),
    "YAML in double quotes": yaml_in_style('"'),
}


def test_a_secret_is_masked_under_real_encoders():
    generator = random.Random(1)
    chains = [[name] for name in ENCODERS for _ in range(20)]
    chains += [[inner, outer] for inner in ENCODERS for outer in ENCODERS]
    chains += [generator.choices(list(ENCODERS), k=3) for _ in range(400)]

    secrets, texts = [], []
    for chain in chains:
        middle = "".join(generator.choices(ALPHABET, k=generator.randint(1, 16)))
        secrets.append(HEAD + middle + TAIL)
        # The words before it move the place where an encoder folds the line.
        text = "some " * generator.randint(0, 16) + secrets[-1] + " end"
        for name in chain:
            text = ENCODERS[name](text)
        texts.append(text)

    masked = run_module("bulk", text="\0".join(texts), secrets=secrets)["text"].split("\0")
    leaks = [
        (chain, secret, shown)
        for chain, secret, shown in zip(chains, secrets, masked, strict=True)
        if HEAD in shown or TAIL in shown or "********" not in shown
    ]
    assert leaks == []
