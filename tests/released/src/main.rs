//! An executable with a plugin of each kind.

use released::declarations::Everything;
use released::on_controller::{Deploy, Lines, even, repeat};
use released::toolkit::{Files, Motto, Shell};

ansible_module_core::main!(
    modules: [Everything, Files, Motto, Shell],
    actions: [Deploy],
    filters: [repeat],
    tests: [even],
    lookups: [Lines],
);
