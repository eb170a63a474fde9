"""A static executable, started by hand."""

import contextlib
import json
import os
import resource
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support import eventually, require, require_private_mounts, sh
from support.builds import built, run_module


def echo():
    return built("plain") / "library/echo"


def failure(*words, **options):
    done = sh(echo(), *words, check=False, **options)
    result = json.loads(done.stdout)
    assert (done.returncode, result["failed"], result["changed"]) == (1, True, False)
    return result["msg"]


def limit(megabytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)


def misbehave(way, script=None, **options):
    arguments = json.dumps({"way": way, "token": "hunter2", "script": script})
    done = sh(built("plain") / "library/misbehave", "-", input=arguments, check=False, **options)
    assert done.returncode == 1
    return json.loads(done.stdout)


def test_with_no_arguments_it_introduces_itself():
    done = sh(echo(), check=False)
    assert done.returncode == 2
    assert "module echo" in done.stdout
    assert "Return the arguments" in done.stdout
    assert "--module" in done.stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "they are empty"),
        (b' \n{"token": "hunter2', "truncated"),
        (b'{"text": tru', "truncated"),
        (b'["hunter2"]', "expected a JSON object, found a value of type list"),
        (b'{"token": hunter2}', "line 1, column 11"),
        (b'{"ANSIBLE_MODULE_ARGS": 5}', "ANSIBLE_MODULE_ARGS: expected a JSON object"),
        (b'{"value": ' + b"[" * 1_000_000, "nesting deeper than 128"),
        ("{}".encode("utf-16"), "UTF-16"),
        (b'{"_ansible_check_mode": "perhaps"}', "_ansible_check_mode must be true or false"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained_and_not_quoted(tmp_path, content, cause):
    (tmp_path / "args").write_bytes(content)
    message = failure(tmp_path / "args")
    assert cause in message
    assert "hunter2" not in message


@pytest.mark.parametrize(
    ("flag", "request_text", "cause"),
    [
        ("--serve", '{"kind": "filter", "name": "absent"}\n', "has no such plugin"),
        ("--serve", '{"kind": filter}\n', "line 1, column"),
        ("--check-examples", "", "they are empty"),
        ("--check-examples", "[]", "expected a JSON object"),
    ],
)
def test_a_bad_request_from_the_controller_or_the_tool_is_explained(flag, request_text, cause):
    assert cause in failure(flag, input=request_text)


def test_a_missing_or_huge_file_is_refused_in_bounded_memory(tmp_path):
    assert "No such file" in failure(tmp_path / "args")
    with open(tmp_path / "args", "wb") as file:
        file.truncate((256 << 20) + 1)
    assert "larger than 256 MiB" in failure(tmp_path / "args", preexec_fn=limit(32))
    assert "larger than 256 MiB" in failure("/dev/zero", preexec_fn=limit(600))


@pytest.mark.parametrize(
    ("script", "megabytes", "message"),
    [
        ("yes", 1024, "sh wrote more output than the limit of 268435456 bytes"),
        ("yes", 100, "sh wrote more output than fits in memory"),
        ("yes >&2", 100, "sh wrote more output than fits in memory"),
        ("yes | head -c 100000000; exit 3", 290, "sh failed with exit code 3"),
        ("yes | head -c 100000000 >&2; exit 3", 290, "sh failed with exit code 3"),
    ],
)
def test_a_flood_of_output_gives_one_short_failure(script, megabytes, message):
    result = misbehave("script", script, preexec_fn=limit(megabytes))
    assert result["msg"].startswith(message)
    assert 10_000 < len(result["stdout"] + result["stderr"]) < 70_000


def test_running_out_of_memory_before_the_module_starts_gives_a_result():
    zeros = json.dumps({"value": [0] * 3_000_000})
    done = sh(echo(), "-", input=zeros, check=False, preexec_fn=limit(64))
    assert "running out of memory" in json.loads(done.stdout)["msg"]


def test_a_long_list_takes_under_100_bytes_an_item():
    require("/usr/bin/time")
    count = 2_000_000
    arguments = json.dumps({"numbers": [0] * count})
    done = sh("/usr/bin/time", "-f", "%M", built("plain") / "library/bulk", "-", input=arguments)
    result = json.loads(done.stdout)
    assert result["seen"] == str(count)
    assert result["invocation"]["module_args"]["numbers"][-1] == "[1900000 more]"
    assert int(done.stderr) * 1024 / count < 100


def allow_core_files():
    _, most = resource.getrlimit(resource.RLIMIT_CORE)
    resource.setrlimit(resource.RLIMIT_CORE, (most, most))


@pytest.mark.parametrize(
    ("way", "script"), [("overflow", None), ("thread_overflow", None), ("fault", None), ("script", "kill -BUS $PPID")]
)
def test_a_fault_gives_one_result_and_no_core_file(tmp_path, way, script):
    result = misbehave(way, script, cwd=tmp_path, preexec_fn=allow_core_files)
    assert result["failed"]
    assert "stack overflow or an invalid memory access" in result["msg"]
    assert list(tmp_path.iterdir()) == []


def test_a_signal_that_is_not_handled_leaves_no_core_file_either(tmp_path):
    arguments = json.dumps({"way": "script", "token": "hunter2", "script": "kill -SYS $PPID"})
    program = built("plain") / "library/misbehave"
    done = sh(program, "-", input=arguments, check=False, cwd=tmp_path, preexec_fn=allow_core_files)
    assert done.returncode == -signal.SIGSYS
    assert list(tmp_path.iterdir()) == []


def has_ended(pid):
    try:
        return "(zombie)" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def test_a_command_with_a_timeout_ends_when_its_module_is_killed(tmp_path):
    """`async` kills the same way. It is not used here, since on a busy machine it sometimes misses the module."""
    script = "sleep 300 & echo $! > started; sleep 1; mv started pid; wait"
    (tmp_path / "args").write_text(json.dumps({"way": "script", "token": "hunter2", "script": script}))
    with subprocess.Popen([built("plain") / "library/misbehave", "args"], cwd=tmp_path, process_group=0) as module:
        assert eventually((tmp_path / "pid").exists)
        os.killpg(module.pid, signal.SIGKILL)
    assert eventually(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_typed_files_may_have_a_byte_order_mark_and_the_wrapper():
    typed = (
        '\ufeff{"ANSIBLE_MODULE_ARGS":\r\n {"text": "é", "_ansible_novel": 1, "value": ' + "[" * 126 + "]" * 126 + "}}"
    )
    assert json.loads(sh(echo(), input=typed).stdout)["text"] == "é"


def test_the_module_is_chosen_by_flag_task_name_or_file_name():
    assert "user" in json.loads(sh(echo(), "--module", "visit", "-", input="{}").stdout)
    assert "user" in run_module("echo", _ansible_module_name="tests.probe.visit")
    assert "seen" in run_module("echo", _ansible_module_name="an_alias")
    assert "it holds: echo, misbehave" in failure("--module", "nope", "-", input="{}")


@pytest.mark.parametrize(
    ("version", "registers"),
    [(None, False), ("2.19.15", False), ("2.21.0", False), ("new", False), ("2.22.0rc1", True), ("3.0.0", True)],
)
def test_secrets_go_only_to_a_controller_that_masks(version, registers):
    result = run_module("echo", token="hunter2", text="hunter2", _ansible_version=version)
    assert result.get("_ansible_new_secrets") == (["hunter2"] if registers else None)
    assert result["text"] == ("hunter2" if registers else "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER")
    marker = "$REDACTED$" if registers else "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
    assert [result["invocation"]["module_args"][name] for name in ("token", "text")] == [marker, marker]


def test_invocation_tells_whether_a_secret_was_given():
    assert run_module("echo")["invocation"]["module_args"]["token"] is None
    assert run_module("echo", token="")["invocation"]["module_args"]["token"] == "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"


def test_settings_are_obeyed():
    assert "invocation" not in run_module("echo", _ansible_inject_invocation=False)
    assert not run_module("echo", novel=1, _ansible_ignore_unknown_opts=True)["failed"]
    panic = {"way": "panic", "token": "hunter2"}
    assert "exception" not in run_module("misbehave", **panic, _ansible_tracebacks_for=[], _ansible_verbosity=3)
    assert "panicked at" in run_module("misbehave", **panic, _ansible_tracebacks_for=["error"])["exception"]


def system_log(ansible):
    """The lines that play.yml logs."""
    require_private_mounts()
    private_log = 'mkdir dev && mount --rbind /dev dev && mount -t tmpfs tmpfs /dev && ln -s "$PWD"/dev/* /dev && '
    private_log += 'ln -sf "$PWD/log" /dev/log && ansible-playbook play.yml'
    lines = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as log:
        log.bind(str(ansible.folder / "log"))
        sh("unshare", "--mount", "sh", "-c", private_log, env=ansible.env, cwd=ansible.folder)
        with contextlib.suppress(BlockingIOError):
            while True:
                lines.append(log.recv(4096).decode())
    return lines


@pytest.mark.parametrize("version", ["2.22"])
def test_vaulted_text_in_a_plain_option_stays_out_of_the_system_log(ansible):
    ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(ansible.write("password", "vault-word"))
    ansible.env["ANSIBLE_RUST_CACHE"] = str(ansible.folder / "cache")
    ansible.write("vars.yml", ansible.command("ansible-vault", "encrypt_string", "--name", "key", "hüsh-7c1").stdout)
    task = "{tests.probe.echo: {text: 'use {{ key }} now'}}"
    ansible.write("play.yml", f"- {{hosts: localhost, gather_facts: false, vars_files: [vars.yml], tasks: [{task}]}}")
    (line,) = system_log(ansible)
    assert "text=use ******** now" in line


@pytest.mark.parametrize("version", ["2.22"])
def test_a_common_word_as_a_urls_password_garbles_no_later_task(ansible):
    urls = "postgresql://postgres:postgres@db/x https://ann:k3y-7c1-xy@db"
    ansible.env["URLS"] = urls
    run = ansible.play(
        """
        - tests.probe.echo: {text: "{{ lookup('env', 'URLS') }}"}
        - debug: {msg: "restart postgresql, and {{ 'k3y-' + '7c1-xy' }}"}
        """,
        "-v",
    )
    assert "restart postgresql, and $REDACTED$" in run.output
    assert ":postgres@" not in run.output


def test_the_system_log_gets_the_line_that_python_writes(ansible, tmp_path):
    ansible.write(
        "library/twin.py",
        "#!/usr/bin/python\nfrom ansible.module_utils.basic import AnsibleModule\n"
        "AnsibleModule(dict(value=dict(type='raw'), text={}, token=dict(no_log=True), old=dict(type='int'))).exit_json()",
    )
    (tmp_path / "library/echo").symlink_to(echo())
    ansible.write(
        "play.yml",
        """
        - hosts: localhost
          gather_facts: false
          vars: {ansible_syslog_facility: LOG_LOCAL3}
          tasks:
            - twin: &args {text: 100%s, token: hunter2, value: [1, true, {k: null}]}
            - echo: *args
            - {echo: *args, no_log: true}
            # Before 2.22, a bare executable cannot return this URL.
            - {echo: {text: "https://me:url-pass@example.com hunter2", token: hunter2}, ignore_errors: true}
        """,
    )
    python, rust, with_url = system_log(ansible)
    assert python.startswith("<158>")
    assert rust.startswith("<158>")
    assert rust.partition("ansible-echo: ")[2] == python.partition(" ansible-twin: ")[2] != ""
    assert "text=https://me:********@example.com ******** " in with_url
