# shellcheck shell=sh disable=SC2154,SC2012,SC2015,SC2064
# The part of launch.sh that puts stdin into the cache, which is the current directory. It is sent only when needed.

r_store() {
  r_part=part.$r_mark
  trap "rm -f $r_part" EXIT HUP INT PIPE TERM
  (umask 077; cat >"$r_part") 2>/dev/null && is_whole "$r_part" || fail unusable
  sync "$r_part" 2>/dev/null
  chmod 700 "$r_part" && mv -f "$r_part" "$r_file" || fail unusable
  # Any later write replaces this date, so that a run can tell from the listing that the file is as verified.
  # It comes after the move, since another fork would take a part with an old date for a leftover.
  touch -c -t 200006151200 "$r_file"
  ls -tc "${r_file%-*}"-* | tail -n +4 | while read -r r_old; do
    [ "$r_old" = "$r_file" ] || rm -f "$r_old"
  done
  find . -name "part.rust-*" -mtime +0 -exec rm -f {} + 2>/dev/null
  finish stored
}
