"""The fixtures that several test files share."""

import socket

import pytest
from support import VERSIONS
from support import sshd as sshd_support
from support.ansible import Ansible

# These ways to a host and this layout share most of their code with the usual ones.
LESSER_VARIANTS = [("way", "commands"), ("way", "transfer"), ("ansible", "playbook")]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A quick run tries the lesser variants on the newest release alone."""
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        is_lesser = any(parameters.get(name) == value for name, value in LESSER_VARIANTS)
        if is_lesser and parameters.get("version", VERSIONS[-1]) != VERSIONS[-1]:
            item.add_marker(pytest.mark.thorough)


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
