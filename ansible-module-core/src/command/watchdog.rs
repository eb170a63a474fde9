//! Ending a command's process group when the module is killed, as by Ansible's `async` limit.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// A shell in the command's group, which waits for the end of a pipe that only the module holds open.
///
/// A module cannot catch `SIGKILL`, and Linux's parent-death signal would miss the command's children.
pub struct Watchdog(Child);

impl Watchdog {
    /// Gives `None` on a host without a shell, where the command still has its timeout.
    pub fn join_group_of(leader: &Child) -> Option<Self> {
        let shell = Command::new("/bin/sh")
            .args(["-c", "read -r line; kill -s KILL 0"])
            .env_clear()
            .process_group(leader.id() as i32)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        shell.ok().map(Self)
    }
}

/// Ends the shell before its pipe closes, so that a daemon which the command started lives on.
impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
