#!/bin/sh
# Counts a maze as a Slurm job array. A last job gathers the shards and writes WORK_DIR/count.txt.
#
#   examples/slurm.sh MAZE WORK_DIR SHARDS [OPTIONS OF count...]
#
# Every node must see mazepaths, the maze and the folder. Ask for resources in the #SBATCH lines
# below, or with sbatch's variables, such as SBATCH_MEM_PER_NODE=64G and SBATCH_TIMELIMIT=12:00:00.
# If a shard fails or runs out of time, submit again: finished parts are kept.
#
#SBATCH --job-name=mazepaths
#SBATCH --nodes=1
#SBATCH --exclusive
set -eu

# Slurm runs this same script in each job, with `shard` or `gather` first.
case $1 in
shard)
    shift
    exec mazepaths count "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
    ;;
gather)
    shift
    exec mazepaths count "$@"
    ;;
esac

maze=$1 work_dir=$2 shards=$3
shift 3
set -- "$maze" --work-dir "$work_dir" "$@"
mkdir -p "$work_dir"
array=$(sbatch --parsable --array="1-$shards" --output="$work_dir/shard-%a.log" "$0" shard "$@")
sbatch --dependency="afterok:${array%%;*}" --kill-on-invalid-dep=yes \
    --output="$work_dir/count.txt" --error="$work_dir/gather.log" "$0" gather "$@"
