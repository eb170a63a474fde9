"""The loop of an author who changes one line and builds again."""

import itertools
import os
import shutil
from functools import partial

from common import medians, seconds
from support import ROOT, TARGET, sh


def loop(folder):
    sh("cargo", "build", "--release", "--package", "cargo-ansible", cwd=ROOT)
    tool, crate = TARGET / "release/cargo-ansible", folder / "crate"
    sh(tool, "new", crate, "--collection", "acme.loop")
    shutil.copy(ROOT / "Cargo.lock", crate)
    manifest, module = crate / "Cargo.toml", crate / "src/greeting.rs"
    manifest.write_text(manifest.read_text().replace('"command", "files"', '"http"'))
    request = "ansible_module_core::http::Client::new(&Default::default())?.get(&self.name).send()?;"
    source = module.read_text().replace("let greeting =", f"{request}\nlet greeting =")
    module.write_text(source)

    # An author's own settings, which are Cargo's defaults.
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("CARGO_PROFILE", "CARGO_INCR", "CARGO_TARGET"))
    }
    commands = {
        "`cargo build`": ["cargo", "build"],
        "`cargo ansible build --debug`": [tool, "build", "--debug", "--out", folder / "debug"],
        "`cargo ansible build`": [tool, "build"],
    }
    edits = itertools.count()

    def run(command):
        return seconds(lambda: sh(*command, cwd=crate, env=env))

    def after_an_edit(command):
        module.write_text(source.replace('"Hello, {}!"', f'"Hello {next(edits)}, {{}}!"'))
        return run(command)

    def with_nothing_to_do(command):
        run(command)
        return run(command)

    for command in commands.values():
        run(command)
    edited = medians({name: partial(after_an_edit, command) for name, command in commands.items()}, 5)
    idle = medians({name: partial(with_nothing_to_do, command) for name, command in commands.items()}, 5)
    yield "Command", "After an edit", "Against `cargo build`", "With nothing to do"
    for name in commands:
        yield name, f"{edited[name]:.2f} s", f"{edited[name] / edited['`cargo build`']:.2f}×", f"{idle[name]:.2f} s"
