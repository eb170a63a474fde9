//! Users and groups, judged by `getent`.

use ansible_module_core::accounts::{Group, User};
use ansible_module_core::command::Command;

use crate::lacks;

fn getent(database: &str) -> String {
    let output = Command::new("getent").arg(database).query().unwrap();
    assert!(!output.stdout_bytes().is_empty());
    output.stdout().into_owned()
}

#[test]
fn every_user_and_group_is_as_the_host_lists_it() {
    if lacks("getent") {
        return;
    }
    for line in getent("passwd").lines() {
        let columns: Vec<&str> = line.split(':').collect();
        let user = User::named(columns[0]).unwrap();
        assert_eq!(user.name(), columns[0]);
        assert_eq!(user.uid().to_string(), columns[2]);
        assert_eq!(user.gid().to_string(), columns[3]);
        assert_eq!(user.comment(), columns[4]);
        assert_eq!(user.home(), std::path::Path::new(columns[5]));
        assert_eq!(user.shell(), std::path::Path::new(columns[6]));
    }
    for line in getent("group").lines() {
        let columns: Vec<&str> = line.split(':').collect();
        let group = Group::named(columns[0]).unwrap();
        assert_eq!(group.gid().to_string(), columns[2]);
        assert_eq!(group.members().join(","), columns[3]);
        assert!(group.members().iter().all(|member| !member.is_empty()));
    }
}

#[test]
fn a_number_is_no_name() {
    assert_eq!(User::with_id(0).unwrap().name(), "root");
    assert_eq!(Group::with_id(0).unwrap().gid(), 0);
    for name in ["0", "", "no such account"] {
        assert_eq!(User::named(name), None);
        assert_eq!(Group::named(name), None);
    }
}
