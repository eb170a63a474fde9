"""The fixtures that several test files share."""

import socket

import pytest
from support import VERSIONS
from support import sshd as sshd_support
from support.ansible import Ansible

# These ways to a host and this layout share most of their code with the usual ones.
LESSER_VARIANTS = [("way", "commands"), ("way", "transfer"), ("way", "mitogen"), ("ansible", "playbook")]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not belongs_in_a_quick_run(item):
            item.add_marker(pytest.mark.thorough)


def belongs_in_a_quick_run(item):
    """It has the newest release, the oldest where Ansible itself matters, and the others where releases differ."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    version = parameters.get("version")
    if version not in VERSIONS[:-1]:
        return True
    if any(parameters.get(name) == value for name, value in LESSER_VARIANTS):
        return False
    if item.get_closest_marker("every_release"):
        return True
    return version == VERSIONS[0] and not item.get_closest_marker("about_the_server")


@pytest.fixture(params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture
def ansible(version, tmp_path):
    return Ansible(version, tmp_path)


@pytest.fixture
def sshd():
    with sshd_support.sshd() as server:
        yield server


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]
