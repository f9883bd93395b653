#!/bin/sh
# Counts a maze in shards with GNU parallel, then gathers them and prints the count.
#
#   examples/parallel.sh MAZE WORK_DIR SHARDS [OPTIONS OF count...]
#
# Shards that run at once on one machine each need their own memory. Options for parallel go in
# its PARALLEL variable: PARALLEL='--jobs 2', or PARALLEL='--sshlogin a,b --jobs 1 --workdir .' for
# machines that share the folder.
set -eu
maze=$1 work_dir=$2 shards=$3
shift 3

seq "$shards" | parallel --quote --halt soon,fail=1 \
    mazepaths count "$maze" --work-dir "$work_dir" --shard "{}/$shards" "$@"
mazepaths count "$maze" --work-dir "$work_dir" "$@"
