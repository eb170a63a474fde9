"""`cargo ansible port`. PORT_ALL=1 ports every conformance spec instead of a sample."""

import json
import os
import re
import sys

from support import TARGET, sh, venv
from support.ansible import Ansible
from support.builds import QUICK
from support.crate import Crate, contents
from support.verdicts import read_conformance, same_message, with_lists_split

HIDDEN = "********"
HIDDEN_VALUE = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
CONSTRAINTS = ["mutually_exclusive", "required_together", "required_one_of", "required_if", "required_by"]
COMMON_FILE_OPTIONS = {
    "mode": {"type": "raw"},
    **{name: {} for name in ("owner", "group", "seuser", "serole", "selevel", "setype")},
    "attributes": {"aliases": ["attr"]},
    "unsafe_writes": {"type": "bool", "default": False, "fallback": {"env": ["ANSIBLE_UNSAFE_WRITES"]}},
}


def flat(level, key="argument_spec", place=""):
    """A spec as {place: facts}, without the ways that Python has of saying nothing."""
    options = dict(level.get(key) or {})
    for name, option in COMMON_FILE_OPTIONS.items() if level.get("add_file_common_args") else ():
        options.setdefault(name, option)
    rules = {kind: level.get(kind) or None for kind in CONSTRAINTS}
    rules["required_if"] = [[*rule, False][:4] for rule in rules["required_if"] or []]
    rules["required_by"] = {
        name: [needs] if isinstance(needs, str) else needs for name, needs in (rules["required_by"] or {}).items()
    }
    facts = {(place.rstrip("."), "rules"): rules, (place, "check mode"): bool(level.get("supports_check_mode"))}
    for name, option in options.items():
        own = {
            key: value for key, value in option.items() if key not in [*CONSTRAINTS, "options"] and value is not None
        }
        own = {key: value for key, value in own.items() if value or key in ("default", "no_log")}
        own = {"type": "str", **({"elements": "raw"} if own.get("type") == "list" else {}), **own}
        facts[place + name, "option"] = json.dumps(own, sort_keys=True)
        if option.get("options"):
            facts.update(flat(option, "options", f"{place}{name}."))
    return facts


def check_source(crate):
    # As the tool sets it, so that the crate compiles once.
    env = {**os.environ, **QUICK, "CARGO_ANSIBLE_COLLECTION": crate.collection}
    sh("cargo", "fmt", "--check", cwd=crate.folder)
    assert "warning" not in sh("cargo", "build", cwd=crate.folder, env=env).stderr


def without_aliases(options, value):
    if options and isinstance(value, list):
        return [without_aliases(options, item) for item in value]
    if options and isinstance(value, dict):
        return {name: without_aliases(option.get("options"), value[name]) for name, option in options.items()}
    return value


def hide_secret_options(options, value, secrets):
    """The arguments with a marker for each `no_log` option that has a value, which goes into `secrets`."""
    if options and isinstance(value, list):
        return [hide_secret_options(options, item, secrets) for item in value]
    if not (options and isinstance(value, dict)):
        return value
    shown = {}
    for name, option in options.items():
        if option.get("no_log"):
            secrets.update(scalar_texts(value[name]))
            shown[name] = None if value[name] is None else HIDDEN_VALUE
        else:
            shown[name] = hide_secret_options(option.get("options"), value[name], secrets)
    return shown


