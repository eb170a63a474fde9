"""One release of ansible-core, working in a folder of its own."""

import json
import os
import textwrap
from pathlib import Path

from . import sh, venv
from .builds import built

CALLBACK = Path(__file__).parent / "callback"


class Run:
    """What ansible-playbook printed, and each task's result by the task's name."""

    def __init__(self, done, events):
        self.output = done.stdout + done.stderr
        self.returncode = done.returncode
        self.events = events

    def __getitem__(self, name):
        (result,) = self.by_host(name).values()
        return result

    def by_host(self, name):
        return {event["host"]: event["result"] for event in self.events if event["task"] == name}

    def assert_quiet(self):
        # 2.22 warns about a collection of its own at -vvv.
        assert [line for line in self.output.splitlines() if "WARNING" in line and "_protomatter" not in line] == []


class Ansible:
    def __init__(self, version, folder, layout="collection"):
        self.version, self.folder, self.venv = version, folder, venv(version)
        self.hosts = {
            "local": {"ansible_connection": "local", "ansible_python_interpreter": str(self.venv / "bin/python")}
        }
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
        self.env = {
            **inherited,
            "PATH": f"{self.venv / 'bin'}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "ANSIBLE_HOME": str(folder / "home"),
            "PYTHONWARNINGS": "ignore:DSA is deprecated",
            "ANSIBLE_NOCOLOR": "1",
            "ANSIBLE_CALLBACK_PLUGINS": str(CALLBACK),
            "ANSIBLE_CALLBACKS_ENABLED": "record",
            "RECORD_FILE": str(folder / "events.jsonl"),
        }
        self.hosts["local"].update(
            ansible_rust_cache=str(folder / "cache"),
            ansible_remote_tmp=str(folder / "remote"),
            ansible_async_dir=str(folder / "jobs"),
        )
        if layout == "collection":
            self.env["ANSIBLE_COLLECTIONS_PATH"] = str(built(layout))
        elif layout:
            for part in built(layout).iterdir():
                (folder / part.name).symlink_to(part)

    def is_before(self, version):
        return self.version != "next" and int(self.version.split(".")[1]) < int(version.split(".")[1])

    def use_mitogen(self):
        (package,) = self.venv.glob("lib/*/site-packages/ansible_mitogen")
        self.env.update(ANSIBLE_STRATEGY_PLUGINS=str(package / "plugins/strategy"), ANSIBLE_STRATEGY="mitogen_linear")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def command(self, program, *words, **options):
        return sh(self.venv / "bin" / program, *words, env=self.env, cwd=self.folder, **options)

    def play(self, tasks, *flags, hosts="all", header="", check=True, **variables):
        """Runs YAML tasks, which stay text so that they mean what they would in a playbook."""
        header, tasks = (textwrap.indent(textwrap.dedent(part), "  ") for part in (header, tasks))
        self.write("play.yml", f"- hosts: {hosts}\n  gather_facts: false\n{header}\n  tasks:\n{tasks}")
        self.write("hosts.json", json.dumps({"all": {"hosts": self.hosts, "vars": variables}}, default=str))
        record = self.write("events.jsonl", "")
        done = self.command("ansible-playbook", "-i", "hosts.json", "play.yml", *flags, check=check)
        return Run(done, [json.loads(line) for line in record.read_text().splitlines()])

    def doc(self, name, *flags):
        done = self.command("ansible-doc", "--json", "--playbook-dir", ".", *flags, name)
        assert done.stderr == ""
        return json.loads(done.stdout)[name]
