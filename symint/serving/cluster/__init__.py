"""The service on Ray Serve."""

# Ray reads these as it starts. Replicas here do their work on threads of their own, so the threads that Serve adds to
# protect its event loop would only slow each hop.
TUNING = {
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
}
