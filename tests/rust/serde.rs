//! Values from serde types, and the mapping that holds them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ansible_module_core::{Dict, Value};

#[derive(Debug, PartialEq, serde::Deserialize, serde::Serialize)]
enum Shape {
    Unit,
    Newtype(Option<char>),
    Tuple(u64, f32),
    Struct {
        z: (),
        a: BTreeMap<i8, (bool, String)>,
    },
}

#[test]
fn a_serde_type_has_the_shape_that_it_has_in_json() {
    let entries = BTreeMap::from([(-1, (true, "é".into()))]);
    let shapes = vec![
        Shape::Unit,
        Shape::Newtype(Some('x')),
        Shape::Tuple(u64::MAX, 0.1),
        Shape::Struct { z: (), a: entries },
    ];
    let value = Value::from_serialize(&shapes).unwrap();
    let json = serde_json::to_string(&shapes).unwrap();
    let expected: Value = json.parse().unwrap();
    assert_eq!(value.to_string(), expected.to_string());
    assert_eq!(value.deserialize::<Vec<Shape>>().unwrap(), shapes);
}

#[test]
fn a_large_mapping_keeps_its_order_and_finds_its_keys() {
    let mut dict: Dict = (0..40).map(|number| (number.to_string(), number)).collect();
    for even in (0..40).step_by(2) {
        assert_eq!(dict.remove(&even.to_string()), Some(even.into()));
    }
    assert_eq!(dict.insert("1", 1), Some(1.into()));
    assert_eq!(dict.insert("41", 41), None);

    let mut numbers = Vec::new();
    for (key, value) in &dict {
        assert_eq!(dict[key], *value);
        assert_eq!(key, value.to_string());
        numbers.push(value.as_i64().unwrap());
    }
    let odd_numbers: Vec<i64> = (1..42).step_by(2).collect();
    assert_eq!(numbers, odd_numbers);
}

#[test]
fn a_serde_type_can_hold_free_form_data() {
    #[derive(serde::Deserialize)]
    struct Reply {
        labels: Dict,
        extra: Value,
    }

    let labels = r#"{"z": 1, "a": {"y": null, "b": true}}"#;
    let extra = r#"[-1, 18446744073709551615, 0.5, "x"]"#;
    let reply: Reply =
        serde_json::from_str(&format!(r#"{{"labels": {labels}, "extra": {extra}}}"#)).unwrap();
    assert_eq!(reply.labels.to_string(), labels);
    assert_eq!(reply.extra.to_string(), extra);

    let error = reply.extra.deserialize::<Dict>().unwrap_err().to_string();
    assert!(error.contains("expected a mapping"), "{error}");
}

#[test]
fn collections_become_values_in_a_stable_order() {
    let dict = Dict::new()
        .with("set", BTreeSet::from(["b", "a"]))
        .with("array", [2, 1])
        .with("slice", ["x"].as_slice());
    assert_eq!(
        dict.to_string(),
        r#"{"set": ["a", "b"], "array": [2, 1], "slice": ["x"]}"#
    );

    let set: HashSet<i32> = (0..50).collect();
    assert_eq!(Value::from(set), (0..50).collect::<Value>());

    let entries = (10..50).map(|number| (number.to_string(), number));
    let map: HashMap<String, i32> = entries.clone().collect();
    let sorted: Dict = entries.collect();
    assert_eq!(Value::from(map).to_string(), sorted.to_string());
}

#[test]
fn text_equals_only_the_same_text() {
    let value = Value::from(["1".into(), Value::Int(1)]);
    assert_eq!("1", value[0]);
    assert_eq!(*"1", value[0]);
    assert_ne!("2", value[0]);
    assert_ne!("1", value[1]);
}

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(dead_code)]
struct Listing {
    ids: Option<Vec<u32>>,
    shapes: Option<BTreeMap<String, Shape>>,
    owner: Option<Owner>,
}

#[derive(Debug, serde::Deserialize)]
#[serde(try_from = "String")]
struct Owner;

impl TryFrom<String> for Owner {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Err(format!("nobody is called {name:?}"))
    }
}

#[test]
fn a_value_that_does_not_fit_is_located_and_not_quoted() {
    let error_of = |json: &str| {
        let value: Value = json.parse().unwrap();
        value.deserialize::<Listing>().unwrap_err().to_string()
    };
    for (json, expected) in [
        (r#""a-stored-token""#, "expected struct Listing, found text"),
        (
            r#"{"ids": [1, "a-stored-token"]}"#,
            "at ids[1]: expected u32, found text",
        ),
        (
            r#"{"ids": [98765432109876]}"#,
            "at ids[0]: expected u32, found an integer that does not fit",
        ),
        (
            r#"{"ids": {"a": 1}}"#,
            "at ids: expected a sequence, found a mapping",
        ),
        (
            r#"{"shapes": {"a": "a-stored-token"}}"#,
            "at shapes.a: expected one of Unit, Newtype, Tuple, Struct",
        ),
        (
            r#"{"shapes": {"a": {"Tuple": [1, true]}}}"#,
            "at shapes.a.Tuple[1]: expected f32, found a boolean",
        ),
        (
            r#"{"shapes": {"a": {"Struct": {"z": null}}}}"#,
            "at shapes.a.Struct: missing field `a`",
        ),
        (
            r#"{"owner": "a-stored-token"}"#,
            "at owner: nobody is called \"********\"",
        ),
        (
            r#"{"owner": "a-\"stored\"-token"}"#,
            "at owner: nobody is called \"********\"",
        ),
    ] {
        assert_eq!(error_of(json), expected);
    }
    let error = Value::from(["a-stored-token"]).deserialize::<Vec<u32>>();
    assert_eq!(
        error.unwrap_err().to_string(),
        "at [0]: expected u32, found text"
    );
}

#[test]
fn a_value_fits_the_types_that_its_json_fits() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(u8),
        Tagged { shape: Shape },
    }
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
    enum Side {
        Left,
    }
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
    struct Id(u64);

    fn assert_as_json<T: serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>() {
        for json in [
            "null",
            "true",
            "7",
            "-7",
            "7.0",
            "0.5",
            "18446744073709551615",
            "18446744073709551616",
            r#""Unit""#,
            r#""x""#,
            "[]",
            "[7]",
            "[7, 8]",
            "[7, 8, 9]",
            "{}",
            r#"{"7": 1}"#,
            r#"{"true": 1}"#,
            r#"{"Left": 1}"#,
            r#"{"Unit": null}"#,
            r#"{"Unit": 1}"#,
            r#"{"Newtype": null}"#,
            r#"{"Unit": null, "Newtype": null}"#,
            r#"{"shape": {"Tuple": [1, 2]}}"#,
        ] {
            let value: Value = json.parse().unwrap();
            let expected = serde_json::from_str::<T>(json).ok();
            let name = std::any::type_name::<T>();
            assert_eq!(value.deserialize::<T>().ok(), expected, "{json} as {name}");
        }
    }
    assert_as_json::<()>();
    assert_as_json::<Option<u64>>();
    assert_as_json::<u128>();
    assert_as_json::<i128>();
    assert_as_json::<f64>();
    assert_as_json::<char>();
    assert_as_json::<(u8, u8)>();
    assert_as_json::<Id>();
    assert_as_json::<Shape>();
    assert_as_json::<Either>();
    assert_as_json::<BTreeMap<Id, u8>>();
    assert_as_json::<BTreeMap<bool, u8>>();
    assert_as_json::<BTreeMap<Side, u8>>();
    assert_as_json::<BTreeMap<String, u8>>();
    assert_as_json::<serde_json::Value>();
}
