//! Values from serde types, and the mapping that holds them.

use std::collections::BTreeMap;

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
    assert_eq!(
        value.to_string(),
        serde_json::to_string(&shapes)
            .unwrap()
            .parse::<Value>()
            .unwrap()
            .to_string()
    );
    assert_eq!(value.deserialize::<Vec<Shape>>().unwrap(), shapes);
}

#[test]
fn a_large_mapping_keeps_its_order_and_finds_its_keys() {
    let mut dict = Dict::from_iter((0..40).map(|number| (number.to_string(), number)));
    (0..40)
        .step_by(2)
        .for_each(|even| assert_eq!(dict.remove(&even.to_string()), Some(even.into())));
    assert_eq!(
        (dict.insert("1", 1), dict.insert("41", 41)),
        (Some(1.into()), None)
    );
    assert!(
        dict.iter()
            .all(|(key, value)| dict[key] == *value && key == value.to_string())
    );
    assert!(
        dict.iter()
            .map(|(_, value)| value.as_i64().unwrap())
            .eq((1..42).step_by(2))
    );
}
