@PICOCLI@
# picocli's functions know the options and their values. They do not know that options end at the program and start
# again after a colon, so the functions below choose which of them to ask.

# Sets kind to what belongs at the cursor: OPTION, PROGRAM, ARGUMENT, OPERAND, or the kind of an option's value.
# Also sets subcommand, option (the last one) and program (its index, or 0).
_jrun_place() {
  local i word values=0
  local -A kinds=(
    @KINDS@
  )
  subcommand=run option= program=0
  for ((i = 1; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    # bash splits a=b and host:4 into three words.
    if [[ $word == [=@] || ($word == : && ${COMP_WORDS[i + 1]} != -*) ]]; then
      ((i++, values = values > 0 ? values - 1 : 0))
    elif ((values > 0)); then
      ((values--))
    elif [[ $word == : ]]; then
      program=0
    elif ((program > 0)) || [[ $word == *=* || ($word != -* && ${COMP_WORDS[i + 1]} == =) ]]; then
      continue
    elif [[ $word == -* ]]; then
      option=${word/#--/-}
      case ${kinds[$option]-FLAG} in
        FLAG | OPTIONAL_TIME) ;;
        PAIR) values=2 ;;
        *) values=1 ;;
      esac
    elif [[ $i == 1 && " @SUBCOMMANDS@ " == *" $word "* ]]; then
      subcommand=$word
    elif [[ $subcommand == run ]]; then
      program=$i
    fi
  done
  if ((values > 0)); then
    kind=${kinds[$option]}
    [[ $kind == PAIR && $values == 2 ]] && kind=VARIABLE
  elif ((program > 0)); then
    kind=ARGUMENT
  elif [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then
    kind=OPTION option=
  elif [[ $subcommand == run ]]; then
    kind=PROGRAM
  else
    kind=OPERAND
  fi
}

# Shows picocli only the last option and the word at the cursor.
_jrun_ask_picocli() {
  local current=${COMP_WORDS[COMP_CWORD]}
  local COMP_WORDS=(jrun "$option" "$current") COMP_CWORD=2
  COMPREPLY=()
  "_picocli_jrun_$subcommand" 2> /dev/null
}

_jrun() {
  local current=${COMP_WORDS[COMP_CWORD]} kind subcommand option program what=(-f)
  _jrun_place
  case $kind in
    PROGRAM)
      [[ $current == */* ]] || what=(-c)
      ((COMP_CWORD > 1)) || what+=(-W '@SUBCOMMANDS@')
      ;;
    ARGUMENT | OPERAND) ;;
    DIRECTORY) what=(-d) ;;
    GROUP) what=(-g) ;;
    COMMAND) what=(-c) ;;
    NAMES | VARIABLE) what=(-e) ;;
    *)
      _jrun_ask_picocli
      return
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen "${what[@]}" -- "$current")
}

# Undo picocli's own registration.
complete -r jrun.sh jrun.bash
complete -o filenames -F _jrun jrun
