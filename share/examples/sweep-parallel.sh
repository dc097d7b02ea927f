#!/bin/sh
# A sweep in shards through GNU parallel. After the count come phys2d-sweep's arguments:
#
#   sweep-parallel.sh 8 bin.yaml -o data --seeds 100000 --format npz
#
# For machines that share the folder, first: export PARALLEL='--sshlogin one,two --workdir .'
set -u
count=$1
shift

# Each shard uses every processor of its machine, so a machine takes one at a time.
seq 0 $((count - 1)) | parallel --jobs 1 --quote phys2d-sweep "$@" --shard "{}/$count"
exec phys2d-sweep "$@" --merge