def scalar_texts(value):
    if isinstance(value, dict):
        return scalar_texts(list(value.values()))
    if isinstance(value, list):
        return [text for item in value for text in scalar_texts(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]


def agrees(ours, expected, secrets):
    """Whether the shown arguments are the expected ones, with a mask only where one of the secrets is."""
    if isinstance(ours, dict) and isinstance(expected, dict):
        return len(ours) == len(expected) and all(
            any(agrees(list(entry), list(other), secrets) for other in expected.items()) for entry in ours.items()
        )
    if isinstance(ours, list) and isinstance(expected, list):
        return len(ours) == len(expected) and all(
            agrees(item, other, secrets) for item, other in zip(ours, expected, strict=True)
        )
    if json.dumps(ours) == json.dumps(expected):
        return True
    if type(expected) in (int, float):
        # A number cannot be masked in part.
        return ours == HIDDEN_VALUE and any(secret in str(expected) for secret in secrets)
    if not (isinstance(ours, str) and isinstance(expected, str) and secrets):
        return False
    any_secret = f"(?:{'|'.join(map(re.escape, secrets))})"
    visible_parts = ours.replace(HIDDEN_VALUE, HIDDEN).split(HIDDEN)
    pattern = any_secret.join(map(re.escape, visible_parts))
    return len(visible_parts) > 1 and re.fullmatch(pattern, expected) is not None


def test_the_comparison_accepts_a_mask_only_over_a_secret():
    assert agrees({"a": f"is {HIDDEN}", HIDDEN: [HIDDEN_VALUE]}, {"a": "is 42", "42": [42]}, {"42"})
    assert not agrees(HIDDEN_VALUE, "public", {"42"})
    assert not agrees(f"is {HIDDEN}", "was 42", {"42"})
    assert not agrees({HIDDEN: 1}, {"42": 2}, {"42"})


def test_real_specs_come_back_and_give_the_same_verdicts(tmp_path):
    entries = read_conformance("specs.jsonl")[:: 1 if os.environ.get("PORT_ALL") else 6]
    (tmp_path / "specs.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    crate = Crate(tmp_path, "acme.specs")
    report = crate.tool("port", "--specs", tmp_path / "specs.jsonl").stderr
    check_source(crate)

    ported = {}
    for entry in entries:
        name = entry["module"].rpartition(".")[2]
        ported[entry["module"]] = json.loads(crate.tool("doc", name, "--format", "spec").stdout)
        theirs, ours = flat(entry["spec"]), flat(ported[entry["module"]])
        assert ours.keys() == theirs.keys()
        for place, aspect in (key for key in theirs if ours[key] != theirs[key]):
            finding = f"{re.escape(place)}: " if place else "(a|the) `required_"
            assert re.search(f"warning: {name}: {finding}", report), (
                name,
                place,
                ours[place, aspect],
                theirs[place, aspect],
            )

    cases = [case for case in read_conformance("cases.jsonl") if case["module"] in ported]
    cases = [with_lists_split(case, ported[case["module"]]["argument_spec"]) for case in cases]
    assert len(cases) > 500
    differing = []
    for case in cases:
        arguments, expected = (
            json.dumps({**case["params"], "_ansible_module_name": case["module"], "_ansible_no_log": True}),
            case["expected"],
        )
        result = json.loads(sh(TARGET / "debug/acme-specs", "-", input=arguments, env=case["env"], check=False).stdout)
        if not same_message(result["msg"], expected if expected["failed"] else {"msg": "not ported yet"}):
            # A key that starts with _ansible_ is a setting to an executable, and no option.
            is_excused = (
                "notes" in expected
                and "python_crash" in expected["notes"]
                or any(key.startswith("_ansible_") for key in case["params"])
            )
            differing += [] if is_excused else [(case["id"], result["msg"], expected.get("msg"))]
        elif not expected["failed"]:
            options = ported[case["module"]]["argument_spec"]
            shown = without_aliases(options, result["invocation"]["module_args"])
            secrets = set(expected.get("no_log_values", []))
            wanted = hide_secret_options(options, expected["params"], secrets)
            if not agrees(shown, wanted, secrets):
                differing.append((case["id"], shown, wanted))
    assert differing == []


def test_installed_modules_keep_their_documentation(tmp_path):
    names = ["apt", "user", "git", "iptables"]
    crate = Crate(tmp_path, "acme.named")
    path = {"PATH": f"{venv('2.22') / 'bin'}:{os.environ['PATH']}"}
    report = crate.tool("port", *(f"ansible.builtin.{name}" for name in names), env=path).stderr
    assert "keeps the original's licence" in report
    assert "can never fail, since" in report
    check_source(crate)
    crate.tool("build")
    assert "not ported yet" in crate.tool("run", "apt", "name=x", check=False).stdout

    def words(description):
        text = " ".join([description] if isinstance(description, str) else description)
        return " ".join(re.sub(r"\bU\((http[^)]*)\)", r"\1", text).split())

    def compare(ours, theirs, name):
        assert ours.keys() >= theirs.keys()
        for option, original in theirs.items():
            for key in ("type", "default", "choices", "aliases", "elements"):
                sides = [side.get(key, "str" if key == "type" else None) for side in (ours[option], original)]
                sides = [sorted(map(str, side or [])) if key in ("choices", "aliases") else side for side in sides]
                if key == "default" and original.get("type") == "bool":
                    sides = [{"yes": True, "no": False}.get(side, side) for side in sides]
                if sides[0] != sides[1]:
                    differences[name, option, key] = sides
            assert words(ours[option]["description"]).startswith(words(original["description"])), (name, option)
            compare(ours[option].get("suboptions", {}), original.get("suboptions", {}), name)

    ansible, differences = Ansible("2.22", crate.folder, None), {}
    for name in names:
        ours, theirs = ansible.doc(f"acme.named.{name}"), ansible.doc(f"ansible.builtin.{name}")
        compare(ours["doc"]["options"], theirs["doc"]["options"], name)
        assert words(ours["doc"]["description"]) == words(theirs["doc"]["description"])
        assert f"acme.named.{name}:" in ours["examples"]
        assert ours["return"].keys() == (theirs["return"] or {}).keys()
    # The original's own documentation and code disagree on a few defaults.
    assert {(name, key) for name, _, key in differences} <= {("user", "default")}, differences
    assert all(f"user: {option}: the documentation gives the default" in report for _, option, _ in differences)


AWKWARD = '''
DOCUMENTATION = r"""
short_description: Be */ awkward
description: ["- A `tick`, a *star*, a \\\\\\\\ and O(missing).", "# no heading"]
options: {type: {description: "Like O(self)."}}
"""
EXAMPLES = """
- old.name.awk_ward: {type: '"#'}
- old.name.awk_ward: {nope: 1}
"""
RETURN = "{changed: {type: bool}, rc: {type: raw}, items: {type: list, returned: on a whim, contains: {failed: {type: bool}}}}"
from ansible.module_utils.basic import AnsibleModule, env_fallback
def guess(): return 1
print("noise")
try:
    AnsibleModule(
        {
            "type": {"choices": ["", "a-b", "a_b", "A", "1.10", "11.0", "self", '"#'], "required": True, "default": "A"},
            "self": {"type": lambda value: value, "fallback": (guess,), "aliases": ["type"], "typo": 1},
            "Result": {"type": "dict", "options": {"é": {"type": "int", "choices": (1, -2)}}, "default": {}},
            "api_token": {"fallback": (env_fallback, ["A", "B"]), "removed_at_date": "2099-01-31", "removed_from_collection": "a.b"},
            "sizes": {"type": "list", "elements": "bytes", "default": "1K,2K", "aliases": ["s"], "context": {"a": [None]},
                      "deprecated_aliases": [{"name": "s", "version": "2.0.0"}]},
            "flag": {"type": "bool", "choices": [True], "required_one_of": [["x"]]},
        },
        mutually_exclusive=[["s", "flag", "gone"]], required_if=[["type", "zz", ["flag"]]], no_log=True,
    )
finally:
    open("did-work", "w")
'''


def test_what_cannot_be_carried_over_is_marked_and_reported(tmp_path):
    crate = Crate(tmp_path, "acme.awkward")
    (tmp_path / "awk_ward.py").write_text(AWKWARD)
    report = crate.tool("port", tmp_path / "awk_ward.py", "--python", venv("2.16") / "bin/python").stderr
    findings = [
        "both required and defaulted",
        "<lambda>",
        "guess",
        "alias `type` is taken",
        "ignores `typo=1`",
        "a `Secret` now",
    ]
    findings += [
        "of another type",
        "`validate` hook",
        "does not apply",
        "named `gone`",
        "the alias `s`",
        "cannot be 'zz'",
        "`no_log=True`",
    ]
    findings += ["refers to `missing`", "example is commented out", "reserves `changed`"]
    assert [finding for finding in findings if finding not in report] == []
    assert (crate.folder / "src/awk_ward.rs").read_text().count("// PORT: ") == report.count("warning: ")
    assert not (crate.folder / "did-work").exists()
    check_source(crate)
    crate.tool("build")
    doc = Ansible("2.22", crate.folder, None).doc("acme.awkward.awk_ward")["doc"]
    assert doc["description"] == ["- A `tick`, a *star*, a \\\\ and C(missing).", "# no heading"]
    assert doc["options"]["type"]["choices"] == ["", "a-b", "a_b", "A", "1.10", "11.0", "self", '"#']
    assert doc["options"]["Result"]["suboptions"]["é"]["choices"] == [1, -2]


RETIRING = """
DOCUMENTATION = '''
module: link_facts
short_description: Look at a link
description: [Reads O(radio.band).]
deprecated: {removed_in: 3.0.0, why: Too *slow*., alternative: Use M(acme.net.link_info).}
todo: [Hurry.]
attributes:
  check_mode: {description: Dry., support: partial, details: [Not with O(radio)., "Nor `twice`."]}
  diff_mode: {description: Diffs., support: none, details: Too long.}
  platform: {description: Systems., support: N/A, platforms: debian}
seealso:
  - module: acme.net.link_info
  - {plugin: acme.net.links, plugin_type: lookup, description: Lists them.}
  - {name: "ip(8), [the] manual", link: "https://example.com/ip(8)", description: The tool.}
  - {ref: net_guide, description: The guide.}
  - {name: Nowhere, link: nowhere, description: No address.}
options:
  radio:
    description: Free-form.
    type: dict
    suboptions:
      band: {description: Which., type: str, choices: [a, bg], default: a}
      wep-password: {description: A key., type: str}
      peers: {description: Others., type: list, elements: dict, suboptions: {band: {description: Its., type: int, choices: [2, 5]}}}
  label: {description: Text., type: str, suboptions: {x: {description: Impossible.}}}
  speed: {description: Fast., type: str, required: true, choices: {low: Slowly.}, aliases: [pace]}
  update_password: {description: When., choices: [always, on_create]}
  template: {description: For the action plugin.}
extends_documentation_fragment: [ansible.builtin.files]
'''
RETURN = '''
ansible_facts: {description: Facts., returned: always, type: complex, contains: {link_up: {description: Up., type: bool}}}
backup: {description: A copy., returned: when changed, type: str}
dest: {description: A file., type: str}
owner: {description: Its owner., type: str}
<name>: {description: One for each link., type: dict}
msg: {description: Lines., type: list}
'''
from ansible.module_utils.basic import AnsibleModule
from ansible.module_utils.connection import Connection
AnsibleModule(
    {"radio": {"type": "dict"}, "label": {}, "speed": {"type": "int"}, "hidden": {}, "mode": {"type": "raw"},
     "update_password": {"choices": ["always", "on_create"]}},
    add_file_common_args=True, supports_check_mode=True,
)
"""
RUNTIME = """
action_groups: {net: [link_facts]}
plugin_routing:
  modules:
    link: {redirect: acme.net.link_facts}
    wire: {redirect: acme.net.link_facts, deprecation: {removal_version: 2.0.0}}
"""


def test_a_modules_life_results_and_surroundings_are_carried_over_or_reported(tmp_path):
    crate, source = Crate(tmp_path, "acme.net"), Ansible("2.22", tmp_path / "ansible_collections/acme/net", None)
    module = source.write("plugins/modules/link_facts.py", RETIRING)
    source.write("plugins/action/link_facts.py", "")
    source.write("meta/runtime.yml", RUNTIME)
    report = crate.tool("port", module, "--python", source.venv / "bin/python").stderr
    findings = [
        "the action plugin `acme.net.link_facts`",
        "uses a persistent connection",
        'check that `version = "3.0.0"` suits',
        "`todo` is left out",
        "those of `diff_mode` are left out: Too long.",
        "the platforms debian",
        "seealso: an entry of `seealso` is no valid reference",
        "label: an option of this type has no suboptions",
        'speed: the documentation gives the type as "str", and the ported code as "int"',
        "speed: the documentation gives the flag `required` as true",
        'speed: the documentation gives the choices as ["low"]',
        'speed: the documentation gives the aliases as ["pace"]',
        "`template` is documented, but is no option",
        "does not document `hidden`",
        "`FileOptions` has its own text for `mode`",
        "`<name>` stands for keys of any name",
        "reads `msg` itself",
        "`PathInfo::of` gives them",
    ]
    assert [finding for finding in findings if finding not in report] == []
    assert report.count("warning: ") == len(findings), report
    check_source(crate)
    ported = (crate.folder / "src/link_facts.rs").read_text()
    assert all(text in ported for text in ("file_options: FileOptions", 'group = "net"'))

    fields = (
        'ansible_facts: AnsibleFacts { link_up: true }, backup: None, name: Dict::new().with("eth0", 1), msg: "".into()'
    )
    fields += ', dest: "/".into(), path_info: PathInfo::of("/")?'
    crate.edit("src/link_facts.rs", 'Err(Error::msg("not ported yet"))', f"Ok(Output {{ {fields} }})")
    crate.tool("build")
    ansible = Ansible("2.22", crate.folder, None)
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = str(crate.folder / "target/ansible")
    run = ansible.play("""
        - {name: former, acme.net.link: {radio: {undocumented: 1}}}
        - {name: deprecated, acme.net.wire: {}}
    """)
    assert run["former"]["ansible_facts"]["link_up"]
    assert run["former"]["eth0"] == 1
    assert "backup" not in run["former"]
    assert run["former"]["state"] == "directory"
    assert "acme.net.wire has been deprecated" in run.output

    page = json.loads(ansible.command("ansible-doc", "--json", "acme.net.link_facts").stdout)
    doc = page["acme.net.link_facts"]["doc"]
    assert doc["description"] == ["Reads O(radio.band)."]
    assert (doc["deprecated"]["why"], doc["deprecated"]["alternative"]) == ("Too *slow*.", "Use M(acme.net.link_info).")
    assert doc["attributes"]["check_mode"]["details"] == ["Not with O(radio). Nor `twice`."]
    assert [doc["attributes"][mode]["support"] for mode in ("check_mode", "diff_mode")] == ["partial", "none"]
    assert doc["seealso"] == [
        {"module": "acme.net.link_info"},
        {"plugin": "acme.net.links", "plugin_type": "lookup", "description": "Lists them."},
        {"name": "ip(8), [the] manual", "link": "https://example.com/ip(8)", "description": "The tool."},
        {"ref": "net_guide", "description": "The guide."},
    ]
    assert doc["options"]["speed"]["description"] == ["Fast.", "C(low): Slowly."]
    keys = doc["options"]["radio"]["suboptions"]
    assert keys.keys() == {"band", "wep-password", "peers"}
    assert keys["band"]["default"] == "a"
    assert keys["peers"]["suboptions"]["band"]["choices"] == [2, 5]


URL_OPTIONS = {
    **{name: {"type": "bool", "default": True} for name in ("validate_certs", "use_proxy")},
    **{name: {"type": "path"} for name in ("client_cert", "ca_path")},
    "client_key": {"type": "path", "no_log": False},
    "url_username": {},
    "url_password": {"no_log": True},
    "force_basic_auth": {"type": "bool", "default": False},
    "http_agent": {"default": "ansible-httpget"},
    "timeout": {"type": "int", "default": 30},
}


def test_the_common_options_become_the_librarys_types(tmp_path):
    own_way = {"url_username": {"required": True, "aliases": ["user"]}, "timeout": {"type": "int"}, "ca_path": {}}
    specs = {
        "as_is": {"argument_spec": URL_OPTIONS},
        "fewer": {"argument_spec": {name: URL_OPTIONS[name] for name in URL_OPTIONS if name != "timeout"}},
        "own_way": {"argument_spec": {**URL_OPTIONS, **own_way}},
        "own_mode": {"argument_spec": {"mode": {"type": "raw", "default": "0600"}}, "add_file_common_args": True},
    }
    lines = [json.dumps({"module": name, "spec": spec}) for name, spec in specs.items()]
    (tmp_path / "specs.jsonl").write_text("\n".join(lines))
    crate = Crate(tmp_path, "acme.common")
    report = crate.tool("port", "--specs", tmp_path / "specs.jsonl").stderr
    assert "own_way: ca_path: `ca_path` is of another type" in report
    assert "own_mode: the module declares `mode` in its own way" in report
    assert report.count("warning: ") == 2, report
    check_source(crate)

    assert "Result<UrlOptions>" in (crate.folder / "src/fewer.rs").read_text()
    for name in specs:
        assert flat(json.loads(crate.tool("doc", name, "--format", "spec").stdout)) == flat(specs[name])
    shown = 'Error::msg(format!("{:?} {}", _url_options.get_url_username(), _url_options.get_timeout()))'
    crate.edit("src/own_way.rs", 'Error::msg("not ported yet")', shown)
    assert 'Some("ann") 7' in crate.tool("run", "own_way", "user=ann", "timeout=7", check=False).stdout


def test_a_failed_port_leaves_the_crate_as_it_was(tmp_path):
    crate = Crate(tmp_path, "acme.failing")
    before = contents(crate.folder)
    python = ["--python", venv("2.19") / "bin/python"]
    files = {
        "notes.py": ("print(1)", "it is no Ansible module"),
        "idle.py": ("import ansible", "never calls AnsibleModule"),
        "broken.py": ("import ansible, missing_library", "No module named 'missing_library'"),
        "hangs.py": ("import ansible, time; time.sleep(600)", "did not finish within 8 seconds"),
        "greeting.py": ("from ansible.module_utils.basic import *; AnsibleModule({})", "greeting.rs already exists"),
    }
    for name, (source, message) in files.items():
        (tmp_path / name).write_text(source)
        timeout = ["--timeout", "8"] if name == "hangs.py" else []
        assert message in crate.error("port", "ansible.builtin.ping", tmp_path / name, *python, *timeout)
    assert "knows no Python module" in crate.error("port", "no.such.module", *python)
    assert "no such file" in crate.error("port", "absent.py", *python)
    assert "cannot run /missing/python" in crate.error("port", "a.b.c", "--python", "/missing/python")
    assert "has no Ansible" in crate.error("port", "a.b.c", "--python", sys.executable)
    (tmp_path / "specs.jsonl").write_text('{"module": "a", "spec": {"argument_spec": {}}}\n{"module": \n')
    assert "line 2 of" in crate.error("port", "--specs", tmp_path / "specs.jsonl")
    assert contents(crate.folder) == before


def test_a_playbooks_own_module_is_ported_with_its_utilities(tmp_path):
    crate, playbook = Crate(tmp_path, "acme.own"), Ansible("2.22", tmp_path, None)
    playbook.write("module_utils/common_spec.py", "SPEC = {'zone': {'required': True}}")
    module = playbook.write(
        "library/my-thing.PY",
        "DOCUMENTATION = 'short_description: Do it'\n"
        "EXAMPLES = '- my-thing: {zone: a}'\n"
        "RETURN = '{state: {description: Outcome., type: str, choices: [up, down]}}'\n"
        "from ansible.module_utils.basic import AnsibleModule\n"
        "from ansible.module_utils.common_spec import SPEC\n"
        "AnsibleModule(SPEC)\n",
    )
    crate.tool("port", module, "--python", playbook.venv / "bin/python")
    source = (crate.folder / "src/my_thing.rs").read_text()
    assert "zone: String" in source
    assert "\n- acme.own.my_thing: {zone: a}" in source
    assert "One of " in source
