"""The HTTP client, from a static executable, against real servers on loopback."""

import base64
import gzip
import re
import socket
import ssl

import pytest
from support import require, require_name_service, require_private_mounts, sh
from support.web import NEW_KEY, TOKEN, fetch, make_certificates, serving


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def certificates(tmp_path):
    return make_certificates(tmp_path)


def basic(credentials):
    return "Basic " + base64.b64encode(credentials.encode()).decode()


def received(server, header):
    """The values of one header in each request."""
    return [arrival.headers.get_all(header, []) for arrival in server.seen]


def test_tls_with_a_private_authority(certificates, tmp_path):
    authority = str(tmp_path / "ca.pem")
    with serving(certificates) as server:
        assert "UnknownIssuer; for a private authority, set ca_path" in fetch(server.url)["msg"]
        assert "not valid for name" in fetch(server.url.replace("localhost", "127.0.0.1"), ca_path=authority)["msg"]
        assert "no certificate" in fetch(server.url, ca_path=str(tmp_path / "ca.key"))["msg"]
        assert server.seen == []
        assert fetch(server.url, ca_path=authority)["body"] == "GET / None"
        assert not fetch(server.url, validate_certs=False)["failed"]
        assert not fetch(server.url, env={"SSL_CERT_FILE": authority})["failed"]


def test_the_hosts_trust_store_is_used(certificates, tmp_path):
    require_private_mounts()
    require("update-ca-certificates")
    trusting = f'mount --bind {tmp_path}/ca.pem /etc/ssl/certs/ca-certificates.crt && exec "$@"'
    with serving(certificates) as server:
        assert fetch(server.url, prefix=["unshare", "--mount", "sh", "-c", trusting, "sh"])["body"] == "GET / None"


def test_a_client_certificate_stays_with_its_server(certificates, tmp_path):
    certificates.verify_mode = ssl.CERT_REQUIRED
    trust = {"ca_path": str(tmp_path / "ca.pem")}
    identity = {"client_cert": str(tmp_path / "client.pem"), "client_key": str(tmp_path / "client.key")}
    with serving(certificates) as first, serving(certificates) as second:
        assert fetch(first.url, **trust)["failed"]
        assert not fetch(first.url, **trust, **identity)["failed"]
        assert fetch(f"{first.url}/redirect/302?{second.url}", **trust, **identity)["failed"]
        assert second.seen == []


def test_a_name_that_only_the_hosts_name_service_knows(server, tmp_path):
    require_private_mounts()
    require_name_service("myhostname")
    (tmp_path / "nsswitch.conf").write_text("hosts: myhostname\n")
    (tmp_path / "resolv.conf").write_text("nameserver 127.0.0.9\noptions attempts:1 timeout:1\n")
    setup = f'for f in nsswitch.conf resolv.conf; do mount --bind {tmp_path}/$f /etc/$f; done; exec "$@"'
    url = server.url.replace("localhost", "app.localhost")
    with socket.socket(type=socket.SOCK_DGRAM) as silent_name_server:
        silent_name_server.bind(("127.0.0.9", 53))
        assert fetch(url, prefix=["unshare", "--mount", "sh", "-ec", setup, "sh"]).get("body") == "GET / None"


def test_credentials_do_not_follow_a_redirect_elsewhere(server):
    assert fetch(f"{server.url}/redirect/301?../moved", token=TOKEN)["body"] == "GET /moved Bearer ********"
    with serving() as other:
        for credentials in ({"token": TOKEN}, {"url_username": "me", "url_password": TOKEN, "force_basic_auth": True}):
            assert fetch(f"{server.url}/redirect/302?{other.url}/x", **credentials)["body"] == "GET /x None"
        assert (
            fetch(f"{server.url}/redirect/302?{other.url}/private", url_username="me", url_password=TOKEN)["status"]
            == 401
        )
        assert received(other, "X-Api-Key") == received(other, "Authorization") == [[], [], []]
        assert "redirects to" in fetch(f"{server.url}/redirect/307?{other.url}", verb="post")["msg"]
    assert "redirects to" in fetch(f"{server.url}/redirect/302?/x", verb="post")["msg"]
    assert fetch(f"{server.url}/redirect/307?/x", verb="post")["body"] == "POST /x None"
    assert fetch(f"{server.url}/redirect/303?/x", verb="post")["body"] == "GET /x None"
    assert "more than 10 redirects" in fetch(f"{server.url}/redirect/302?")["msg"]


