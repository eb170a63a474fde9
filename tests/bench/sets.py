"""A list of PostgreSQL roles in one task, beside a loop."""

import json
from functools import partial

from common import medians, seconds, task_seconds
from processes import megabytes, spawn
from support import venv
from support.ansible import Ansible
from support.services import postgres, services_collection

COUNT = 200


def roles(folder):
    # The release that has community.postgresql beside it.
    ansible = Ansible("2.19", folder, None)
    (packages,) = venv("collections").glob("lib/*/site-packages")
    ansible.env["ANSIBLE_COLLECTIONS_PATH"] = f"{services_collection()}:{packages}"
    ansible.hosts["local"].update(
        ansible_python_interpreter=str(venv("psycopg") / "bin/python"), ansible_pipelining=True
    )
    names = [f"role{number}" for number in range(COUNT)]

    with postgres() as server:
        server.sql("".join(f"CREATE ROLE {name} LOGIN;" for name in names))
        login = {"login_host": "127.0.0.1", "login_port": server.port, "login_password": server.PASSWORD}

        def in_one_task(limit):
            listed = [{"name": name, "login": True, "connection_limit": limit} for name in names]
            return {"larkspur.services.pg_roles": {"dsn": server.dsn, "roles": listed}}

        def in_our_loop(limit):
            options = {"dsn": server.dsn, "name": "{{ item }}", "login": True, "connection_limit": limit}
            return {"larkspur.services.pg_role": options, "loop": names}

        def in_pythons_loop(limit):
            options = {**login, "name": "{{ item }}", "role_attr_flags": "LOGIN", "conn_limit": limit}
            return {"community.postgresql.postgresql_user": options, "loop": names}

        ways = {
            "`pg_roles`": (in_one_task, 5),
            "A loop of `pg_role`": (in_our_loop, 3),
            "A loop of `postgresql_user`": (in_pythons_loop, 1),
        }
        taken, limit = {}, 0
        for name, (task, rounds) in ways.items():
            samples = []
            for _ in range(rounds):
                limit += 1
                tasks = [{"debug": {}}, task(limit), task(limit)]
                run = ansible.play("".join(f"- {json.dumps(task)}\n" for task in tasks))
                assert [event["result"]["changed"] for event in run.events[1:]] == [True, False]
                assert server.sql(f"SELECT count(*) FROM pg_roles WHERE rolconnlimit = {limit}") == str(COUNT)
                samples.append(task_seconds(run))
            taken[name] = [sorted(column)[rounds // 2] for column in zip(*samples, strict=True)]

    yield f"{COUNT} roles", "Unchanged", "Against `pg_roles`", "All changed", "Against `pg_roles`"
    best_changed, best_unchanged = taken["`pg_roles`"]
    for name, (changed, unchanged) in taken.items():
        yield (
            name,
            f"{unchanged:.2f} s",
            f"{unchanged / best_unchanged:.0f}×",
            f"{changed:.2f} s",
            f"{changed / best_changed:.0f}×",
        )


def many_roles(folder):
    (program,) = services_collection().glob("**/bin/larkspur.services-*")
    limits = iter(range(1, 1000))
    figures = {}
    for count in (1_000, 10_000):
        with postgres() as server:
            server.sql(
                f"DO $$ BEGIN FOR n IN 1..{count} LOOP EXECUTE format('CREATE ROLE role%s', n); END LOOP; END $$"
            )
            command = [program, "--module", "pg_roles", folder / "arguments"]

            def all_changed(measure, count=count, server=server, command=command):
                limit = next(limits)
                listed = [{"name": f"role{number + 1}", "connection_limit": limit} for number in range(count)]
                (folder / "arguments").write_text(
                    json.dumps({"dsn": server.dsn, "roles": listed, "_ansible_diff": True})
                )
                figure = measure(command)
                assert server.sql(f"SELECT count(*) FROM pg_roles WHERE rolconnlimit = {limit}") == str(count)
                return figure

            def duration(command):
                return seconds(partial(spawn, command))

            figures[count] = medians(
                {
                    ("All changed", "time"): partial(all_changed, duration),
                    ("All changed", "memory"): partial(all_changed, megabytes),
                    ("Unchanged", "time"): partial(duration, command),
                    ("Unchanged", "memory"): partial(megabytes, command),
                },
                3,
            )
    few, many = figures.values()
    yield "`pg_roles`", "Time for 1,000", "Peak memory", "Time for 10,000", "Peak memory"
    for case in ("Unchanged", "All changed"):
        time, memory = (case, "time"), (case, "memory")
        yield (
            case,
            f"{few[time] * 1e3:.0f} ms",
            f"{few[memory]:.0f} MB",
            f"{many[time] / few[time]:.1f}×",
            f"{many[memory] / few[memory]:.1f}×",
        )
