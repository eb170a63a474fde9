pub struct Hosts;

ansible_module_core::main!(gadgets: [Hosts]);
