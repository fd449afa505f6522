#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=10
# Runs a program many times in one allocation, with the number of each case: sbatch sweep.sbatch ./solver 200
set -eu
program=$1 cases=$2

# Without this, each run would start its own agents. If a prolog has started them, it uses those.
jrun up
trap 'jrun down' EXIT

# One run at a time has the whole allocation. The runs' output goes to case-N.out.
failed=0
for ((case = 1; case <= cases; case++)); do
  jrun -- "$program" "$case" > "case-$case.out" < /dev/null || failed=$((failed + 1))
done
echo "$failed of $cases cases failed"
((failed == 0))
