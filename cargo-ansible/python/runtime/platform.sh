# shellcheck shell=sh
# Sets r_platform to the host's platform, spelt as by `uname -sm`. launch.sh says how to write these lines.
# Recent Linux can tell without a process, and is not misled by `setarch` or an emulator.

r_identify() {
  if { read -r r_platform </proc/sys/kernel/arch; } 2>/dev/null; then
    r_platform="Linux $r_platform"
  else
    r_platform=$(uname -sm)
  fi
}