def test_basic_authentication_answers_a_challenge(server):
    assert (
        fetch(f"{server.url}/private", url_username="me", url_password=TOKEN)["body"] == "GET /private Basic ********"
    )
    assert fetch(server.url.replace("//", f"//me:{TOKEN}@"))["body"] == "GET / Basic ********"
    expected = basic(f"me:{TOKEN}")
    assert received(server, "Authorization") == [[], [expected], [expected]]


# A date has whole seconds, so it may come up to one sooner than asked.
@pytest.mark.parametrize(("path", "seconds"), [("busy", 1), ("busy_until", 3)])
def test_a_read_waits_as_long_as_it_is_told(server, path, seconds):
    result = fetch(f"{server.url}/{path}?{seconds}", verb="query", _ansible_check_mode=True)
    assert result["body"] == f"POST /{path} None"
    first, second = (arrival.time for arrival in server.seen)
    assert second - first >= 1


@pytest.mark.parametrize(
    ("path", "verb", "requests", "message"),
    [
        ("busy?3600", "post", 1, "429 Too Many Requests"),
        ("down", "post", 1, "503 Service Unavailable"),
        ("busy?3600", "get", 1, "429 Too Many Requests"),
        ("down", "get", 3, "xBearer ******** [...]"),
        ("hang", "get", 1, "timed out after 2 seconds"),
        ("cut", "get", 3, "closed before the response was complete"),
        ("cut", "post", 1, "closed before the response was complete"),
    ],
)
def test_failures_are_bounded_and_explained(server, path, verb, requests, message):
    result = fetch(f"{server.url}/{path}", verb=verb, token=TOKEN, timeout=2 if path == "hang" else 30)
    assert message in result["msg"]
    assert len(server.seen) == requests


def test_a_write_that_was_not_carried_out_is_sent_again(server):
    assert fetch(f"{server.url}/busy?1", verb="post")["body"] == "POST /busy None"
    first, second = server.seen
    assert second.time - first.time >= 1
    assert second.body == b"write"


def test_a_refusal_after_credentials_stayed_behind_says_so(server):
    with serving() as other:
        url = f"{server.url}/redirect/302?{other.url}/private"
        assert f"went to {other.url}, and the credentials stayed behind" in fetch(url, token=TOKEN)["msg"]
        assert "stayed behind" not in fetch(url)["msg"] + fetch(f"{other.url}/private", token=TOKEN)["msg"]


def test_a_dry_run_sends_no_write(server):
    assert fetch(server.url, verb="post", _ansible_check_mode=True)["changed"]
    assert server.seen == []


def test_the_proxy_variables_are_honoured(server):
    with serving() as proxy:
        env = {"http_proxy": proxy.url}
        assert fetch(server.url, env)["body"] == "GET / None"
        assert len(proxy.seen) == 1
        proxy.seen.clear()
        for exempt, options in [
            ({**env, "no_proxy": "x, localhost"}, {}),
            (env, {"use_proxy": False}),
            ({"https_proxy": proxy.url}, {}),
        ]:
            assert fetch(server.url, exempt, **options)["body"] == "GET / None"
            assert proxy.seen == []


