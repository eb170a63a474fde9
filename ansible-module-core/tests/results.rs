//! Results: fields that are left out, flattened or facts, and reading them back.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use ansible_module_core::__private::macros::FromOutput;
use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;
use ansible_module_core::testing::{Task, TaskResult, json};
use ansible_module_core::{OutputType, documentation, package};

/// Describe a disk.
#[derive(ModuleArgs)]
#[module(name = "disk", read_only)]
struct Disk {
    /// Keys to return.
    #[arg(default)]
    extra: Dict,
    /// Whether the disk is there.
    #[arg(default = false)]
    found: bool,
    /// A secret.
    token: Option<Secret<String>>,
}

#[derive(ModuleOutput, Debug, PartialEq)]
struct Output {
    /// Its label.
    #[output(omit_none)]
    label: Option<String>,
    #[output(flatten)]
    extra: Dict,
    /// Its serial number.
    #[output(rename = "serial")]
    number: Option<u32>,
    #[output(flatten)]
    geometry: Option<Geometry>,
    /// Facts about it.
    #[output(facts)]
    facts: Option<Facts>,
}

#[derive(ModuleOutput, Debug, PartialEq)]
struct Geometry {
    /// Number of sectors.
    sectors: u64,
}

#[derive(ModuleOutput, Debug, PartialEq)]
struct Facts {
    /// How it is attached.
    disk_bus: Bus,
}

#[derive(Choices, Debug, PartialEq)]
enum Bus {
    Sata,
}

fn output(found: bool, extra: Dict) -> Output {
    Output {
        label: found.then(|| "data".to_owned()),
        extra,
        number: found.then_some(7),
        geometry: found.then_some(Geometry { sectors: 64 }),
        facts: found.then_some(Facts {
            disk_bus: Bus::Sata,
        }),
    }
}

impl Module for Disk {
    type Output = Output;

    fn run(self, ctx: &mut Context) -> Result<Output> {
        if self.found {
            ctx.set_fact("disk_found", true);
            ctx.set_fact("disk_bus", "unknown");
        }
        Ok(output(self.found, self.extra))
    }
}

fn run(arguments: Value) -> TaskResult {
    Task::<Disk>::new(arguments).run()
}

fn whole(result: &TaskResult) -> Value {
    result.to_string().parse().unwrap()
}

#[test]
fn only_a_plain_none_is_returned_as_null() {
    let expected = json!({"changed": false, "failed": false, "serial": null});
    assert_eq!(whole(&run(json!({}))), expected);
}

#[test]
fn flattened_keys_stand_among_the_others() {
    let result = run(json!({"found": true, "extra": {"vendor": "acme", "msg": "hello"}}));
    assert_eq!(result["label"], json!("data"));
    assert_eq!(result["sectors"], json!(64));
    assert_eq!(result["vendor"], json!("acme"));
    assert_eq!(result.msg(), "hello");
}

#[test]
fn a_free_form_key_cannot_steer_ansible_or_pose_as_a_field() {
    let for_ansible = [
        "changed",
        "failed",
        "failed_when_result",
        "started",
        "rc",
        "msg",
        "ansible_facts",
        "_ansible_no_log",
        "__ansible_type",
    ];
    for key in for_ansible.into_iter().chain(["label", "sectors"]) {
        let result = run(json!({"extra": {key: 1}}));
        let renamed = format!("returned_{key}");
        let expected = json!({"changed": false, "failed": false, "serial": null, renamed: 1});
        assert_eq!(whole(&result), expected);
    }
}

#[test]
fn a_renamed_key_replaces_no_other() {
    let result = run(json!({"extra": {"changed": 1, "returned_changed": 2}}));
    assert_eq!(result["returned_changed"], json!(1));
    assert_eq!(result["returned_returned_changed"], json!(2));
}

