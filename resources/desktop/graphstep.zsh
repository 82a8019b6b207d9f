#compdef graphstep
# Options, passes and rules come from the program, so they are never out of date.

local -a items
case $words[CURRENT-1] in
--apply-passes | --explain)
    items=(${(f)"$($words[1] --list-passes | sed -n 's/^\([a-z][^ ]*\) .*/\1/p')"})
    _values -s , pass $items
    ;;
--disable-rules)
    items=(${(f)"$($words[1] --list-passes | sed -n 's/^ \+\([^ ]*\) .*/\1/p')"})
    _values -s , rule $items
    ;;
--colour-by) _values colouring family type multiply-adds weights memory noise target ;;
--target) _alternative 'targets:target:(tflite tflite-micro ethos-u55)' 'files:file:_files -g "*.gstarget"' ;;
--port-type) _values type f32 i8 u8 i16 ;;
--state) _values state reset keep io ;;
*)
    items=(${(f)"$($words[1] --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\)\( [^ ]\+\)\?  \+/\2:/p')"})
    if [[ $PREFIX == -* ]]; then _describe option items; else _files; fi
    ;;
esac