@pytest.mark.parametrize("secure_proxy", [False, True])
def test_tls_goes_through_a_proxy(certificates, tmp_path, secure_proxy):
    with serving(certificates) as server, serving(certificates if secure_proxy else None) as proxy:
        env = {"https_proxy": proxy.url.replace("//", f"//me:{TOKEN}@")}
        trust = {"ca_path": str(tmp_path / "ca.pem")}
        assert fetch(server.url, env, **trust)["body"] == "GET / None"
        assert proxy.seen[0].headers["Proxy-Authorization"] == basic(f"me:{TOKEN}")
        assert "timed out after 1 seconds" in fetch(f"{server.url}/hang", env, timeout=1, **trust)["msg"]
        assert "closed before the response" in fetch(f"{server.url}/cut", env, **trust)["msg"]


def test_a_bad_address_is_explained(closed_port):
    assert "must start with http" in fetch(f"ftp://127.0.0.1:{closed_port}/x")["msg"]
    assert "Connection refused" in fetch(f"http://me:{TOKEN}@127.0.0.1:{closed_port}/")["msg"]


def test_a_proxy_that_cannot_be_used_is_not_bypassed(server, closed_port):
    for password in (f"{TOKEN}^#x", f"{closed_port}#{TOKEN}"):
        env = {"http_proxy": f"http://localhost:{password}@127.0.0.1:{closed_port}"}
        assert "http_proxy is no valid" in fetch(server.url, env)["msg"]
        assert server.seen == []
    assert fetch(server.url, {**env, "no_proxy": f"localhost:{server.server_port}"})["body"] == "GET / None"


def test_empty_options_are_unset_and_a_location_may_be_sloppy(server):
    empty = dict.fromkeys(["ca_path", "client_cert", "client_key", "url_username"], "")
    assert fetch(f"{server.url}/redirect/302?/a%20b", force_basic_auth=True, **empty)["body"] == "GET /a%20b None"


