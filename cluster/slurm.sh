#!/usr/bin/env bash
# Starts Ray on the job's nodes and runs one symint command there. symint must be on the path of every node.
#   sbatch cluster/slurm.sh symint batch integrands.csv --output results.parquet --ray
#   sbatch --gpus-per-node 1 cluster/slurm.sh symint tune --data corpus --output search --study-storage journal
# A job that is requeued resumes.
#SBATCH --job-name=symint
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=4G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

if (($# == 0)); then
    echo "usage: sbatch $0 symint COMMAND..." >&2
    exit 2
fi

mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
port=$((20000 + SLURM_JOB_ID % 10000)) # jobs may share a node
export RAY_ADDRESS=${nodes[0]}:$port
RAY_AUTH_TOKEN=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
export RAY_AUTH_TOKEN RAY_USAGE_STATS_ENABLED=0 RAY_USAGE_STATS_REPORT_URL=http://127.0.0.1:1/

# Ray's processes get a home of their own. Without this file in it, Ray asks cloud metadata addresses where it runs.
ray_home=$(mktemp -d "$PWD/.symint-ray.XXXXXX")
echo '{}' >"$ray_home/ray_bootstrap_config.yaml"
mkdir "$ray_home/.config"
for name in .aws .azure .boto .config/gcloud .hadoop .s3cfg; do # so that workers can still open a bucket
    if [[ -e $HOME/$name ]]; then ln -s "$HOME/$name" "$ray_home/$name"; fi
done
steps=()
trap 'kill "${steps[@]}" 2>/dev/null || true; wait; rm -rf "$ray_home"' EXIT

# Ray would size itself by the whole node's memory, and not by the job's share.
bytes=$((${SLURM_MEM_PER_NODE:-$((SLURM_MEM_PER_CPU * SLURM_CPUS_PER_TASK))} * 1024 * 1024))
memory=()
if ((bytes)); then memory=(--object-store-memory=$((bytes / 10)) --memory=$((bytes * 9 / 10))); fi

start_ray() {
    srun --overlap --nodes=1 --ntasks=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" --nodelist="$1" \
        env HOME="$ray_home" PYTHONUSERBASE="${PYTHONUSERBASE:-$HOME/.local}" \
        ray start --block --num-cpus="$SLURM_CPUS_PER_TASK" "${memory[@]}" "${@:2}" &
    steps+=($!)
}

start_ray "${nodes[0]}" --head --port="$port" --include-dashboard=false --temp-dir="/tmp/ray-$SLURM_JOB_ID"
until ray health-check --address="$RAY_ADDRESS" 2>/dev/null; do
    if ((SECONDS > 300)); then
        echo "Ray's head did not start" >&2
        exit 3
    fi
    sleep 2
done
for node in "${nodes[@]:1}"; do
    start_ray "$node" --address="$RAY_ADDRESS"
done

# This script runs on the first node, beside the head. It waits for any workers that it needs.
"$@"
