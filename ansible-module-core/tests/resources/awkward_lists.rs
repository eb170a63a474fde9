//! Random tasks against servers that ignore a write, show it late, fold names, cascade, shift pages and have a second
//! writer. Each is judged by what its server then holds.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::json;

use crate::simulated::generator::{self, RandomTask, meaning};
use crate::simulated::modules::account;
use crate::simulated::server::{Children, Event, Simulated, without_revisions};

const CASES: u64 = 400;

#[test]
fn a_task_that_succeeds_leaves_just_what_it_asked_for_and_its_dry_run_says_so() {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for seed in 0..CASES {
        for (label, applies) in judge(seed) {
            *counts.entry(label).or_default() += u64::from(applies);
        }
    }
    // Otherwise a library that always fails would pass.
    for (label, count) in &counts {
        assert!(*count > 0, "no case of {label}: {counts:?}");
    }
}

/// Runs one case, and tells which kinds it was of.
fn judge(seed: u64) -> Vec<(&'static str, bool)> {
    let random = &mut Rng::with_seed(seed);
    let habits = generator::habits(random);
    let server = generator::server(random, habits);
    let mut task = generator::task(random);
    let event = (random.u8(..4) > 0).then(|| generator::event(random, &server, &task));

    let is_harmless = match &event {
        None => true,
        Some((_, Event::Ignore)) => false,
        Some((request, Event::OtherDeletes(_))) if request != "LIST 2" => false,
        Some(_) => habits.lag == 0,
    };
    let must_succeed = is_harmless && habits.children == Children::Stay && !task.has_odd_spelling();
    if !must_succeed {
        task.options["wait"] = json!(if habits.lag > 0 { "70ms" } else { "1ms" });
    }
    let before = server.objects();
    let case = format!("seed {seed}\n{habits:?}\n{event:?}\n{task:?}\nbefore: {before:?}");

    let dry = task.run(&server, true);
    assert_eq!(server.writes(), [""; 0], "{case}");
    server.settle();
    server.state().events.extend(event.clone());
    let real = task.run(&server, false);
    let case = format!("{case}\n{:?}\n{real}", server.state().requests);

    let happened = event.filter(|_| server.state().events.is_empty());
    let happened = happened.map(|(_, event)| event);
    let without_task = without_revisions(&server.state().without_task);
    let after = server.objects();
    // A batch that is refused half way can be judged only by a reading that shows it.
    let is_hidden = real.failed() && habits.is_batched && habits.lag > 0;
    assert!(
        real.changed() || after == without_task || is_hidden,
        "{case}"
    );
    if real.failed() {
        assert!(!must_succeed, "{case}");
        return vec![("an ignored write", happened == Some(Event::Ignore))];
    }

    let promised = task.promised(&server, &without_task);
    assert_eq!(meaning(after), meaning(promised), "{case}");
    if habits.is_ordered && task.is_list {
        assert_in_order(&server, &task, &case);
    }
    if happened.is_none() {
        assert!(!dry.failed(), "{case}\n{dry}");
        assert_eq!(dry.changed(), real.changed(), "{case}");
        assert_eq!(dry["diff"], real["diff"], "{case}");
        assert_eq!(account(&dry), account(&real), "{case}");
    }

    server.settle();
    server.state().events.clear();
    let again = task.run(&server, false);
    assert!(!again.failed(), "{case}\n{again}");
    assert_eq!(server.writes(), [""; 0], "{case}");

    if !real.changed() {
        return Vec::new();
    }
    let is_at_once = habits.is_independent && task.options["parallelism"] == 3;
    let has_other_written = matches!(happened, Some(Event::OtherWrites(..)));
    let has_other_deleted = matches!(happened, Some(Event::OtherDeletes(..)));
    vec![
        ("one object", !task.is_list),
        ("a purge", task.options["purge"] == true),
        ("no purge", task.options["purge"] == false),
        ("a late server", habits.lag > 0),
        (
            "a folded name",
            habits.folds_names && task.has_odd_spelling(),
        ),
        ("a cascade", habits.children == Children::GoAlong),
        ("a second writer", has_other_written),
        ("a deletion by another", has_other_deleted),
        ("an order", habits.is_ordered && task.is_list),
        ("writes at once", is_at_once && !habits.is_batched),
        ("a batch", habits.is_batched && task.is_list),
    ]
}

fn assert_in_order(server: &Simulated, task: &RandomTask, case: &str) {
    let wanted = task.present(server);
    let mut names = server.names();
    names.retain(|name| wanted.contains(name));
    assert_eq!(names, wanted, "{case}");
}
