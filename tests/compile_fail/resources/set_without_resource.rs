use ansible_module_core::resource::ResourceSet;

struct Users;

impl ResourceSet for Users {}

fn main() {}