def test_a_self_signed_certificate_can_be_trusted(certificates, tmp_path):
    request = ["openssl", "req", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=own", "-keyout", "own.key"]
    extensions = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:TRUE"]
    sh(*request, *extensions, "-out", "own.csr", cwd=tmp_path)
    sign = ["openssl", "x509", "-req", "-in", "own.csr", "-key", "own.key"]
    for name, flags in {"own": [], "expired": ["-days", "-1"]}.items():
        sh(*sign, "-copy_extensions", "copy", *flags, "-out", f"{name}.pem", cwd=tmp_path)

    def answer(shown, trusted, host="localhost"):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(tmp_path / shown, tmp_path / "own.key")
        with serving(context) as server:
            result = fetch(server.url.replace("localhost", host), ca_path=str(tmp_path / trusted))
        return result.get("body") or result["msg"]

    assert answer("own.pem", "own.pem") == "GET / None"
    assert answer("own.pem", "ca.pem").endswith("name that certificate itself in ca_path")
    assert "not valid for name" in answer("own.pem", "own.pem", "127.0.0.1")
    assert "expired" in answer("expired.pem", "expired.pem").lower()


def test_a_client_certificate_may_lack_extensions(certificates, tmp_path):
    sh("openssl", "req", "-new", "-key", "client.key", "-subj", "/CN=old", "-out", "old.csr", cwd=tmp_path)
    sh(
        "openssl",
        "x509",
        "-req",
        "-in",
        "old.csr",
        "-CA",
        "ca.pem",
        "-CAkey",
        "ca.key",
        "-out",
        "old.pem",
        cwd=tmp_path,
    )
    files = {"ca_path": "ca.pem", "client_cert": "old.pem", "client_key": "client.key"}
    certificates.verify_mode = ssl.CERT_REQUIRED
    with serving(certificates) as server:
        assert fetch(server.url, **{key: str(tmp_path / name) for key, name in files.items()})["body"] == "GET / None"


def test_a_client_key_of_another_certificate_is_explained(certificates, server, tmp_path):
    result = fetch(server.url, client_cert=str(tmp_path / "client.pem"), client_key=str(tmp_path / "server.key"))
    assert "client_cert: the key does not fit" in result["msg"]


def test_an_authority_must_be_within_its_dates(certificates, tmp_path):
    sh("openssl", "x509", "-in", "ca.pem", "-key", "ca.key", "-days", "-1", "-out", "expired.pem", cwd=tmp_path)
    renewed = tmp_path / "renewed.pem"
    renewed.write_text((tmp_path / "expired.pem").read_text() + (tmp_path / "ca.pem").read_text())
    with serving(certificates) as server:
        assert "certificate has expired" in fetch(server.url, ca_path=tmp_path / "expired.pem")["msg"]
        assert "certificate has expired" in fetch(server.url, {"SSL_CERT_FILE": str(tmp_path / "expired.pem")})["msg"]
        assert server.seen == []
        assert fetch(server.url, ca_path=renewed)["body"] == "GET / None"


def test_a_servers_own_certificate_can_be_trusted_without_its_issuer(certificates, tmp_path):
    own = tmp_path / "server.pem"
    with serving(certificates) as server:
        assert fetch(server.url, ca_path=own)["body"] == "GET / None"
        assert "not valid for name" in fetch(server.url.replace("localhost", "127.0.0.1"), ca_path=own)["msg"]
        assert fetch(server.url, ca_path=tmp_path / "client.pem")["msg"].endswith("UnknownIssuer")

    request = ["-new", "-key", "server.key", "-subj", "/CN=server", "-addext", "subjectAltName=DNS:localhost"]
    sh("openssl", "req", *request, "-out", "server.csr", cwd=tmp_path)
    issuing = ["-req", "-in", "server.csr", "-copy_extensions", "copy", "-CA", "ca.pem", "-CAkey", "ca.key"]
    sh("openssl", "x509", *issuing, "-days", "-1", "-out", "expired.pem", cwd=tmp_path)
    certificates.load_cert_chain(tmp_path / "expired.pem", tmp_path / "server.key")
    with serving(certificates) as server:
        assert "peer certificate: Expired" in fetch(server.url, ca_path=tmp_path / "expired.pem")["msg"]


@pytest.mark.parametrize("port", ["99999", "65536", "8o", "-1"])
def test_a_bad_port_is_rejected_before_any_connection(server, port):
    env = {"http_proxy": server.url}
    assert "invalid port" in fetch(f"http://127.0.0.1:{port}/", env, token=TOKEN)["msg"]
    assert server.seen == []

    server.script = [(302, "", {"Location": f"http://127.0.0.1:{port}/"})]
    assert "cannot follow the redirect" in fetch(server.url, env, token=TOKEN)["msg"]
    assert len(server.seen) == 1


def test_credentials_in_a_url_are_decoded(server):
    result = fetch(server.url.replace("//", f"//ann%40x.test:p%2F{TOKEN}@"), {"http_proxy": server.url})
    assert received(server, "Authorization") == [[basic(f"ann@x.test:p/{TOKEN}")]]
    assert server.seen[0].target == f"{server.url}/"
    assert basic(f"ann@x.test:p/{TOKEN}")[-20:] not in result["body"]


def test_only_tls_needs_a_proxy_that_tunnels(server):
    with serving(tunnels=False) as proxy:
        env = {"http_proxy": proxy.url, "https_proxy": proxy.url}
        assert fetch(f"{server.url}/x", env)["body"] == "GET /x None"
        assert [arrival.target for arrival in proxy.seen] == [f"{server.url}/x"]
        assert "through the proxy" in fetch(server.url.replace("http", "https"), env)["msg"]


def test_a_url_arrives_encoded_and_a_location_resolved(server):
    server.script = [(302, "", {"Location": "./../c/../d"}), (302, "", {"Location": "caf\xe9\\x"})]
    fetch(f'{server.url}/a/b/ "é\\?q=é "x')
    targets = [arrival.target for arrival in server.seen]
    assert targets == ["/a/b/%20%22%C3%A9%5C?q=%C3%A9%20%22x", "/a/d", "/a/caf%E9%5Cx"]


def test_text_cannot_add_a_header_or_climb_the_path(server):
    assert "control character" in fetch(server.url, token=f"{TOKEN}\r\nX-Extra: 1")["msg"]
    assert "control character" in fetch(f"{server.url}/a\r\nX-Extra: 1")["msg"]
    assert "'..' cannot be a name" in fetch(f"{server.url}/teams/%2E%2E", verb="post")["msg"]
    assert server.seen == []


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (["a=1", "b=2"], ["a=1", "b=2"]),
        ("café".encode().decode("latin-1"), ["café"]),
        ("caf\xe9", ["café"]),
        ("one\r\n two", ["one two"]),
    ],
)
def test_every_header_can_be_read(server, sent, expected):
    server.script = [(200, "", {"Set-Cookie": sent})]
    assert fetch(server.url, show_header="SET-cookie")["header"] == expected


