#compdef jrun

# picocli writes only for bash, and its script changes the options of a zsh that reads it. So bash runs that script,
# and this adds what zsh does better: descriptions, and its own completion of files, hosts and programs.

local script name
local -a answer described subcommands=(@SUBCOMMANDS@)
local -A help=(
    @HELP@
)
read -r -d '' script <<'END_OF_BASH'
@BASH@
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_jrun_place
_jrun_ask_picocli
printf '%s\n' "$kind" "$subcommand" "$program" "${COMPREPLY[@]}"
END_OF_BASH

# Of the word at the cursor bash gets only a leading dash, so that zsh matches by the user's own rules.
answer=(${(f)"$(BASH_ENV= command bash -s -- "${(@)words[1,CURRENT-1]}" "${(M)PREFIX#-}" <<< $script)"})
local kind=$answer[1] subcommand=$answer[2] program=$answer[3]
shift 3 answer

case $kind in
  OPTION)
    for name in $answer; do
      described+=("$name:$help[${name/#--/-}]")
    done
    _describe -t options option described
    ;;
  PROGRAM)
    local missed=1
    ((CURRENT == 2)) && _describe -t subcommands subcommand subcommands && missed=0
    _command_names -e || return missed
    ;;
  ARGUMENT)
    shift $program words
    ((CURRENT -= program))
    _normal
    ;;
  OPERAND)
    case $subcommand in
      up) _hosts ;;
      doctor) _files ;;
      *) return 1 ;;
    esac
    ;;
  FILE) _files ;;
  DIRECTORY) _files -/ ;;
  HOSTS) _sequence _hosts ;;
  GROUP) _groups ;;
  COMMAND) _command_names -e ;;
  INTERFACE) _net_interfaces ;;
  NAMES | VARIABLE) _parameters ;;
  *) _describe -t values value answer ;;
esac
