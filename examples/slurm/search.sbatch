#!/bin/sh
# One search as a job array. From a folder that every node can reach:
#
#   sbatch --gpus=1 search.sbatch hensel --size 5 --whole-world
#   slimefind merge slime_5x5_results.*-of-8.txt -o slime_5x5_results.txt
#
# A task that is preempted or requeued runs the same command again, and so resumes. After a time
# limit, submit the whole array again, or just some tasks, as with --array=3. For 16 shards:
#
#   SHARDS=16 sbatch --array=0-15 --gpus=1 search.sbatch ...
#
#SBATCH --job-name=slimefind
#SBATCH --array=0-7
#SBATCH --requeue
#SBATCH --output=slimefind-%a.log
#SBATCH --open-mode=append

# With exec, Slurm's SIGTERM reaches slimefind, which writes its checkpoint before it exits.
exec "${SLIMEFIND:-slimefind}" "$@" --shard "slurm/${SHARDS:-8}"