def test_cookies_follow_a_redirect_within_the_origin(server):
    with serving() as other:
        server.script = [
            (302, "", {"Location": "/next", "Set-Cookie": ["a=new", "b=2; HttpOnly", "c=3; Path=/elsewhere"]}),
            (302, "", {"Location": other.url}),
        ]
        fetch(server.url, headers={"Cookie": "a=old; own=1"})
        assert sorted(server.seen[1].headers["Cookie"].split("; ")) == ["a=new", "b=2", "own=1"]
        assert received(other, "Cookie") == [[]]


def test_a_gzip_encoded_body_is_unpacked(server):
    def answer(status, body, **arguments):
        server.script = [(status, body, {"Content-Encoding": "gzip"})]
        return fetch(server.url, show_header="Content-Encoding", **arguments)

    packed = gzip.compress(b"one ") + gzip.compress(b"two")
    result = answer(200, packed)
    assert result["body"] == "one two"
    assert result["header"] == []
    assert answer(200, packed, verb="head")["header"] == ["gzip"]
    assert answer(200, b"")["body"] == ""
    assert answer(400, packed)["msg"].endswith("400 Bad Request: one two")
    for damaged in (packed[:-4], b"this is not packed"):
        assert "cannot unpack" in answer(200, damaged)["msg"]
    result = answer(200, b"as it came", decompress=False)
    assert result["body"] == "as it came"
    assert result["header"] == ["gzip"]


def test_there_is_one_authorization_header(server):
    options = {"token": TOKEN, "url_username": "task", "url_password": TOKEN}
    fetch(server.url, force_basic_auth=True, **options)
    fetch(f"{server.url}/private", **options)
    fetch(server.url.replace("//", f"//url:{TOKEN}@"), token=TOKEN)
    assert fetch(server.url, token=TOKEN, password=TOKEN)["body"] == "GET / Basic ********"

    expected = [f"Bearer {TOKEN}"] * 3 + [basic(f"me:{TOKEN}")]
    assert received(server, "Authorization") == [[value] for value in expected]


def test_a_password_is_not_sent_in_answer_to_another_scheme(server):
    server.script = [(401, "", {"WWW-Authenticate": 'Digest realm="basic", nonce="1"'})]
    assert fetch(server.url, url_username="me", url_password=TOKEN)["status"] == 401
    assert received(server, "Authorization") == [[]]


def test_pages_are_followed_and_credentials_stay_with_their_server(server):
    with serving() as other:
        server.script = [
            (200, "one", {"Link": '<?page=9>; rel="last", <?page=2>; rel="next"'}),
            (200, "two", {"Link": ["<?page=1>; rel=prev", f"<{other.url}/three>; rel=next"]}),
        ]
        other.script = [(200, "three", {"Link": f"<{server.url}/four>; rel=next"})]
        result = fetch("/users", base_url=f"{server.url}/api/v1/", verb="pages", token=TOKEN)
        assert result["body"].splitlines() == ["one", "two", "three", "GET /four None"]
        assert [arrival.target for arrival in server.seen] == ["/api/v1/users", "/api/v1/users?page=2", "/four"]
        assert received(server, "X-Api-Key") == [[TOKEN], [TOKEN], []]
        assert received(other, "X-Api-Key") == received(other, "Authorization") == [[]]


