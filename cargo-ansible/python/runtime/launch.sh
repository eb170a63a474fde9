# shellcheck shell=sh disable=SC2154,SC2012,SC2015
# Runs on the managed host as the module's user. The launcher sets the r_ variables and functions in front of it, and
# sends it as one line, so each command stays on a line of its own and no comment follows one.
#
# r_mode is one of:
#   run          start the cached executable, with the arguments on stdin
#   probe        say whether `run` would, and from where; "=" in front of that makes it an exact r_cache
#   store        put stdin into the cache
#   transferred  start the executable that Ansible has put into r_cache, with the arguments beside it
#
# Every outcome is a line that starts with r_mark, and the exit code is always 0, so that ssh's own
# failures stand apart. "started" comes before the module starts: without it, the module has not run.

say() {
  printf "\n%s %s\n" "$r_mark" "$*"
}
# Unread input would break the controller's pipe.
finish() {
  say "$@"
  [ "$r_mode" = transferred ] || [ -t 0 ] || cat >/dev/null
  exit 0
}
# The cause of a failure may be a program that the host lacks.
fail() {
  for r_tool in cat chmod id ls mkdir mv rm; do
    has "$r_tool" || r_lacks="$r_lacks $r_tool"
  done
  has cksum || has sha256sum || r_lacks="$r_lacks cksum"
  [ -z "$r_lacks" ] || say "lacks$r_lacks"
  finish "$@"
}
has() {
  command -v "$1" >/dev/null
}
is_whole() {
  if has cksum; then
    [ "$(cksum <"$1")" = "$r_sum" ]
  else
    # The executable's name ends with the start of its hash.
    case $(sha256sum <"$1") in
      "${r_file##*-}"*) ;;
      *) false ;;
    esac
  fi 2>/dev/null
}
# The cache is in the user's home, or else beside r_spare if that is set.
r_locate() {
  if [ -O "$HOME" ]; then
    r_cache=$HOME/${r_cache#"~/"}
  else
    [ -n "$r_spare" ] && r_cache=$r_spare-$(id -u)
  fi
}

# Under `async`, the task's own PATH is already in force.
r_path=$PATH
PATH=$PATH:/usr/bin:/bin
r_identify
say platform "$r_platform"
r_select || finish unbuilt
r_start=$PWD

if [ "$r_mode" = transferred ]; then
  cd -P "$r_cache" 2>/dev/null && is_whole "$r_file" || fail damaged
else
  case $r_cache in
    "="*) r_cache=${r_cache#=} ;;
    /*) r_cache=$r_cache/$(id -u) || fail unusable ;;
    *) r_locate || finish unusable ;;
  esac
  [ -d "$r_cache" ] || (umask 077; mkdir -p "$r_cache") 2>/dev/null
  # From here on all names are relative, so nobody can swap the directory after it has been checked.
  cd -P "$r_cache" 2>/dev/null || fail unusable
  r_listing=$(LC_ALL=C ls -ldn . "$r_file" 2>/dev/null)
  case $r_listing in
    drwx--[-S]---*) [ -O . ] || finish exposed "$r_cache" ;;
    *) fail exposed "$r_cache" ;;
  esac

  [ "$r_mode" = store ] && r_store

  [ -O "$r_file" ] || finish missing
  case $r_listing in
    *-rwx------*" ${r_sum#* } Jun "??"  2000 $r_file") ;;
    *-rwx------*) is_whole "$r_file" || finish missing ;;
    *) finish missing ;;
  esac
fi

[ -x "$r_file" ] || finish noexec "$r_cache"
[ "$r_mode" = probe ] && finish ready "$PWD"

[ "$r_mode" = transferred ] && [ -e arguments ] && exec <arguments
say started
PWD=$r_start PATH=$r_path
eval "$r_environment ./\$r_file --module \${r_module#*.*.} --chdir \"\$r_start\" -"
say exit $?
exit 0
