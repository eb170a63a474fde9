/// A function.
#[ansible_module_core::filter]
fn convert(
    /// Text.
    text: String,
) -> String {
    text
}

ansible_module_core::main!(tests: [convert]);
