//! Random tasks against random awkward servers, judged by what each server then holds.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::fake::{self, Fake, Update, stored};
use crate::thing::task;

/// Each option with a few values, which the server stores as they are.
fn options() -> Json {
    json!({
        "note": ["a", "b", "7"],
        "tier": ["silver", "gold"],
        "active": [true, false],
        "count": [0, 1, 2],
        "ratio": [0.5, 1.5],
        "tags": [[], ["a"], ["b", "a"], ["c", "b"]],
        "config": [{}, {"a": 1}, {"a": 2, "b": 3}],
        "synonyms": [{}, {"a": ["b"]}, {"a": ["c", "b"], "d": ["e"]}],
        "quota": [{"hard": 1}, {"hard": 2}],
        "extra": [{"a": {"b": "x"}}, {"a": {"c": "y"}}, {"d": ["z"]}],
    })
}

fn some_options(random: &mut Rng) -> Json {
    let mut chosen = json!({});
    for (name, values) in options().as_object().unwrap() {
        if random.u8(..3) == 0 {
            chosen[name] = random.choice(values.as_array().unwrap()).unwrap().clone();
        }
    }
    chosen
}

/// What the manual promises: a map or a block is merged, unless it is exact, and all else is replaced.
fn promised(before: &Json, wanted: &Json) -> Json {
    let mut after = before.clone();
    fake::merge(&mut after, wanted.clone());
    if let Some(exact) = wanted.get("synonyms") {
        after["synonyms"] = exact.clone();
    }
    after
}

/// An object without what makes no difference: the form of its values, the order of its set, and what is empty.
fn meaning(value: &Json) -> Json {
    match value {
        Json::Object(object) => {
            let mut kept = serde_json::Map::new();
            for (key, value) in object {
                let mut value = meaning(value);
                if let ("tags", Json::Array(tags)) = (key.as_str(), &mut value) {
                    tags.sort_by_key(Json::to_string);
                }
                if key != "revision"
                    && ![json!({}), json!([]), json!("false"), json!("0")].contains(&value)
                {
                    kept.insert(key.clone(), value);
                }
            }
            kept.into()
        }
        Json::Array(items) => items.iter().map(meaning).collect(),
        Json::String(_) => value.clone(),
        other => other.to_string().into(),
    }
}

#[test]
fn the_server_ends_up_as_promised_and_loses_nothing() {
    let mut random = Rng::with_seed(21);
    let mut changed = 0;
    for _ in 0..100 {
        let ways = [
            (Update::Merge, "merges"),
            (Update::ReplaceKeys, "replaces_keys"),
            (Update::ReplaceObject, "replaces_object"),
        ];
        let (update, server) = random.choice(ways).unwrap();
        let mut object = some_options(&mut random);
        fake::merge(
            &mut object,
            json!({"owner": "ann", "quota": {"unit": "GB"}, "config": {"z": 9}}),
        );
        if random.bool() {
            fake::merge(&mut object, json!({"tier": "bronze", "limit": "unlimited"}));
        }
        fake::FAKE.set(Fake {
            objects: [("it".into(), object)].into(),
            update,
            stringifies: random.bool(),
            omits_zeroes: random.bool(),
            reorders: random.bool(),
            adds: random.bool().then(|| json!({"revision": 1})),
            ..Fake::default()
        });

        for _ in 0..3 {
            let before = stored();
            let mut arguments = some_options(&mut random);
            let expected = meaning(&promised(&before, &arguments));
            arguments["server"] = json!(server);
            let case = format!("{arguments} on {before}");

            let task = task(arguments);
            let dry = task.check();
            assert_eq!(stored(), before, "{case}");
            let real = task.run();
            assert!(
                !real.failed() && real.warnings().is_empty(),
                "{case}: {real}"
            );
            assert_eq!(meaning(&stored()), expected, "{case}");
            assert_eq!(real.changed(), expected != meaning(&before), "{case}");
            assert_eq!(
                (dry.changed(), &dry["diff"]),
                (real.changed(), &real["diff"]),
                "{case}"
            );
            assert!(!task.run().changed(), "{case}");
            changed += usize::from(real.changed());
        }
    }
    assert!((150..290).contains(&changed), "{changed}");
}
