# Completion for bash. Options, passes and rules come from the program, so they are never out of date.
_graphstep() {
    local program=$1 word=$2 previous=$3 words prefix=
    case $previous in
    --apply-passes | --explain) words=$("$program" --list-passes | sed -n 's/^\([a-z][^ ]*\) .*/\1/p') ;;
    --disable-rules) words=$("$program" --list-passes | sed -n 's/^ \+\([^ ]*\) .*/\1/p') ;;
    --colour-by) words='family type multiply-adds weights memory noise target' ;;
    --target) words='tflite tflite-micro ethos-u55' ;;
    --port-type) words='f32 i8 u8 i16' ;;
    --state) words='reset keep io' ;;
    *)
        [[ $word == -* ]] || return 0
        words=$("$program" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
        ;;
    esac
    [[ $word == *,* ]] && prefix=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${word##*,}")
}
complete -o default -F _graphstep graphstep
