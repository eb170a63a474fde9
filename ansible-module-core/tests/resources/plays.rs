//! Dry runs of several tasks, against the awkward servers.

use ansible_module_core::testing::{DryRun, TaskResult};
use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::simulated::generator::{self, RandomTask};
use crate::simulated::modules::account;
use crate::simulated::server::{Children, Habits, Listing, Simulated, merge};

const PLAYS: u64 = 150;

fn check(dry_run: &mut DryRun, server: &Simulated, task: &RandomTask) -> TaskResult {
    let mut arguments = task.options.clone();
    if task.is_list {
        arguments["entries"] = json!(task.items);
        return dry_run.check(&server.many(arguments));
    }
    merge(&mut arguments, task.items[0].clone());
    dry_run.check(&server.one(arguments))
}

/// A purge goes in the server's order, which a dry run knows only for an ordered list that is written in turn.
fn diffs(result: &TaskResult, is_in_order: bool) -> Vec<String> {
    let diff = &result["diff"];
    let entries = diff.as_list().unwrap_or(std::slice::from_ref(diff));
    let mut texts: Vec<String> = entries.iter().map(ToString::to_string).collect();
    texts.extend(account(result));
    if !is_in_order {
        texts.sort();
    }
    texts
}

#[test]
fn the_dry_run_of_a_play_tells_what_each_real_task_does() {
    let (mut failures, mut reliances) = (0, 0);
    for seed in 0..PLAYS {
        let random = &mut Rng::with_seed(seed);
        // No module knows what else a server deletes, nor what it would call a new object.
        let habits = Habits {
            children: Children::Stay,
            only_resets: random.u8(..8) == 0,
            lag: 0,
            ..generator::habits(random)
        };
        let server = generator::server(random, habits);
        let mut play = Vec::new();
        while play.len() < 5 {
            let mut task = generator::task(random);
            task.options["recreate"] = json!(!habits.only_resets && random.u8(..4) > 0);
            if !(habits.folds_names && task.has_odd_spelling()) {
                play.push(task);
            }
        }

        let before = server.objects();
        let dry_run = &mut DryRun::new();
        let dry: Vec<_> = play
            .iter()
            .map(|task| check(dry_run, &server, task))
            .collect();
        assert_eq!(server.writes(), [""; 0], "seed {seed}");

        for (index, (task, dry)) in play.iter().zip(dry).enumerate() {
            let real = task.run(&server, false);
            let case = format!(
                "seed {seed}\n{habits:?}\n{before:?}\n{:#?}\n{dry}\n{real}",
                &play[..=index]
            );
            for key in ["changed", "failed"] {
                assert_eq!(dry[key], real[key], "{key}, {case}");
            }
            let is_in_order = habits.is_ordered && !habits.is_independent;
            assert_eq!(
                diffs(&dry, is_in_order),
                diffs(&real, is_in_order),
                "{case}"
            );
            failures += usize::from(real.failed());
            reliances += usize::from(dry["based_on_prediction"] == true.into());
        }
    }
    assert!(failures > 10 && reliances > 250, "{failures}, {reliances}");
}

#[test]
fn what_has_really_changed_wins() {
    for listing in [Listing::Full, Listing::NamesOnly, Listing::OnlyWay] {
        let habits = Habits {
            listing,
            ..Habits::default()
        };
        let server = Simulated::start(
            habits,
            json!([{"name": "old"}, {"name": "gone"}, {"name": "other"}]),
        );
        let noted = |note: &str, names: &[&str]| -> Vec<Json> {
            names
                .iter()
                .map(|name| json!({"name": name, "note": note}))
                .collect()
        };
        let dry_run = &mut DryRun::new();
        let purge = json!({"entries": noted("predicted", &["old", "new", "other"]), "purge": true});
        dry_run.check(&server.many(purge.clone()));
        assert!(!dry_run.check(&server.many(purge.clone())).changed());

        let really = noted("real", &["old", "new", "gone"]);
        server.many(json!({"entries": really})).run();
        for entry in really {
            let result = dry_run.check(&server.one(entry));
            assert!(!result.changed(), "{listing:?}: {result}");
            assert!(result["based_on_prediction"].is_null(), "{listing:?}");
        }
        assert_eq!(
            account(&dry_run.check(&server.many(purge))),
            [
                "old update done*",
                "new update done*",
                "other keep done",
                "gone delete done*"
            ],
            "{listing:?}"
        );
    }
}
