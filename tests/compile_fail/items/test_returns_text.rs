/// A function.
#[ansible_module_core::jinja_test]
fn convert(
    /// Text.
    text: String,
) -> String {
    text
}

fn main() {}
