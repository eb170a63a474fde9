/// Double a number.
#[ansible_module_core::filter(read_only, sandbox)]
fn double(
    /// The number.
    number: u32,
) -> u32 {
    number * 2
}

ansible_module_core::main!(filters: [double]);
