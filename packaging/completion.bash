# Bash completion for cairn. It asks the program's help, so it knows every command, option and choice.
# shellcheck shell=bash

_cairn() {
  local program=${1/#\~/$HOME} word=$2 before=$3 help value='' choices=''
  # Bash splits --option=value into three words.
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  else
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    [[ $before != -* ]] ||
      value=$(awk -v name="$before" '/^  -/ && index("," $1 ",", "," name ",") && /^  [^ ]+ [^ ]/ { print $2 }' <<<"$help")
    case $value in
      [a-z]*\|*) choices=${value//|/ } ;;
      *FILE | FOLDER | OUT.*) ;;
      ?*) compopt +o default 2>/dev/null ;; # A number, a position or a name.
      *)
        if [[ $word == -* ]]; then
          choices=$(sed -n 's/^  \(-[^ ]*\).*/\1/p' <<<"$help" | tr , ' ')
        elif [[ ${COMP_WORDS[1]} == edit ]] && ((COMP_CWORD == 3)); then
          choices=$(sed -n 's/^  VERB  *//p' <<<"$help" | sed 's/,\| or / /g')
        fi
        ;;
    esac
  fi
  # With no reply, Bash offers files.
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _cairn cairn
