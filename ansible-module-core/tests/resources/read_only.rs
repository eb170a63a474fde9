//! A module that reconciles a resource, though it has promised to change nothing.

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};

use crate::fake;
use crate::thing::ThingModule;

/// Look at the thing.
#[derive(ModuleArgs)]
#[module(name = "thing_info", read_only)]
struct ThingInfo {
    /// The task for the thing.
    task: ThingModule,
}

impl Module for ThingInfo {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        self.task.run(ctx)?;
        Ok(())
    }
}

#[test]
fn it_fails_and_writes_nothing() {
    fake::given(serde_json::json!({}));
    let result = Task::<ThingInfo>::new(json!({"task": {"state": "absent"}})).run();
    assert!(result.failed(), "{result}");
    assert!(result.msg().contains("declared `read_only`"), "{result}");
    assert_eq!(fake::requests(), [""; 0]);
}