def test_a_listing_that_cannot_be_completed_is_an_error(server):
    server.script = [(200, "", {"Link": f"<{target}>; rel=next"}) for target in ("/b", "/a#again")]
    assert "the pages form a loop" in fetch(f"{server.url}/a", verb="pages")["msg"]
    assert len(server.seen) == 2

    server.script = [(200, "", {"Link": "</b>; rel=next"}), (500, "")]
    assert fetch(server.url, verb="pages")["status"] == 500


def test_each_request_has_a_debug_line(server):
    server.script = [(302, "", {"Location": "/cut?signature=unmarked"}), (503, "")]
    result = fetch(f"{server.url}/?key={TOKEN}", token=TOKEN, _ansible_verbosity=3)
    lines = [re.fullmatch(r"(.*) in [\d.]+.?s", line)[1] for line in result["invocation"]["debug"]]
    assert lines == [
        f"GET {server.url}/?key=********: 302 Found",
        f"GET {server.url}/cut: 503 Service Unavailable",
        f"GET {server.url}/cut: the connection closed before the response was complete",
        f"GET {server.url}/cut: the connection closed before the response was complete",
    ]


def test_a_certificate_that_is_no_authority_vouches_only_for_itself(tmp_path):
    require("openssl")

    def make(name, host, *signer):
        extensions = ["-addext", f"subjectAltName=DNS:{host}", "-addext", "basicConstraints=CA:FALSE"]
        files = ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        sh("openssl", "req", "-x509", *NEW_KEY, "-subj", f"/CN={name}", *extensions, *files, *signer, cwd=tmp_path)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(tmp_path / f"{name}.pem", tmp_path / f"{name}.key")
        return context

    trust = {"ca_path": str(tmp_path / "leaf.pem")}
    with serving(make("leaf", "localhost")) as server:
        assert fetch(server.url, **trust)["body"] == "GET / None"
    with serving(make("other", "localhost", "-CA", "leaf.pem", "-CAkey", "leaf.key")) as server:
        assert "UnknownIssuer" in fetch(server.url, **trust)["msg"]
        assert server.seen == []


def test_a_body_without_a_length_ends_with_the_connection(certificates, tmp_path):
    with serving(certificates) as server:
        assert fetch(f"{server.url}/unmeasured", ca_path=str(tmp_path / "ca.pem"))["body"] == "until the end"


def test_retries_end_though_each_is_sent_to_a_new_address(server):
    assert "closed before the response" in fetch(f"{server.url}/once/1", prefix=["timeout", "60"])["msg"]


def test_a_signature_in_a_redirect_is_not_shown(server):
    server.script = [(302, "", {"Location": "/upload?signature=not-for-logs"})]
    message = fetch(server.url, verb="post")["msg"]
    assert "/upload (302)" in message
    assert "not-for-logs" not in message


def test_header_names_go_out_in_title_case_and_may_come_back_with_a_space(server):
    server.script = [(200, "fine", {"X-Frame-Options ": "DENY"})]
    assert fetch(server.url, token=TOKEN)["body"] == "fine"
    assert {"Host", "Authorization", "User-Agent"} <= set(server.seen[0].headers.keys())


def test_an_address_that_drops_packets_leaves_time_for_the_next(tmp_path):
    require_private_mounts()
    (tmp_path / "hosts").write_text("127.0.0.1 twice.test\n127.0.0.2 twice.test\n")
    prefix = ["unshare", "--mount", "sh", "-ec", f'mount --bind {tmp_path}/hosts /etc/hosts; exec "$@"', "sh"]
    with serving(address="127.0.0.2") as server:
        deaf = ("127.0.0.1", server.server_port)
        # With its backlog full, Linux drops each further attempt.
        with socket.create_server(deaf, backlog=0), socket.create_connection(deaf):
            result = fetch(f"http://twice.test:{server.server_port}", prefix=prefix, verb="post", timeout=6)
    assert result.get("body") == "POST / None", result


