//! An executable with each of the plugins.

use pinned::api::{Fetch, Listing};
use pinned::enums::Banner;
use pinned::on_controller::{Count, Machines};
use pinned::resources::{AccountInfo, AccountModule};
use pinned::results::{Careless, Survey};

ansible_module_core::main!(
    modules: [AccountInfo, AccountModule, Banner, Careless, Fetch, Listing, Survey],
    actions: [Count],
    inventories: [Machines],
);
