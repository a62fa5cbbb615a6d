#!/usr/bin/env bash
# Starts Ray on the job's nodes and runs one symint command there. symint must be on the path of every node, and the
# folder that the job is submitted from must be shared by them.
#   sbatch cluster/slurm.sh symint batch integrands.csv --output results.parquet --ray
#   sbatch --gpus-per-node 1 cluster/slurm.sh symint tune --data corpus --output search --study-storage journal
# A job that is requeued or submitted again resumes. Its status is the command's, or 3 if Ray does not start.
#SBATCH --job-name=symint
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=4G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

if (($# == 0)) || [[ -z ${SLURM_JOB_ID:-} ]]; then
    echo "usage: sbatch cluster/slurm.sh symint COMMAND..." >&2
    exit 2
fi
if ! command -v "$1" >/dev/null; then
    echo "$1 is not on the path of $SLURMD_NODENAME" >&2
    exit 127
fi

RAY_AUTH_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export RAY_AUTH_TOKEN RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:1/
export RAY_GRACEFUL_SHUTDOWN_DRAIN_TIMEOUT_S=0 # the nodes stop together, so none can hand its work over
unset RAY_ADDRESS

# Ray's processes get a home of their own. Without this file in it, Ray asks cloud metadata addresses where it runs.
ray_home=$(mktemp -d "$PWD/.symint-ray.XXXXXX")
echo '{}' >"$ray_home/ray_bootstrap_config.yaml"
mkdir "$ray_home/.config" "$ray_home/started" "$ray_home/stopped"
for name in .aws .azure .boto .config/gcloud .hadoop .s3cfg; do # so that workers can still open a bucket
    if [[ -e $HOME/$name ]]; then ln -s "$HOME/$name" "$ray_home/$name"; fi
done

declare -A steps=() # srun's process, by node
stop_nodes() {
    trap '' TERM
    # A signal to srun itself would kill its step before the node could clean up, and Slurm logs SIGTERM as an error.
    scancel --quiet --signal=USR1 "$SLURM_JOB_ID" 2>/dev/null || true
    local deadline=$((SECONDS + 20)) # Slurm's KillWait is 30 s by default
    while [[ $(jobs -pr) ]] && ((SECONDS < deadline)); do sleep 0.2; done
    # The command logs in the head's folder as it stops, so it may have made that again.
    if [[ -s $ray_home/stopped/$SLURMD_NODENAME ]]; then rm -rf "$(<"$ray_home/stopped/$SLURMD_NODENAME")"; fi
    rm -rf "$ray_home"
}
trap stop_nodes EXIT

# Runs Ray on one node until a signal. Once it has started, the head's address is in the file that $1 names.
run_node() {
    local parent=${TMPDIR:-/tmp} scratch ray is_stopping=""
    if ((${#parent} > 20)); then parent=/tmp; fi # the paths of Ray's sockets must be short
    scratch=$(mktemp -d "$parent/symint-XXXXXX") || return
    ray start --block --temp-dir="$scratch" "${@:2}" >/dev/null &
    ray=$!
    trap 'is_stopping=yes; kill "$ray" 2>/dev/null' TERM USR1
    while [[ ! -s $scratch/ray_current_cluster ]] && kill -0 "$ray" 2>/dev/null; do sleep 0.2; done
    if [[ -s $scratch/ray_current_cluster ]]; then cp "$scratch/ray_current_cluster" "$1"; fi
    [[ $is_stopping ]] || wait "$ray"
    if [[ ! $is_stopping ]]; then
        echo "Ray ended on $SLURMD_NODENAME; its logs are there, in $scratch" >&2
        return 1
    fi
    echo "$scratch" >"$HOME/stopped/$SLURMD_NODENAME"
    SECONDS=0
    while kill -0 "$ray" 2>/dev/null && ((SECONDS < 10)); do sleep 0.2; done
    kill -KILL "$ray" 2>/dev/null
    rm -rf "$scratch"
}

# Jobs may share a node, so the system picks the ports. Ray would size itself by the whole node, and not the job's share.
options=(--num-cpus="$SLURM_CPUS_PER_TASK" --min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port=0)
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * SLURM_CPUS_PER_TASK))}
if ((megabytes)); then
    store=$((megabytes > 800 ? megabytes / 10 : 80)) # Ray refuses less than 75
    options+=(--object-store-memory=$((store << 20)) --memory=$(((megabytes - store) << 20)))
fi

start_node() {
    # Ray would take the address that leads to the internet, which the other nodes may not reach.
    local name address
    name=$(scontrol show node "$1" | sed -n 's/.*NodeAddr=\([^ ]*\).*/\1/p')
    address=$(getent ahostsv4 "$name" | awk '$1 !~ /^127\./ && !found++ {print $1}') || true
    srun --overlap --nodes=1 --ntasks=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" --nodelist="$1" --export=ALL --input=none \
        env HOME="$ray_home" PYTHONUSERBASE="${PYTHONUSERBASE:-$HOME/.local}" \
        bash -c "$(declare -f run_node); run_node \"\$@\"" ray \
        "$ray_home/started/$1" "${options[@]}" ${address:+--node-ip-address="$address"} "${@:2}" &
    steps[$1]=$!
}

wait_for_nodes() {
    local node
    for node in "${!steps[@]}"; do
        until [[ -s $ray_home/started/$node ]]; do
            if ((SECONDS > 600)) || ! kill -0 "${steps[$node]}" 2>/dev/null; then
                echo "Ray did not start on $node" >&2
                exit 3
            fi
            sleep 0.2
        done
    done
}

# The command runs on this node, beside the head. Ray's client server cannot be turned off, or pick its own port.
head=$SLURMD_NODENAME
start_node "$head" --head --port=0 --include-dashboard=false --ray-client-server-port=$((20000 + SLURM_JOB_ID % 10000))
wait_for_nodes
RAY_ADDRESS=$(<"$ray_home/started/$head")
export RAY_ADDRESS
for node in $(scontrol show hostnames "$SLURM_JOB_NODELIST"); do
    if [[ $node != "$head" ]]; then start_node "$node" --address="$RAY_ADDRESS"; fi
done
wait_for_nodes
echo "Ray runs on $SLURM_JOB_NODELIST, with its head at $RAY_ADDRESS" >&2

"$@" & # as a job, so that stop_nodes waits for it too
wait $!
