"""The service's log, which is on the stderr of each of its processes."""

import logging


def log_to_stderr(level: int = logging.WARNING) -> None:
    log = logging.getLogger("symint")
    if not log.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s symint[%(process)d]: %(message)s"))
        log.addHandler(handler)
    log.setLevel(level)
    log.propagate = False
