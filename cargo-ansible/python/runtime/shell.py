"""Makes the lines that a shell on the managed host is given."""

from __future__ import annotations

import shlex

# A script travels on stdin, which keeps it out of logs and from the quoting of every shell on the way.
# The braces are for `sudo -i` and `-s`, where a further shell expands whatever reads $name, even in quotes.
READ_SCRIPT = 'read -r r_script && eval "${r_script}"'
DEFINE_NEWLINE = r"r_newline=$(printf '\n.'); r_newline=${r_newline%.}; "
ESCAPES = {ord(special): "\\" + special for special in '"\\`'} | {ord("$"): '\\$""'}


def one_line(script: str) -> str:
    """For `read`, which takes one line and leaves what follows.

    Not every script can be joined like this. A test has bash confirm it for ours.
    """
    parts = []
    for line in map(str.strip, script.splitlines()):
        if not line or line.startswith("#"):
            continue
        takes_semicolon = line.split()[-1] not in ("{", ";;", "in", "then", "else", "do")
        parts.append(line + ";" if takes_semicolon else line)
    return " ".join(parts)


def assignments(values: dict[str, str]) -> str:
    """Sets a script's variables in one line, whatever their values hold."""
    line = "".join(f"r_{name}={shlex.quote(value)}; " for name, value in values.items())
    if "\n" in line:
        return DEFINE_NEWLINE + line.replace("\n", "'\"$r_newline\"'")
    return line


def quoted(text: str) -> str:
    """One word of a command line. It is in double quotes, since each shell on the way multiplies single ones."""
    return '"' + text.translate(ESCAPES) + '"'
