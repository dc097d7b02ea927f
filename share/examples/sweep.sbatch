#!/bin/sh
# One shard of a sweep for each task of a Slurm job array. The arguments are phys2d-sweep's:
#
#   job=$(sbatch --parsable sweep.sbatch bin.yaml -o data --seeds 100000 --format npz)
#   sbatch --dependency="afterany:$job" --wrap 'phys2d-sweep --merge -o data'
#
# If the merge names missing shards, submit the same again: finished runs are kept.

#SBATCH --job-name=phys2d-sweep
#SBATCH --array=0-7
#SBATCH --cpus-per-task=4
#SBATCH --time=01:00:00
#SBATCH --requeue

exec phys2d-sweep "$@" --shard slurm --threads "$SLURM_CPUS_PER_TASK"
