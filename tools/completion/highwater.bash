# shellcheck shell=bash
# `highwater complete` prints the words that fit, and succeeds if a file's name would fit too.
_highwater() {
  local words status=0
  COMPREPLY=()
  # Bash breaks KEY=VALUE into three words, and nothing is known of the value.
  [[ $2 != = && $3 != = ]] || return 0
  words=$("${1/#\~\//$HOME/}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null) || status=$?
  [[ -z $words ]] || mapfile -t COMPREPLY <<<"$words"
  if ((status == 0)); then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    compopt -o filenames 2>/dev/null
  elif [[ $words == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}

complete -F _highwater highwater
