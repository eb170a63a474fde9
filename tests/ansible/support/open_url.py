"""Sends each request on stdin through ansible-core's own `open_url`, and prints the outcome. Runs in its Python."""

import json
import os
import sys
from http.cookiejar import CookieJar

from ansible.module_utils.urls import open_url

for line in sys.stdin:
    case = json.loads(line)
    os.environ.clear()
    os.environ.update(case["env"])
    try:
        # As in `fetch_url`, cookies last for one call.
        open_url(**case["arguments"], cookies=CookieJar(), follow_redirects="all", use_netrc=False).read()
        print("ok", flush=True)
    except Exception as error:
        print(repr(error), flush=True)
