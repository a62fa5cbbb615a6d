#!/usr/bin/env bash
# Installs symint at the versions in constraints.txt, with the pip on the path: docker/install.sh cpu|cuda
# TORCH_INDEX names where torch comes from. Set it to nothing to use pip's own settings.
set -euo pipefail
cd "$(dirname "$0")/.."

flavor=${1:-}
case $flavor in
    cpu) index=${TORCH_INDEX-https://download.pytorch.org/whl/cpu} ;;
    cuda) index=${TORCH_INDEX-} ;; # PyPI's build is the one for CUDA
    *) echo "usage: $0 cpu|cuda" >&2 && exit 2 ;;
esac

pinned() { grep "^$1==" docker/constraints.txt; }
install() { pip install --no-cache-dir --constraint docker/constraints.txt "$@"; }

if [[ $index ]]; then
    install --no-deps --index-url "$index" "$(pinned torch)"
fi
install "$(pinned torch)" ".[train,batch,serve,databases,dashboard,report]"

if [[ $flavor == cuda ]]; then # the two packages hold the same module
    pip uninstall --yes onnxruntime
    install "$(pinned onnxruntime | sed 's/==/-gpu==/')"
fi
