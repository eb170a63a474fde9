"""Downloads, uploads, and responses that do not fit in memory."""

import gzip
import hashlib
import random

import pytest
from support.web import MIB, TOKEN, fetch, make_certificates, memory_cap, serving


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def file(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads/file"


def sha256(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def download(url, file, **arguments):
    result = fetch(url, verb="download", path=file, **arguments)
    assert set(file.parent.iterdir()) <= {file}, "a temporary file stayed"
    return result


def test_a_download_is_skipped_when_the_checksum_matches(server, file):
    content = b"GET /a None"
    wanted = {"checksum": sha256(content), "mode": "0750"}
    assert download(f"{server.url}/a", file, **wanted, _ansible_check_mode=True)["changed"]
    assert not file.exists()
    assert server.seen == []

    assert download(f"{server.url}/a", file, **wanted)["changed"]
    assert file.read_bytes() == content
    assert file.stat().st_mode & 0o777 == 0o750
    assert not download(f"{server.url}/a", file, **wanted)["changed"]

    file.chmod(0o600)
    assert download(f"{server.url}/a", file, **wanted)["changed"]
    assert file.stat().st_mode & 0o777 == 0o750
    assert len(server.seen) == 1


def test_without_a_checksum_the_content_decides_in_a_dry_run_too(server, file):
    for name, is_change in [("a", True), ("a", False), ("b", True)]:
        before = file.exists() and file.read_text()
        assert download(f"{server.url}/{name}", file, _ansible_check_mode=True)["changed"] == is_change
        assert (file.exists() and file.read_text()) == before
        assert download(f"{server.url}/{name}", file)["changed"] == is_change
        assert file.read_text() == f"GET /{name} None"


@pytest.mark.parametrize(
    ("path", "arguments", "requests", "message"),
    [
        ("a", {"checksum": sha256(b"other")}, 1, "checksum did not match"),
        ("private", {}, 1, "401 Unauthorized"),
        ("cut", {}, 3, "closed before the response was complete"),
        ("stall", {"timeout": 1}, 1, "timed out after 1 seconds of silence"),
    ],
)
def test_a_failed_download_leaves_the_old_file(server, file, path, arguments, requests, message):
    file.write_text("old")
    result = download(f"{server.url}/{path}", file, token=TOKEN, **arguments)
    assert message in result["msg"]
    assert not result["changed"]
    assert file.read_text() == "old"
    assert len(server.seen) == requests


def test_a_broken_download_starts_afresh(server, file):
    server.script = [(200, "the first half", {"Content-Length": 100}), (200, "whole")]
    assert download(server.url, file)["changed"]
    assert file.read_text() == "whole"


def test_the_timeout_of_a_download_is_for_silence(server, file):
    url = f"{server.url}/trickle?25"
    assert "timed out after 2 seconds" in fetch(url, timeout=2)["msg"]
    assert download(url, file, timeout=2)["changed"]
    assert file.read_text() == "." * 25


def test_a_download_is_unpacked_unless_told_otherwise(server, file):
    packed = gzip.compress(b"content")
    for decompress, expected in [(True, b"content"), (False, packed)]:
        server.script = [(200, packed, {"Content-Encoding": "gzip"})]
        download(server.url, file, decompress=decompress)
        assert file.read_bytes() == expected


def test_files_stream_in_less_memory_than_their_size(server, file):
    cap = memory_cap(32)
    assert download(f"{server.url}/mebibytes?300", file, prefix=cap)["changed"]
    assert file.stat().st_size == 300 * MIB

    # Reading this takes the server over three seconds, in which it is never silent.
    with file.open("r+b") as content:
        content.truncate(64 * MIB)
    result = fetch(f"{server.url}/slow_reader", verb="upload", path=file, prefix=cap, timeout=2)
    assert result.get("body") == str(64 * MIB), result
    assert "1 seconds of silence" in fetch(f"{server.url}/deaf", verb="upload", path=file, timeout=1)["msg"]
    file.unlink()


@pytest.mark.parametrize("size", [0, 200_001])
def test_an_upload_is_sent_whole_again_after_a_challenge_and_a_redirect(server, file, size):
    content = random.Random(1).randbytes(size)
    file.write_bytes(content)
    server.script = [(401, "", {"WWW-Authenticate": "Basic"}), (307, "", {"Location": "/digest"})]
    result = fetch(server.url, verb="upload", path=file, url_username="me", url_password=TOKEN)
    assert f"sha256:{result['body']}" == sha256(content)
    assert [arrival.headers["Content-Length"] for arrival in server.seen] == [str(size)] * 3


def test_a_failed_upload_names_its_cause(server, file, tmp_path):
    assert f"cannot read {file}: No such file" in fetch(server.url, verb="upload", path=file)["msg"]
    assert "not a regular file" in fetch(server.url, verb="upload", path=file.parent)["msg"]
    assert server.seen == []

    file.write_bytes(bytes(MIB))
    with serving(make_certificates(tmp_path)) as untrusted:
        assert "UnknownIssuer" in fetch(untrusted.url, verb="upload", path=file)["msg"]


@pytest.mark.parametrize(
    ("path", "prefix", "message"),
    [
        ("endless/200", [], "the limit is 256 MiB"),
        ("endless/200", memory_cap(100), "memory ran out"),
        ("endless/200", ["sh", "-c", 'ulimit -v 300000 && exec "$@"', "sh"], "the response is too large"),
        ("endless/200?gzip", memory_cap(32), "memory ran out"),
        ("endless/500", memory_cap(32), "500 Internal Server Error"),
        ("mebibytes?300", memory_cap(32), "the limit is 256 MiB"),
    ],
)
def test_a_response_that_is_too_large_fails_once_and_clearly(server, path, prefix, message):
    result = fetch(f"{server.url}/{path}", prefix=prefix)
    assert message in result["msg"]
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [("unmeasured", b"until the end", "may be cut short"), ("redirect/302?{}", b"GET / None", "from https to")],
)
def test_only_a_checksum_makes_up_for_what_tls_does_not_vouch_for(server, file, tmp_path, path, content, message):
    with serving(make_certificates(tmp_path)) as secure:
        url, trust = f"{secure.url}/{path.format(server.url)}", {"ca_path": tmp_path / "ca.pem"}
        for is_dry in (True, False):
            assert message in download(url, file, _ansible_check_mode=is_dry, **trust).get("msg", "")
        assert not file.exists()
        assert download(url, file, checksum=sha256(content), **trust)["changed"]


def test_an_archive_that_is_marked_as_encoded_stays_an_archive(server, file):
    tar = bytes(257) + b"ustar" + bytes(762)
    archive, text = gzip.compress(tar), gzip.compress(b"text")
    for path, content_type, sent, expected in [
        ("app.tar.gz", "application/x-tar", archive, archive),
        ("notes.GZ?v=1", "text/plain", text, text),
        ("latest", "application/gzip", text, text),
        ("latest", "application/octet-stream", archive, archive),
        ("twice.tar.gz", "application/gzip", gzip.compress(archive), archive),
        ("app.tar", "application/x-tar", archive, tar),
        ("notes.txt", "text/plain", text, b"text"),
    ]:
        server.script = [(200, sent, {"Content-Encoding": "gzip", "Content-Type": content_type})]
        download(f"{server.url}/{path}", file)
        assert file.read_bytes() == expected, path
