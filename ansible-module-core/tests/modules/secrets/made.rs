//! Every `Secret` is masked, however and wherever it was made.

use std::sync::Barrier;

use ansible_module_core::prelude::*;
use ansible_module_core::resource::{Properties, Stored};
use ansible_module_core::testing::json;

use crate::scripted;

#[derive(ModuleArgs, Properties)]
struct Hook {
    /// Text.
    token: Option<Secret<String>>,
}

/// As a resource's `read` makes one, with no context at hand.
fn read_from_server(token: &str) -> Secret<String> {
    let hook = Stored::<Hook>::from_server(&json!({"token": token}))
        .unwrap()
        .into_properties();
    hook.token.unwrap()
}

fn refusal(token: &str) -> Result<()> {
    Err(Error::msg(format!("{token} is refused")))
}

#[test]
fn a_secret_from_a_server_is_masked() {
    let task = scripted(|_| {
        drop(read_from_server("read-directly"));
        refusal("read-directly")
    });
    assert_eq!(task.run().msg(), "******** is refused");
}

#[test]
fn a_secret_from_another_thread_is_masked() {
    let task = scripted(|_| {
        let reader = std::thread::spawn(|| drop(read_from_server("read-elsewhere")));
        reader.join().unwrap();
        refusal("read-elsewhere")
    });
    assert_eq!(task.run().msg(), "******** is refused");
}

#[test]
fn a_secret_that_is_older_than_the_task_is_masked_in_each_task_that_uses_it() {
    let token = read_from_server("read-earlier");
    let task = scripted(move |_| refusal(token.expose()));
    for _ in 0..2 {
        assert_eq!(task.run().msg(), "******** is refused");
    }
}

#[test]
fn tasks_that_run_at_once_mask_only_their_own_secrets() {
    static BOTH_RUN: Barrier = Barrier::new(2);
    let message_of = |own: &'static str| {
        let task = scripted(move |_| {
            BOTH_RUN.wait();
            drop(read_from_server(own));
            BOTH_RUN.wait();
            refusal("of-the-first or of-the-second")
        });
        task.run().msg().to_owned()
    };
    let first = std::thread::spawn(move || message_of("of-the-first"));
    let second = message_of("of-the-second");
    assert_eq!(
        first.join().unwrap(),
        "******** or of-the-second is refused"
    );
    assert_eq!(second, "of-the-first or ******** is refused");
}

#[test]
fn each_of_many_secrets_is_masked() {
    let task = scripted(|ctx| {
        for number in 0..2000 {
            let token = read_from_server(&format!("one-of-many-{number}."));
            ctx.warn(format!("{number} has {}", token.expose()));
        }
        Ok(())
    });
    let expected: Vec<String> = (0..2000)
        .map(|number| format!("{number} has ********"))
        .collect();
    assert_eq!(task.run().warnings(), expected);
}
