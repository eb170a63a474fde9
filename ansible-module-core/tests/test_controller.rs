//! Inventories and lookups, run by the test kit.

use std::panic::{RefUnwindSafe, UnwindSafe};

use ansible_module_core::controller::{
    Controller, Inventory, InventoryData, Lookup, LookupContext,
};
use ansible_module_core::prelude::*;
use ansible_module_core::testing::{TestController, json};

/// Put one host into one group.
#[derive(ModuleArgs)]
#[module(name = "single")]
struct Single {
    /// The host.
    #[arg(alias = "name", var = "single_host", env = "SINGLE_HOST")]
    host: String,
    /// Its group.
    #[arg(default = "web")]
    group: String,
    /// A secret, which it rejects.
    token: Option<Secret<String>>,
}

impl Inventory for Single {
    fn run(self, ctx: &mut LookupContext, _: &Controller) -> Result<InventoryData> {
        if let Some(token) = self.token {
            ctx.warn(format!("trying {}", token.expose()));
            return Err(Error::msg(format!("{} has expired", token.expose())));
        }
        let mut inventory = InventoryData::new();
        inventory.add_host_to_group(&self.host, &self.group);
        inventory.add_host_to_group(&self.host, &self.group);
        inventory.add_host(&self.host, Dict::new().with("port", 22).with("rack", 1));
        inventory.add_host(&self.host, Dict::new().with("rack", 2));
        inventory.add_group_to_group(&self.group, "site");
        inventory.add_group("site", Dict::new().with("region", "north"));
        Ok(inventory)
    }
}

/// Ask the controller.
#[derive(ModuleArgs)]
#[module(name = "ask")]
struct Ask {
    /// What the terms name: files, templates or variables.
    source: String,
}

impl Lookup for Ask {
    type Term = String;
    type Item = Value;

    fn run(
        self,
        names: Vec<String>,
        _: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for name in names {
            items.push(match self.source.as_str() {
                "file" => String::from_utf8(controller.read_file(name)?)?.into(),
                "template" => controller.render_template(name)?.into(),
                "variable" => controller.variable(&name)?.unwrap_or_default(),
                other => panic!("no source {other}"),
            });
        }
        Ok(items)
    }
}

/// Authors may rely on these, so what stands behind a `Controller` must keep them.
const _: () = {
    const fn is_shareable<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    is_shareable::<Controller<'_>>();
};

#[test]
fn what_is_added_twice_is_merged() {
    let result = TestController::new().inventory::<Single>(json!({"host": "a"}));
    assert!(!result.failed());
    assert_eq!(result["hosts"], json!({"a": {"port": 22, "rack": 2}}));
    assert_eq!(
        result["groups"],
        json!({
            "web": {"hosts": ["a"], "children": [], "vars": {}},
            "site": {"hosts": [], "children": ["web"], "vars": {"region": "north"}},
        })
    );
}

#[test]
fn names_that_ansible_would_misread_are_rejected() {
    let cases = [
        (" ", "web", r#"the host name " " is empty"#),
        ("a", "", r#"the group name "" is empty"#),
        ("a\n", "web", "has a control character"),
        ("{{ 6*7 }}", "web", "could be taken for a template"),
        ("a", "{% x %}", "could be taken for a template"),
        ("#jinja2:x", "web", "could be taken for a template"),
        ("web", "web", "is also the name of a group"),
        ("all", "web", "is also the name of a group"),
        ("ungrouped", "web", "is also the name of a group"),
    ];
    for (host, group, ending) in cases {
        let options = json!({"host": host, "group": group});
        let result = TestController::new().inventory::<Single>(options);
        assert!(result.msg().ends_with(ending), "{host:?}: {result}");
    }
}

#[test]
fn an_option_comes_from_the_call_then_a_variable_then_the_environment() {
    let host = |controller: &TestController, options| {
        controller.inventory::<Single>(options)["groups"]["web"]["hosts"][0].clone()
    };
    let controller = TestController::new().env("SINGLE_HOST", "from-env");
    assert_eq!(host(&controller, json!({})), json!("from-env"));

    let controller = controller.variable("single_host", "from-var");
    assert_eq!(host(&controller, json!({})), json!("from-var"));
    assert_eq!(host(&controller, json!({"name": "given"})), json!("given"));
}

#[test]
fn options_are_validated() {
    let result = TestController::new().inventory::<Single>(json!({}));
    assert_eq!(result.msg(), "missing required arguments: host");

    let result = TestController::new().lookup::<Ask>(["a"], json!({"source": "file", "x": 1}));
    let expected = "Unsupported parameters for (ask) lookup: x.";
    assert!(result.msg().starts_with(expected), "{result}");
}

#[test]
fn errors_and_warnings_are_masked() {
    let options = json!({"host": "a", "token": "tok-4711"});
    let result = TestController::new().inventory::<Single>(options);
    assert!(result.failed());
    assert_eq!(result.msg(), "******** has expired");
    assert_eq!(result.warnings(), ["trying ********"]);
}

#[test]
fn a_lookup_finds_files_in_the_search_directories() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("files")).unwrap();
    for (name, text) in [("files/a", "inner"), ("a", "outer"), ("b", "beside")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options = || json!({"source": "file"});

    let controller = TestController::new().search_dir(folder.path());
    let result = controller.lookup::<Ask>(["a", "b"], options());
    assert_eq!(result["items"], json!(["inner", "beside"]));

    let result = TestController::new().lookup::<Ask>([folder.path().join("a")], options());
    assert_eq!(result["items"], json!(["outer"]));

    let result = controller.lookup::<Ask>(["Cargo.toml"], options());
    assert_eq!(result.msg(), "Could not find or access 'Cargo.toml'");
}

#[test]
fn a_lookup_gets_the_tests_templates_and_variables() {
    let controller = TestController::new()
        .rendered_template("motd.j2", "Welcome")
        .variable("port", 22);

    let result = controller.lookup::<Ask>(["motd.j2"], json!({"source": "template"}));
    assert_eq!(result["items"], json!(["Welcome"]));

    let result = controller.lookup::<Ask>(["port", "other"], json!({"source": "variable"}));
    assert_eq!(result["items"], json!([22, null]));
}

#[test]
fn a_panic_is_a_failure() {
    let result = TestController::new().lookup::<Ask>(["a"], json!({"source": "oracle"}));
    assert_eq!(result.msg(), "panicked: no source oracle");
}
