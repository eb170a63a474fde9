"""Whole processes, without Ansible."""

import json
import os
import random
import re
import resource
import shutil
import sysconfig
from functools import partial
from pathlib import Path

from common import HERE, medians, minimal, seconds, with_peers
from support import ROOT, sh, venv
from support.ansible import Ansible
from support.builds import built


def spawn(command):
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status = os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=silence), 0)
    assert status == 0


def megabytes(command):
    return int(sh("/usr/bin/time", "-f", "%M", *command).stderr) * 1024 / 1e6


def packed_twin(folder):
    """The Python module as Ansible sends it to a host: a script with its libraries zipped inside."""
    ansible = with_peers(Ansible("2.22", folder, None))
    ansible.env.update(ANSIBLE_KEEP_REMOTE_FILES="1")
    ansible.play("- python_greet: {name: you}")
    (script,) = folder.glob("remote/**/AnsiballZ_python_greet.py")
    return script


def process(folder):
    (folder / "args").write_text(json.dumps({"ANSIBLE_MODULE_ARGS": {"name": "you"}}))
    rust, python = minimal("plain") / "library/greet", venv("2.22") / "bin/python"
    commands = {
        "Rust": [rust, folder / "args"],
        "Python, as Ansible runs it": [python, packed_twin(folder)],
        "Python, with Ansible installed and compiled": [
            python,
            HERE / "peers/library/python_greet.py",
            folder / "args",
        ],
    }
    assert {json.loads(sh(*command).stdout)["greeting"] for command in commands.values()} == {"Hello, you"}
    time = medians({name: partial(seconds, partial(spawn, command)) for name, command in commands.items()}, 31)
    yield "Module", "Time", "Against Rust", "Peak memory", "Size"
    for name, command in commands.items():
        size = f"{rust.stat().st_size / 1e6:.3f} MB" if name == "Rust" else ""
        yield (
            name,
            f"{time[name] * 1e3:.2f} ms",
            f"{time[name] / time['Rust']:.0f}×",
            f"{megabytes(command):.1f} MB",
            size,
        )


def scaling(folder):
    generator = random.Random(1)
    secrets = [f"secret-{generator.randbytes(8).hex()}" for _ in range(1000)]

    def text(size):
        return "".join(
            f"some text with 100%25 of a \\n and {generator.choice(secrets)} in it".ljust(99) + "\n"
            for _ in range(size // 100)
        )

    inputs = {
        ("10,000 list items", "100,000"): [
            {"items": [{"name": f"n{n}", "port": "80"} for n in range(size)]} for size in (10**4, 10**5)
        ],
        ("1 MB masked with 1,000 secrets", "10 MB"): [
            {"text": text(size), "secrets": secrets} for size in (10**6, 10**7)
        ],
    }
    yield "Input", "Time", "Peak memory", "Ten times the input", "Time", "Peak memory"
    for (small, large), pair in inputs.items():
        commands = [[built("plain") / "library/bulk", folder / str(index)] for index in (0, 1)]
        for command, arguments in zip(commands, pair, strict=True):
            command[1].write_text(json.dumps(arguments))
        assert "secret-" not in sh(*commands[0]).stdout
        time = medians({index: partial(seconds, partial(spawn, command)) for index, command in enumerate(commands)}, 7)
        memory = [megabytes(command) for command in commands]
        yield (
            small,
            f"{time[0] * 1e3:.0f} ms",
            f"{memory[0]:.0f} MB",
            large,
            f"{time[1] / time[0]:.1f}×",
            f"{memory[1] / memory[0]:.1f}×",
        )


def real_texts():
    """Source code and logs that this machine has, as lists of files."""
    scripts = []
    for path in sorted([*Path("/usr/bin").iterdir(), *Path("/var/lib/dpkg/info").glob("*")]):
        if path.is_file() and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                if file.readline(20).rstrip().endswith((b"/sh", b"/bash")):
                    scripts.append(path)
    return {
        "Shell scripts": scripts,
        "Python source": sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")),
        "Rust source": sorted(ROOT.glob("*/src/**/*.rs")),
        "Logs": [path for path in sorted(Path("/var/log").rglob("*.log")) if os.access(path, os.R_OK)],
    }


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    spawn(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime) - (before.ru_utime + before.ru_stime)


def masking(folder):
    size = 4 * 10**6
    generator = random.Random(1)
    # It starts with common letters, and has characters that formats escape.
    password = 'te\'st\\ "pw"&50%$-1'
    secret_lists = [[], [password], [password, *(generator.randbytes(12).hex() for _ in range(999))]]
    module = built("plain") / "library/bulk"

    yield "4 MB of", "No secret", "One secret", "1,000 secrets"
    for name, paths in real_texts().items():
        found = "".join(path.read_text(errors="replace") for path in paths)
        # A URL's password would be a secret in the run that is to have none.
        found = re.sub(r"://\S*@", "://", found)
        assert found, f"found no {name.lower()} on this machine"
        text = (found * (size // len(found) + 1))[:size] + password.replace("'", "''")

        commands = {}
        for secrets in secret_lists:
            arguments = folder / str(len(secrets))
            # Without `invocation`, the text is masked once for the result and once for the system log.
            arguments.write_text(json.dumps({"text": text, "secrets": secrets, "_ansible_inject_invocation": False}))
            commands[len(secrets)] = [module, arguments]
        shown = {count: json.loads(sh(*command).stdout)["text"] for count, command in commands.items()}
        assert shown[1] == shown[1000] == shown[0].removesuffix(password.replace("'", "''")) + "********"

        time = medians({count: partial(cpu_seconds, command) for count, command in commands.items()}, 7)
        yield name, f"{time[0] * 1e3:.0f} ms", f"{time[1] / time[0]:.1f}×", f"{time[1000] / time[0]:.0f}×"


def compile_time(folder):
    # Cargo builds a dependency incrementally, which is slower, only if it comes from a path as ours does.
    env = {**os.environ, "CARGO_INCREMENTAL": "0"}

    def clean_build(crate):
        sh("cargo", "fetch", cwd=HERE / crate)
        shutil.rmtree(folder / "target", ignore_errors=True)
        return seconds(
            lambda: sh("cargo", "build", "--offline", "--target-dir", folder / "target", cwd=HERE / crate, env=env)
        )

    time = medians(
        {
            "A minimal module": partial(clean_build, "minimal"),
            "A minimal clap program": partial(clean_build, "clap-peer"),
        },
        5,
    )
    yield "Clean debug build", "Time", "Against clap"
    for name, taken in time.items():
        yield name, f"{taken:.1f} s", f"{taken / time['A minimal clap program']:.2f}×"
