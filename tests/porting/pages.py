"""How a port's page in `ansible-doc --json` differs from the original's, and what `port` must then have said.

A port's page may say more: a sentence after a description, or an attribute that the original lacks. An
attribute's `description` is not compared, since each collection words the same meaning in its own way.
"""

import json
import re
from dataclasses import dataclass

PARTS = ["options and suboptions", "their texts", "their version_added", "attributes", "seealso", "deprecation"]
OPTIONS, TEXTS, VERSIONS, ATTRIBUTES, SEE_ALSO, DEPRECATION = PARTS
DECLARED_KEYS = ["type", "elements", "required", "default", "choices", "aliases"]
OTHER_KEYS = ["description", "suboptions", "version_added", "version_added_collection"]


@dataclass
class Difference:
    part: str
    place: str
    what: str
    original: object
    port: object
    # A pattern for the start of the finding that reports this difference, and no other.
    finding: str

    def is_reported_in(self, findings):
        return any(re.match(self.finding, finding) for finding in findings)

    def __str__(self):
        return f"{self.place}: {self.what} was {self.original!r}, and is {self.port!r}"


def differences(original, port):
    yield from option_differences(original.get("options") or {}, port.get("options") or {}, "")
    yield from attribute_differences(original.get("attributes") or {}, port["attributes"])
    yield from see_also_differences(original.get("seealso") or [], port.get("seealso") or [])
    yield from deprecation_differences(original.get("deprecated") or {}, port.get("deprecated") or {})


def as_list(value):
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def words(text):
    """A text without what no reader sees: line breaks, `U()` around an address, and `[]` in an option's path."""
    text = " ".join(" ".join(map(str, as_list(text))).split())
    text = re.sub(r"\bU\((http[^)]*)\)", r"\1", text)
    return re.sub(r"\bO\([^)=]*", lambda path: re.sub(r"\[[^]]*\]", "", path[0]), text)


def option_differences(originals, ports, prefix):
    for name in [*originals, *(name for name in ports if name not in originals)]:
        place = f"{prefix}{name}"
        about = re.escape(f"{place}: ")
        if name not in ports:
            finding = about + r"`.*` is documented, but is no option"
            yield Difference(OPTIONS, place, "the option", "there", "missing", finding)
        elif name not in originals:
            finding = about + "the original does not document"
            yield Difference(OPTIONS, place, "the option", "missing", "there", finding)
        else:
            yield from declaration_differences(originals[name], ports[name], place)
            yield from text_differences(originals[name], ports[name], place)
            yield from suboption_differences(originals[name], ports[name], place)


def suboption_differences(original, port, place):
    originals, ports = original.get("suboptions") or {}, port.get("suboptions") or {}
    if originals and not ports:
        finding = re.escape(f"{place}: an option of this type has no suboptions")
        yield Difference(OPTIONS, place, "suboptions", list(originals), [], finding)
    else:
        yield from option_differences(originals, ports, f"{place}.")


def declaration_differences(original, port, place):
    for key in DECLARED_KEYS:
        was, now = meaning(original, key, port), meaning(port, key, port)
        if was == now:
            continue
        aspect = "flag `required`" if key == "required" else key
        finding = re.escape(f"{place}: the documentation gives the {aspect} as ")
        if key == "default" and now is None and "The value is secret" in words(port["description"]):
            finding += "|" + re.escape(f"{place}: it is secret, so the port's page does not show its default")
        yield Difference(OPTIONS, place, key, was, now, finding)

    for key in original.keys() - {*DECLARED_KEYS, *OTHER_KEYS}:
        finding = re.escape(f"{place}: the documentation's `{key}` is left out")
        yield Difference(OPTIONS, place, key, original[key], port.get(key), finding)
    if original.get("version_added") != port.get("version_added"):
        was, now = original.get("version_added"), port.get("version_added")
        yield Difference(VERSIONS, place, "version_added", was, now, "each `version_added` is left out")


def meaning(option, key, port):
    """What a key of an option says, whichever way it is written."""
    value = option.get(key)
    if key == "type":
        return value or "str"
    if key == "elements":
        return value or "raw"
    if key == "required":
        return bool(value)
    if key == "default":
        return converted(value, port["type"], port.get("elements"))
    return sorted(map(str, value or []))


def converted(value, kind, elements=None):
    """A documented default as Ansible would convert it for an option of this type."""
    if value is None:
        return None
    if kind == "list":
        items = value.split(",") if isinstance(value, str) else as_list(value)
        return [converted(item, elements) for item in items]
    if kind == "bool":
        return {"yes": True, "true": True, "no": False, "false": False}.get(str(value).lower(), value)
    if kind in ("int", "float") and re.fullmatch(r"-?\d+(\.\d+)?", str(value)):
        return float(value)
    if kind in ("str", "path"):
        return str(value)
    return json.dumps(value, sort_keys=True)


def texts_of(option):
    choices = option.get("choices")
    described = choices.values() if isinstance(choices, dict) else []
    return [words(text) for text in [*as_list(option.get("description")), *described]]


def text_differences(original, port, place):
    whole = " ".join(texts_of(port))
    for text in texts_of(original):
        if text not in whole:
            replaced = rf"`FileOptions` has its own text for .*`{re.escape(place)}`"
            yield Difference(TEXTS, place, "a text", text, whole, f"{replaced}|{reference_finding(place, text, whole)}")


def reference_finding(place, original, port):
    """The finding that explains two texts which differ only in what their `O(..)` markup names."""
    markup = r"\b[OC]\([^)]*\)"
    if re.sub(markup, "", original) not in re.sub(markup, "", port):
        return "(?!)"
    return re.escape(f"{place}: the documentation refers to `")


def attribute_differences(originals, ports):
    for name, original in originals.items():
        place = f"attribute {name}"
        about = re.escape(f"{place}: ")
        port = ports.get(name, {})
        for key in ("support", "platforms", "membership", "details"):
            was, now = words(original.get(key)), words(port.get(key))
            if was == now:
                continue
            # The finding must quote what the original has.
            quoted = ", ".join(as_list(original.get(key))) if key != "details" else was[:20].partition("(")[0][:-1]
            finding = f"{about}.*{re.escape(quoted)}"
            yield Difference(ATTRIBUTES, place, key, was, now, finding)


def see_also_differences(originals, ports):
    def plain(entry):
        return {key: words(value) for key, value in entry.items()}

    # `ansible-doc` gives an entry without a description one of its own.
    for original in map(plain, originals):
        if not any(original.items() <= plain(port).items() for port in ports):
            target = original.get("module") or original.get("plugin") or original.get("ref") or original["link"]
            finding = f"seealso: .*{re.escape(target)}"
            yield Difference(SEE_ALSO, "seealso", "an entry", original, "missing", finding)
    if len(ports) > len(originals):
        yield Difference(SEE_ALSO, "seealso", "the length", len(originals), len(ports), "(?!)")


def deprecation_differences(original, port):
    def text(deprecated, key):
        # Ansible takes `alternatives` too.
        return words(deprecated.get(key) or deprecated.get(f"{key}s"))

    for key in ("removed_in", "removed_at_date", "why", "alternative"):
        if text(original, key) != text(port, key):
            yield Difference(DEPRECATION, "deprecated", key, text(original, key), text(port, key), "deprecated: ")
