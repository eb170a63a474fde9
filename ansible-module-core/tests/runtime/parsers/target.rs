//! Feeds one input to every parser that this crate has of its own.

use ansible_module_core::__private::tool::{Kind, Mode, Rules, coerce, parse_arguments, validate};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::Task;

/// Fail with the text, masked.
#[derive(ModuleArgs)]
#[module(name = "mask")]
struct Mask {
    /// Text.
    text: String,
    /// Text.
    token: Secret<String>,
}

impl Module for Mask {
    type Output = ();

    fn run(self, _: &mut Context) -> Result<()> {
        Err(Error::msg(self.text))
    }
}

pub fn exercise(input: &[u8]) {
    if let Ok(arguments) = parse_arguments(input) {
        let written = arguments.to_string();
        assert!(written.is_ascii());
        let again: Value = written.parse().unwrap();
        assert_eq!(
            again.to_string().parse::<Value>().unwrap().to_string(),
            again.to_string()
        );
        if let (Ok(spec), Some(params)) = (
            ansible_module_core::__private::tool::spec_from_python(&again),
            again["params"].as_dict(),
        ) {
            validate(
                &spec,
                params.clone(),
                Rules {
                    mode: Mode::Task,
                    ..Rules::EXAMPLE
                },
            );
        }
    }
    let text = String::from_utf8_lossy(input);
    for kind in [
        Kind::Dict,
        Kind::Int,
        Kind::Float,
        Kind::Bool,
        Kind::Bytes,
        Kind::Bits,
        Kind::Path,
    ] {
        // `~user` would ask the system about each made-up name.
        let mut value = Value::from(text.trim_start_matches('~'));
        if coerce(&mut value, kind, false, &|name| {
            (name == "A").then(|| b"a".into())
        })
        .is_ok()
        {
            coerce(&mut value, Kind::Str, false, &|_| None).unwrap();
        }
    }
    let token = String::from_iter(text.chars().rev().take(5));
    assert!(
        Task::<Mask>::new(Dict::new().with("text", &*text).with("token", token))
            .run()
            .failed()
    );
}