def test_what_tls_cannot_do_is_named_with_a_way_round(certificates, server, tmp_path):
    secure_looking = server.url.replace("http", "https")
    message = fetch(secure_looking, env={"https_proxy": secure_looking})["msg"]
    assert "through the proxy: the answer is not TLS" in message
    assert "with http://" in message

    sh("openssl", "x509", "-in", "ca.pem", "-addtrust", "serverAuth", "-out", "trusted.pem", cwd=tmp_path)
    assert "use a plain bundle" in fetch(server.url, ca_path=tmp_path / "trusted.pem")["msg"]

    identity = {"client_cert": tmp_path / "client.pem", "client_key": tmp_path / "client.key"}
    for mode in (ssl.CERT_NONE, ssl.CERT_REQUIRED):
        certificates.verify_mode = mode
        with serving(certificates) as guarded:
            guarded.script = [(403, "")]
            message = fetch(guarded.url, ca_path=tmp_path / "ca.pem", **identity)["msg"]
        assert "403" in message
        assert ("did not ask for client_cert" in message) == (mode == ssl.CERT_NONE)


@pytest.mark.parametrize(("curve", "digest"), [("P-256", "-sha512"), ("P-521", "-sha256")])
def test_an_unsupported_signature_is_named_with_a_way_round(certificates, tmp_path, curve, digest):
    key = ["-newkey", "ec", "-pkeyopt", f"ec_paramgen_curve:{curve}", "-nodes", "-keyout", "odd.key"]
    sh("openssl", "req", "-x509", *key, "-subj", "/CN=odd", "-out", "odd.pem", cwd=tmp_path)
    leaf = ["-subj", "/CN=server", "-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    signing = ["-CA", "odd.pem", "-CAkey", "odd.key", digest]
    sh("openssl", "req", "-x509", "-key", "server.key", *leaf, *signing, "-out", "signed.pem", cwd=tmp_path)
    certificates.load_cert_chain(tmp_path / "signed.pem", tmp_path / "server.key")
    with serving(certificates) as server:
        assert "name the server's own certificate" in fetch(server.url, ca_path=tmp_path / "odd.pem")["msg"]
        assert fetch(server.url, ca_path=tmp_path / "signed.pem")["body"] == "GET / None"


def test_an_absolute_address_on_another_server_gets_no_client_certificate(certificates, tmp_path):
    certificates.verify_mode = ssl.CERT_REQUIRED
    files = {"ca_path": "ca.pem", "client_cert": "client.pem", "client_key": "client.key"}
    options = {key: tmp_path / name for key, name in files.items()}
    with serving(certificates) as api, serving(certificates) as other:
        assert not fetch(api.url, base_url=api.url, **options)["failed"]
        assert fetch(other.url, base_url=api.url, **options)["failed"]
        assert other.seen == []


def test_the_proxys_credentials_go_to_the_proxy_alone(certificates, server, tmp_path):
    options = {"headers": {"Proxy-Authorization": "Basic for-the-proxy"}, "ca_path": tmp_path / "ca.pem"}
    with serving(certificates) as secure, serving() as proxy:
        for env in ({}, {"http_proxy": proxy.url, "https_proxy": proxy.url}):
            assert not fetch(secure.url, env, **options)["failed"]
            assert not fetch(server.url, env, **options)["failed"]
        assert received(secure, "Proxy-Authorization") == [[], []]
        assert received(server, "Proxy-Authorization") == [[]]
        assert received(proxy, "Proxy-Authorization") == [["Basic for-the-proxy"]] * 2


def test_tls_is_not_left_for_a_redirect_or_a_next_page(certificates, server, tmp_path):
    with serving(certificates) as secure:
        secure.script = [(302, "", {"Location": server.url}), (200, "", {"Link": f"<{server.url}>; rel=next"})]
        for verb in ("get", "pages"):
            assert "from https to" in fetch(secure.url, verb=verb, ca_path=tmp_path / "ca.pem").get("msg", "")
    assert server.seen == []
