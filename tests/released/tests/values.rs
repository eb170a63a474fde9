//! Values, errors and the small types, with the expressions that rely on type inference.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use ansible_module_core::prelude::*;
use ansible_module_core::{ArgType, BitSize, ByteSize, JsonArg, JsonText, OutputType, Parsed};
use ansible_module_core::{ControllerFile, command, files, http};
use released::declarations::{Everything, State, Summary};

#[test]
fn values_convert_and_compare() {
    let value: Value = r#"{"a": [1, 2.5, "x", true, null]}"#.parse().unwrap();
    assert!(value["a"][0] == 1.into());
    assert!(value["a"][2] == "x".into());
    assert!(value["a"][3] == true.into());
    assert_eq!(value["a"][4], Default::default());
    assert_eq!(value["a"][2], "\"x\"".parse().unwrap());
    assert_eq!(value["a"][1].as_f64(), Some(2.5));
    assert_eq!(value["a"][3].as_bool(), Some(true));
    assert!(value["b"][9].is_null() && value.as_dict().is_some());
    assert!(matches!(value["a"], Value::List(_)));
    assert_eq!(Value::from_serialize(&value).unwrap(), value);
    assert_eq!(value["a"][0].deserialize::<u8>().unwrap(), 1);
    assert_eq!(Value::deserialize::<u8>(&value["a"][0]).unwrap(), 1);
    assert_eq!(Value::from(serde_json::to_value(&value).unwrap()), value);
    assert_eq!(
        Value::from(vec![Some(Path::new("/")), None]).to_string(),
        r#"["/", null]"#
    );
    assert_eq!([1_u64].into_iter().collect::<Value>(), vec![1].into());
    assert!(matches!(Value::from(u64::MAX), Value::BigInt { .. }));
    assert_ne!(Value::Bytes(vec![255]), Value::String(String::new()));
}

#[test]
fn a_dict_keeps_its_order() {
    let mut dict: Dict = [("b", 1), ("a", 2)].into_iter().collect();
    dict.extend([("c", 3)]);
    assert_eq!(dict.insert("b", 4), Some(Value::Int(1)));
    *dict.get_mut("c").unwrap() = Value::Null;
    dict.iter_mut()
        .for_each(|(_, value)| *value = value.clone());
    assert_eq!(dict.remove("a").as_ref(), Some(&2.into()));
    assert!(dict.contains_key("c") && dict.get("a").is_none() && !dict.is_empty());
    assert_eq!(
        (dict.len(), dict.iter().next()),
        (2, Some(("b", &dict["b"])))
    );
    assert_eq!(dict.to_string(), r#"{"b": 4, "c": null}"#);
    assert_eq!(format!("{dict:?}"), r#"{"b": Int(4), "c": Null}"#);
    let entries: std::vec::IntoIter<(String, Value)> = dict.into_iter();
    assert_eq!(entries.as_slice()[0].0, "b");
}

#[test]
fn errors_come_from_many_types() {
    let boxed: Box<dyn std::error::Error> = "boxed".into();
    let errors: [Error; 4] = [
        boxed.into(),
        "text".into(),
        String::from("string").into(),
        std::io::Error::other("io").into(),
    ];
    let messages = errors.map(|error| error.context("outer").to_string());
    assert_eq!(
        messages,
        ["outer: boxed", "outer: text", "outer: string", "outer: io"]
    );
    let error = None::<u8>
        .with_context(|| "none")
        .unwrap_err()
        .with_field("n", 1);
    assert_eq!(error.field("n"), Some(&Value::Int(1)));
    assert_eq!(format!("{error:?}"), "none");
}

#[test]
fn small_types_keep_their_methods() {
    assert_eq!(ByteSize::new(1).get() + BitSize::new(2).get(), 3);
    assert_eq!(JsonText::new("1").as_str(), JsonArg::new("1").as_str());
    assert_eq!(
        (*Parsed::new('a'), Parsed::new('b').into_inner()),
        ('a', 'b')
    );
    assert_eq!(ControllerFile::new("a").name(), "a");
    assert!(Secret::new(1).clone() == Secret::new(1));
    assert_eq!(State::BuildDep.as_str(), "build-dep");
    assert_eq!(serde_json::to_string(&State::Absent).unwrap(), "\"absent\"");
}

#[test]
fn types_keep_their_traits() {
    fn plain_data<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn shareable<T: Send + Sync>() {}
    fn declared<A: ModuleArgs + ArgType, O: ModuleOutput + OutputType, C: Choices>() {}

    plain_data::<(Value, Dict, Error, Secret<String>, Permit)>();
    plain_data::<(command::Command, command::Output, http::UrlOptions)>();
    plain_data::<(files::File, files::Directory, files::Link, files::Outcome)>();
    shareable::<(Context, http::Client, http::Response)>();
    shareable::<http::Request<'static, http::Writes>>();
    declared::<Everything, Summary, State>();
}
