# shellcheck shell=sh disable=SC2154,SC3067
# Runs on a node that has no agent at the path $agent: finds a copy of jrun or receives one, and becomes its agent.
# Delivery.java is the other end, and sets name, files, kilobytes and platform.

say() { printf 'jrun-copy %s\n' "$*"; }
fail() { say "$@"; exit 1; }

is_private() { [ -d "$1" ] && [ ! -L "$1" ] && [ -O "$1" ] && chmod 700 "$1"; }

# A cleaner of temporary directories takes single files, and a crash leaves empty ones.
is_whole() { [ -x "$1/libexec/jrun-agent" ] && [ "$(find "$1" -type f -size +0 | wc -l)" -eq "$files" ]; }

# Prints why a directory cannot hold the copy, if it cannot.
objection() {
  mkdir -p "${1%/*}" 2>/dev/null
  mkdir -m 700 "$1" 2>/dev/null
  if [ ! -e "$1" ]; then
    echo "cannot be made"
  elif ! is_private "$1"; then
    echo "is not the user's own directory"
  elif ! { touch "$1/probe" && chmod 700 "$1/probe"; } 2>/dev/null; then
    echo "cannot be written"
  elif [ ! -x "$1/probe" ]; then
    echo "is mounted noexec"
  else
    find "$1" -mindepth 1 -maxdepth 1 -type d \( -mtime +30 -o -name 'partial.*' -mtime +0 \) -exec rm -rf {} + 2>/dev/null
    # Some file systems, such as ramfs, give no size.
    df -Pk "$1" | { read -r _; read -r _ total _ free _; [ "$total" -eq 0 ] || [ "$free" -gt "$kilobytes" ]; } ||
      echo "has less than $((kilobytes / 1024)) MB free"
  fi
}

# Each launch unpacks on its own, and the first rename wins. So there is no lock to wait for or to go stale.
receive() (
  partial=$(mktemp -d "$1/partial.XXXXXX") || exit
  trap 'rm -rf "$partial"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  mkdir "$partial/new" && say wanted && read -r size || exit
  errors=$(head -c "$size" | tar -xzf - -C "$partial/new" 2>&1)
  is_whole "$partial/new" || fail failed "unpacking in $1: $(printf '%s\n' "$errors" | head -n 1)"
  [ ! -e "$1/$name" ] || is_whole "$1/$name" || mv "$1/$name" "$partial/damaged"
  mv -T "$partial/new" "$1/$name" 2>/dev/null || is_whole "$1/$name"
)

start() {
  touch "$1/$name"
  say ready
  JRUN_COPY_OF=$agent exec "$1/$name/libexec/jrun-agent"
}

[ "$(uname -sm)" = "$platform" ] || fail foreign "$(uname -sm)"

# A disk of the node's own comes first: on a shared one, every node would write the same files.
folder=jrun-copies-$(id -u)
set -- "/var/tmp/$folder" "/tmp/$folder" ${HOME:+"$HOME/.cache/$folder"}
for cache; do
  if is_private "$cache" && is_whole "$cache/$name"; then start "$cache"; fi
done

for tool in bash tar gzip find; do
  command -v $tool >/dev/null || fail failed "$tool is not installed there"
done
objections=
for cache; do
  reason=$(objection "$cache")
  if [ -z "$reason" ]; then
    receive "$cache" && start "$cache"
    exit 1
  fi
  objections="$objections${objections:+; }$cache $reason"
done
fail failed "$objections"
