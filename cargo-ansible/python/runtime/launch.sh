# shellcheck shell=sh disable=SC2154,SC2012
# Runs on the managed host as the module's user. The launcher sets the r_ variables in front of it, and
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
is_whole() {
  [ "$(cksum 2>/dev/null <"$1")" = "$r_sum" ]
}

# Under `async`, the task's own PATH is already in force.
r_path=$PATH
PATH=$PATH:/usr/bin:/bin
# Every process costs about a millisecond, and recent Linux can tell without one.
if { read -r r_platform </proc/sys/kernel/arch; } 2>/dev/null; then
  r_platform="Linux $r_platform"
else
  r_platform=$(uname -sm)
fi
say platform "$r_platform"
r_select || finish unbuilt
r_start=$PWD

if [ "$r_mode" = transferred ]; then
  cd -P "$r_cache" 2>/dev/null && is_whole "$r_file" || finish damaged
else
  [ -t 0 ] && finish unusable
  case $r_cache in
    "="*) r_cache=${r_cache#=} ;;
    /*) r_cache=$r_cache/$(id -u) ;;
    *) [ -O "$HOME" ] || finish unusable; r_cache=$HOME/${r_cache#"~/"} ;;
  esac
  [ -d "$r_cache" ] || (umask 077; mkdir -p "$r_cache") 2>/dev/null
  # From here on all names are relative, so nobody can swap the directory after it has been checked.
  cd -P "$r_cache" 2>/dev/null || finish unusable
  r_listing=$(LC_ALL=C ls -ldn . "$r_file" 2>/dev/null)
  case $r_listing in
    drwx--[-S]---*) [ -O . ] || finish exposed "$r_cache" ;;
    *) finish exposed "$r_cache" ;;
  esac

  if [ "$r_mode" = store ]; then
    r_part=part.$r_mark
    trap "rm -f $r_part" EXIT HUP TERM
    (umask 077; cat >"$r_part") 2>/dev/null && is_whole "$r_part" || finish unusable
    sync "$r_part" 2>/dev/null
    chmod 700 "$r_part" && mv -f "$r_part" "$r_file" || finish unusable
    # Any later write replaces this date, so that a run can tell from the listing that the file is as verified.
    # It comes after the move, since another fork would take a part with an old date for a leftover.
    touch -c -t 200006151200 "$r_file"
    ls -tc "${r_file%-*}"-* | tail -n +4 | while read -r r_old; do
      [ "$r_old" = "$r_file" ] || rm -f "$r_old"
    done
    find . -name "part.rust-*" -mtime +0 -exec rm -f {} + 2>/dev/null
    finish stored
  fi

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
eval "$r_environment ./\$r_file --module \$r_module --chdir \"\$r_start\" -"
say exit $?
exit 0
