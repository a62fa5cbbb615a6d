"""The service on Ray Serve."""

# For a Ray that symint starts, which reads these once.
TUNING = {
    # Replicas here do no long work on their event loops, so the threads that Serve adds would only slow each hop.
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
    # A hop by gRPC costs less than one through the object store. The steps of a long sum need a large message.
    "RAY_SERVE_USE_GRPC_BY_DEFAULT": "1",
    "RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH": str(2**28),
    # Eleven idle replicas and their controller would otherwise keep a quarter of a core busy.
    "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.25",
    "RAY_SERVE_METRICS_EXPORT_INTERVAL_MS": "1000",
    "RAY_SERVE_FREEZE_GC_ON_STARTUP": "1",
    # Ray's default of 15 would leave the replicas little priority over their workers' long jobs.
    "RAY_worker_niceness": "0",
}
