"""Exits with 0 if the address that it is given answers 200."""

import sys
import urllib.request

try:
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1], timeout=8).close()
except OSError as error:
    sys.exit(str(error))
