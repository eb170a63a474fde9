mod greeting;

ansible_module_core::main!(modules: [greeting::Greeting]);