#[test]
fn a_secret_in_a_free_form_key_is_masked() {
    let result = run(json!({"token": "open-sesame", "extra": {"for open-sesame": 1}}));
    assert_eq!(result["for ********"], json!(1), "{result}");

    let result = run(json!({"token": "serial", "found": true}));
    assert_eq!(result["serial"], json!(7), "{result}");
}

#[test]
fn the_outputs_facts_join_those_that_were_set() {
    let facts = json!({"disk_found": true, "disk_bus": "sata"});
    assert_eq!(run(json!({"found": true}))["ansible_facts"], facts);
}

#[test]
fn the_documentation_says_when_each_key_is_returned() {
    let yaml = documentation::<Disk>(package!());
    let (_, returned) = yaml.split_once("RETURN:\n").unwrap();
    let expected = "  label:
    description:
      - Its label.
    type: str
    returned: success, when there is a value
  serial:
    description:
      - Its serial number.
    type: int
    returned: success, and may be null
  sectors:
    description:
      - Number of sectors.
    type: int
    returned: success, when there is a value
  ansible_facts:
    description:
      - Facts about it.
    type: dict
    contains:
      disk_bus:
        description:
          - How it is attached.
        type: str
        returned: success
    returned: success, when there is a value
";
    assert_eq!(returned, expected);
}

/// Describe all disks.
#[derive(ModuleArgs)]
#[module(name = "disks", read_only)]
struct Disks;

#[derive(ModuleOutput)]
struct Partition {
    /// Its size.
    size: u64,
}

#[derive(ModuleArgs, Properties)]
struct Quota {
    /// Its limit.
    limit: Option<u64>,
}

#[derive(ModuleArgs, Properties)]
struct Quotas {
    /// Quotas by user.
    quotas: Option<BTreeMap<String, Quota>>,
}

#[derive(ModuleOutput)]
struct Tables {
    /// Partitions by disk.
    partitions: BTreeMap<String, Vec<Partition>>,
    #[output(flatten)]
    quotas: Quotas,
}

impl Module for Disks {
    type Output = Option<Tables>;

    fn run(self, _: &mut Context) -> Result<Option<Tables>> {
        Ok(None)
    }
}

#[test]
fn a_struct_inside_a_map_is_documented() {
    let yaml = documentation::<Disks>(package!());
    for (text, key) in [
        ("Partitions by disk.", "size"),
        ("Quotas by user.", "limit"),
    ] {
        let expected = format!(
            "      - {text}
      - Each inner value has the keys below.
    type: dict
    contains:
      {key}:
"
        );
        assert!(yaml.contains(&expected), "{yaml}");
    }
}

#[derive(ModuleOutput, Debug, PartialEq)]
struct Collections {
    /// Addresses by name.
    addresses: BTreeMap<String, BTreeSet<IpAddr>>,
    /// Disks.
    disks: Vec<Output>,
    /// A word.
    word: &'static str,
}

/// It cannot be read back, and must compile all the same.
#[derive(ModuleOutput)]
struct Borrowed {
    /// Numbers.
    numbers: &'static [u8],
}

#[test]
fn an_output_is_read_back_as_it_was() {
    let local = IpAddr::from([127, 0, 0, 1]);
    let original = Collections {
        addresses: BTreeMap::from([("local".to_owned(), BTreeSet::from([local]))]),
        disks: vec![
            output(true, Dict::new().with("vendor", "acme")),
            output(false, Dict::new()),
        ],
        word: "spare",
    };
    let read = Collections::from_output(original.to_output()).unwrap();
    assert_eq!(read, original);

    let borrowed = Borrowed { numbers: &[1] };
    assert_eq!(borrowed.to_output(), json!({"numbers": [1]}));
}

#[test]
fn a_value_that_cannot_be_read_back_is_named() {
    let error = Output::from_output(json!({"serial": -1})).unwrap_err();
    assert_eq!(
        error.to_string(),
        "in `serial`: it must be an integer from 0 to 4294967295, got -1"
    );
}
