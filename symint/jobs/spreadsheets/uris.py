"""Opens a URI with pyarrow. No message holds the URI, in which there may be a secret."""

import re
import string
from copy import copy
from typing import Any
from urllib.parse import parse_qs, quote

from symint.errors import InputError

GCS_RETRY_SECONDS = 10  # in place of pyarrow's 15 minutes; `ObjectStore` waits out a longer outage

_KEPT_BY_A_COPY = {"region", "scheme", "endpoint_override", "tls_ca_file_path", "allow_bucket_creation"}
# pyarrow would take the key for the bucket, and the rest of the secret for a path, which messages show.
_SLASH_IN_SECRET = re.compile(r"s3://[^/@]*:[^/@]*/[^@]*@")


def open_uri(uri: str) -> tuple[Any, str]:
    """Returns pyarrow's file system, and the path within it."""
    scheme = uri.partition(":")[0]
    try:
        from pyarrow import ArrowException, fs
    except ImportError:
        raise InputError("missing_extra", f"a {scheme} URI needs pyarrow: pip install '.[batch]'") from None
    problem = f"cannot open a {scheme} URI"
    if _SLASH_IN_SECRET.match(uri):
        raise InputError("bad_location", f"{problem}: write each / in its secret as %2F")
    uri = quote(uri, string.punctuation, errors="surrogateescape")  # spaces, and letters outside ASCII
    if scheme in ("gs", "gcs") and "retry_limit_seconds=" not in uri:
        uri += f"{'&' if '?' in uri else '?'}retry_limit_seconds={GCS_RETRY_SECONDS}"
    try:
        arrow, path = fs.FileSystem.from_uri(uri)
    except (ArrowException, OSError, ImportError) as error:
        raise InputError("bad_location", f"{problem}: {str(error).replace(uri, '...')}") from None
    if arrow.type_name != "s3":
        return arrow, path
    if "//" in path.rstrip("/"):
        raise InputError("bad_location", f"{problem}: its path has two slashes in a row")
    # One made from a URI tries each request thirty times, which takes 100 s if the host is down. A copy tries thrice.
    return copy(arrow) if parse_qs(uri.partition("?")[2]).keys() <= _KEPT_BY_A_COPY else arrow, path
