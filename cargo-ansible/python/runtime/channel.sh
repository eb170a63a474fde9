# shellcheck shell=sh disable=SC2154,SC2034,SC2163
# The host's end of a kept channel. It runs as the login user, and starts each command as sshd would.
# launch.sh says how to write these lines.
#
# A request is the line "MARK COMMAND", and then the command's stdin in pieces. A piece is the line "SIZE more" or
# "SIZE last", and that many bytes. `head` may read ahead, so nothing is sent behind a piece until it has been taken.
#
# The reply is the command's stdout and stderr. Stdout gains the line "MARK exit CODE", and both close with the line
# "MARK end". A request without a command gets only those last two lines.

say() {
  printf "\n%s %s\n" "$r_mark" "$*"
}
feed() {
  while read -r r_size r_position; do
    # What is left of a piece must never be taken for a request.
    head -c "$r_size" || kill $$
    [ "$r_position" = more ] || break
  done
}
run() {
  setsid "$SHELL" -c "$r_command" 3>&-
  say exit $?
  # The test saves a process when the command has read all its input.
  if read -r r_unread; then
    cat >/dev/null
  fi
}
# With pipes of its own, nothing that a command leaves running can write into a later reply.
relay() {
  { run 2>&1 >&3 | cat >&2; } 3>&1 | cat
}

# This shell starts with an empty environment. It takes the one that sshd gave to the login shell, which is without
# the effects of that shell's start-up files, as they are read again for each command.
r_given=$(tr "\000" "\001" </proc/$PPID/environ) || exit
r_spaces=$IFS
IFS=$(printf "\001")
set -f
for r_variable in $r_given; do
  export "$r_variable"
done
IFS=$r_spaces

# sshd applies a forced command and these files to every command, so it has to start each one itself.
[ -n "$SSH_ORIGINAL_COMMAND" ] && exit
for r_file in "$HOME/.ssh/rc" "$HOME/.ssh/environment" /etc/ssh/sshrc; do
  [ -e "$r_file" ] && exit
done
[ -t 0 ] && exit
[ "$(echo yes | setsid head -c 1 | cat)" = y ] && [ -x "$SHELL" ] || exit

while read -r r_mark r_command; do
  if [ -n "$r_command" ]; then
    cd "$HOME" 2>/dev/null || cd /
    unset OLDPWD SHLVL
    feed | relay
  fi
  say end >&2
  say end
done
