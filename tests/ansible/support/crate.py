"""A crate outside the checkout."""

import json
import re
import shutil

from . import ROOT
from .builds import QUICK, cargo_ansible

PROTOCOL = 2


class Crate:
    def __init__(self, folder, collection, *flags, program=None):
        self.folder, self.collection = folder / "crate", collection
        cargo_ansible("new", self.folder, "--collection", collection, *flags, program=program)
        # The dependencies that are compiled already, and no look at the registry.
        shutil.copy(ROOT / "Cargo.lock", self.folder)

    def tool(self, *words, **options):
        return cargo_ansible(*words, cwd=self.folder, **options)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def error(self, *words, **options):
        done = self.tool(*words, check=False, **options)
        assert done.returncode == 3, done.stderr
        return done.stderr


class BareCrate(Crate):
    """The collection acme.bare, with no plugin and no dependency, so that it compiles at once. Galaxy accepts it."""

    def __init__(self, folder):
        self.folder = folder / "crate"
        self.output = self.folder / "target/ansible/ansible_collections/acme/bare"
        # It has nothing to share, so it need not wait for Cargo's lock on the checkout's target folder.
        self.env = {**QUICK, "CARGO_TARGET_DIR": str(folder / "compiled")}
        self.speak(PROTOCOL)
        self.package = {"name": "bare-crate", "version": "1.0.0", "edition": "2024"}
        self.metadata = {"namespace": "acme", "name": "bare"}
        self.configure(license="MIT", repository="https://example.com/bare")

    def tool(self, *words, env=None, **options):
        return super().tool(*words, env={**self.env, **(env or {})}, **options)

    def speak(self, protocol):
        description = json.dumps({"protocol": protocol, "plugins": []})
        self.write("src/main.rs", f'fn main() {{ print!("{{}}", r#"{description}"#) }}')

    def configure(self, **settings):
        """Sets keys of the manifest, or with `None` removes them."""
        for key, value in settings.items():
            table = self.metadata if key in ("name", "tags", "dependencies") else self.package
            table[key.replace("_", "-")] = value
        text = "[workspace]\n"
        for title, table in [("package", self.package), ("package.metadata.ansible", self.metadata)]:
            text += f"[{title}]\n"
            for key, value in table.items():
                if value is not None:
                    text += f"{key} = {json.dumps(value, separators=(', ', ' = '))}\n"
        self.write("Cargo.toml", text)


def manual_blocks(page, heading):
    """The code blocks under a heading of the manual."""
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^##+ |\Z)", (ROOT / "docs" / page).read_text(), re.M | re.S)[1]
    return re.findall(r"```\w+\n(.*?)```", section, re.S)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
