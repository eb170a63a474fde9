"""Generated URLs, redirects and proxy settings: what arrives from our client, and from Python's `open_url`."""

import contextlib
import json
import random
import subprocess
import urllib.parse
from dataclasses import dataclass, replace

from support import ROOT, venv
from support.web import fetch, make_certificates, serving

CASES = 300
SEGMENTS = ["a", "B.txt", "~u", "a%2Fb", "%41", "x;y=1", "a+b", "a:b@c", "(1),!$&*", "...", "a b", "café", "日本"]
QUERIES = ["", "", "?a=1&b", "?q=a%26b+c", "?to=http://x/../y?z", "?ids[]=1", "?q=é b"]
CREDENTIALS = [("me", "plain"), ("ann@x.test", "p/w"), ("é", "a:b c%41#?")]


@dataclass
class Case:
    url: str
    verb: str
    options: dict
    env: dict
    script: list


@dataclass(frozen=True)
class Seen:
    port: int
    method: str
    target: tuple
    host: str | None
    body: bytes
    authorization: str | None
    proxy_authorization: str | None
    cookies: frozenset


def userinfo(generator):
    return ":".join(urllib.parse.quote(part, safe="") for part in generator.choice(CREDENTIALS)) + "@"


def path(generator, extra=()):
    segments = generator.choices([*SEGMENTS, *extra], k=generator.randint(0, 3))
    return "/".join(segments) + generator.choice(["", "/"] if segments else [""])


def location(generator, origins, is_write):
    climbing = path(generator, [".", ".."] * 5)
    references = [f"./{climbing}", f"../{climbing}", f"/{climbing}", "?only=query"]
    if not is_write:
        absolute = f"{generator.choice(origins)}/{path(generator)}"
        references += [absolute, absolute]
    reference = generator.choice(references)
    if "?" not in reference:
        reference += generator.choice(QUERIES)
    # A server sends UTF-8, and http.server writes each character as one byte.
    return reference.encode().decode("latin-1")


def environment(generator, proxy, origins):
    address = f"127.0.0.1:{proxy.server_port}"
    address = generator.choice([address, f"http://{address}", f"http://{userinfo(generator)}{address}/"])
    exempt = generator.choice(origins).partition("//")[2]
    variables = {
        "http_proxy": address,
        "https_proxy": address,
        "no_proxy": generator.choice(["*", "localhost", "x, .LOCALHOST", "host", "0.0.1", "localhost:1", exempt]),
    }
    env = {}
    for name, value in variables.items():
        spellings = [{}, {name: value}, {name: value}, {name.upper(): value}, {name: "", name.upper(): value}]
        env.update(generator.choice(spellings))
    return env


def generate(generator, origins, proxy):
    origin = generator.choice(origins)
    options = {"use_proxy": generator.random() < 0.9}
    script = []
    match generator.choice(["none", "in the URL", "forced", "when asked"]):
        case "in the URL":
            origin = origin.replace("//", f"//{userinfo(generator)}")
            options.update(force_basic_auth=True)
        case "forced":
            user, password = generator.choice(CREDENTIALS)
            options.update(url_username=user, url_password=password, force_basic_auth=True)
        case "when asked":
            user, password = generator.choice(CREDENTIALS)
            options.update(url_username=user, url_password=password)
            script.append((401, "", {"WWW-Authenticate": 'Basic realm="test"'}))

    verb = generator.choice(["get", "get", "head", "post"])
    # After a challenge Python waits to be asked again at each address, which the listed differences say.
    redirects = 0 if script else generator.randint(0, 3)
    # Unlike Python, we do not follow a redirect from https to http.
    all_origins, secure_only = origins, [other for other in origins if other.startswith("https:")]
    if origin.startswith("https:"):
        origins = secure_only
    for number in range(redirects):
        status = generator.choice([303, 307, 308] if verb == "post" else [301, 302, 303, 307, 308])
        headers = {"Location": location(generator, origins, verb == "post")}
        if headers["Location"].startswith("https:"):
            origins = secure_only
        if generator.random() < 0.4:
            headers["Set-Cookie"] = [f"c{number}=1; Path=/", generator.choice(["d=2; Path=/a", "e=3; Max-Age=0"])]
        script.append((status, "", headers))

    url = f"{origin}/{path(generator)}{generator.choice(QUERIES)}{generator.choice(['', '#part'])}"
    return Case(url, verb, options, environment(generator, proxy, all_origins), script)


def summary(arrival):
    headers, is_tunnel = arrival.headers, arrival.method == "CONNECT"
    return Seen(
        port=arrival.port,
        method=arrival.method,
        # Without the fragment, which Python sends to a proxy by mistake.
        target=(arrival.target,) if is_tunnel else urllib.parse.urlsplit(arrival.target)[:4],
        host=None if is_tunnel else headers["Host"],
        body=arrival.body,
        authorization=headers["Authorization"],
        proxy_authorization=headers["Proxy-Authorization"],
        cookies=frozenset(headers.get("Cookie", "").split("; ")),
    )


def without_leaks(requests, proxy):
    """Applies the listed differences to what Python sent: credentials and cookies stay with their server."""
    first_host = next(request.host for request in requests if request.host)
    has_left = False
    for request in requests:
        has_left = has_left or request.host not in (None, first_host)
        if has_left:
            request = replace(request, authorization=None, cookies=None)
        if request.port != proxy.server_port:
            # After a challenge, Python also sends the whole URL through a tunnel, as if to the proxy.
            request = replace(request, proxy_authorization=None, target=("", "", *request.target[2:]))
        yield request


def ask_python(python, case, ca_path):
    # Python rejects a URL with a space or an accent, so it gets them encoded.
    url = urllib.parse.quote(case.url, safe="%/:?#[]@!$&()*+,;=")
    body = "write" if case.verb == "post" else None
    arguments = {"url": url, "method": case.verb, "data": body, "ca_path": ca_path, **case.options}
    print(json.dumps({"env": case.env, "arguments": arguments}), file=python.stdin, flush=True)
    return python.stdout.readline().strip()


def test_the_same_requests_arrive(tmp_path):
    tls, ca_path = make_certificates(tmp_path), str(tmp_path / "ca.pem")
    oracle = [venv("2.22") / "bin/python", "-P", ROOT / "tests/ansible/support/open_url.py"]
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(serving(settings)) for settings in (None, None, tls, None)]
        first, second, secure, proxy = servers
        origins = [first.url, first.url.replace("localhost", "127.0.0.1"), second.url, secure.url]
        python = stack.enter_context(subprocess.Popen(oracle, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))

        def listen(case):
            """Gives all servers one script and one record, since a request may reach any of them."""
            script, seen = list(case.script), []
            for server in servers:
                server.script, server.seen = script, seen
            return seen

        generator, methods_at_proxy = random.Random(1), set()
        for _ in range(CASES):
            case = generate(generator, origins, proxy)

            seen = listen(case)
            assert ask_python(python, case, ca_path) == "ok", case
            expected = list(without_leaks([summary(arrival) for arrival in seen], proxy))

            seen = listen(case)
            result = fetch(case.url, case.env, verb=case.verb, ca_path=ca_path, **case.options)
            assert not result["failed"], (case, result["msg"])
            assert len(seen) == len(expected), case
            for arrival, wanted in zip(seen, expected, strict=True):
                actual = summary(arrival)
                assert actual == replace(wanted, cookies=wanted.cookies or actual.cookies), case

            methods_at_proxy.update(arrival.method for arrival in seen if arrival.port == proxy.server_port)
        assert methods_at_proxy == {"GET", "HEAD", "POST", "CONNECT"}
