"""The fixtures that several test files share."""

import socket

import pytest
from support import VERSIONS
from support import sshd as sshd_support
from support.ansible import Ansible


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
