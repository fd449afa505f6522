# Bash reads this before each line of jobs.txt, in a new directory. LAUNCHER is jrun or the library's own.

script() {
  { echo '#!/bin/bash'; cat; } > "$1"
  chmod +x "$1"
}

script mpirun <<'END'
exec "$LAUNCHER" "$@"
END

# Prints RANK:HOST.
script where <<'END'
echo "${PMI_RANK:-$OMPI_COMM_WORLD_RANK}:$HOSTNAME"
END

# Runs its arguments as a child, as a script that has more to do afterwards would.
script wrapper <<'END'
"$@"
exit
END

# Notes the signals that it gets in a file, because a launcher that is ending may drop output.
script catch <<'END'
for signal in ALRM URG USR1 USR2; do trap "echo got $signal >> signals" $signal; done
for signal in TERM INT HUP; do trap "echo got $signal >> signals; exit 1" $signal; done
echo >> ready
until [ -e finish ]; do sleep 0.1 & wait; done
END

printf 'node%s:2\n' 1 2 3 > colons
printf 'node%s slots=2\n' 1 2 3 > slots
printf 'node%s\n' 1 2 > bare
echo 'node4 slots=2' > spare

# usage: await TENTHS FILE. Waits for two lines in the file, while the launcher lives.
await() {
  local tries
  for ((tries = 0; tries < $1; tries++)); do
    [[ $(wc -l < "$2") -lt 2 ]] && kill -0 $launcher 2> /dev/null || return 0
    sleep 0.1
  done
}

# usage: signalled SIGNAL. Sends it to the launcher of two ranks, and prints what they got.
signalled() {
  : > ready > signals
  env --default-signal ./mpirun $ON_TWO_HOSTS ./catch &
  local launcher=$! status
  await 200 ready
  kill -s "$1" $launcher
  await 40 signals
  : > finish
  wait $launcher
  status=$?
  cat signals
  return $status
}
