#!/usr/bin/env bash
# Usage: sbatch [SBATCH OPTIONS] jobs/run.sbatch CASE.yaml FOLDER [MENISCUS OPTIONS]
#
# Runs a case to its end. Shortly before the time limit Slurm sends SIGUSR1, the run writes a checkpoint, and the job
# requeues itself. Task N of a job array runs in FOLDER/N. Each line of a run's overrides.txt, if any, goes to --set.
# Adapt the lines marked SITE; sweep.sh and scaling.sh submit this script too.
#
#SBATCH --job-name=meniscus
#SBATCH --ntasks=16             # SITE
#SBATCH --mem-per-cpu=2G        # SITE
#SBATCH --time=04:00:00         # SITE
##SBATCH --partition=NAME       # SITE: remove one # to use this line
##SBATCH --account=NAME         # SITE: likewise
#SBATCH --signal=USR1@300       # seconds before the limit: enough for one step and a checkpoint
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# module load gcc openmpi petsc hdf5  # SITE: the modules of the build
program=${MENISCUS:-meniscus}         # SITE: the program, if it is not on PATH
launcher=(srun)                       # SITE: some MPI builds need (srun --mpi=pmix)
max_requeues=100

case_file=${1:?give a case file and a folder for the results}
folder=${2:?give a folder for the results}
shift 2
job=$SLURM_JOB_ID
if [[ -v SLURM_ARRAY_TASK_ID ]]; then
  folder+=/$SLURM_ARRAY_TASK_ID
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
fi

overrides=()
if [[ -f $folder/overrides.txt ]]; then
  while read -r line || [[ -n $line ]]; do
    line=${line%$'\r'}
    [[ -z $line ]] || overrides+=(--set "$line")
  done <"$folder/overrides.txt"
fi

summary() { cat -- "$folder/summary.json" 2>/dev/null || true; }
earlier_summary=$(summary)
status=0
export OMP_NUM_THREADS=1
"${launcher[@]}" "$program" run "$case_file" --output "$folder" --restart "${overrides[@]}" "$@" || status=$?

# 75 means stopped. With KillOnBadExit the first rank to say so has the others killed, and srun reports their signal.
if ((status > 128)) && [[ $(summary) != "$earlier_summary" && $(summary) == *'"status": "stopped"'* ]]; then status=75; fi
# scancel ends this shell as well, so a cancelled job never gets here.
((status == 75)) || exit $status
checkpoints=("$folder"/checkpoints/*.h5)
if [[ ! -e ${checkpoints[0]} ]]; then
  echo "The time was up before the run had settled, so there is no checkpoint. Submit it again with more time." >&2
  exit $status
fi
if ((${SLURM_RESTART_COUNT:-0} >= max_requeues)); then
  echo "Not finished after $max_requeues requeues. Submit the job again to go on." >&2
  exit $status
fi
scontrol requeue "$job"
