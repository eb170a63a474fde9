//! A plugin's documentation as the Python variables that `ansible-doc` reads.

use ansible_module_core::__private::tool::to_yaml;

use crate::describe::Plugin;

pub fn python_docs(plugin: &Plugin) -> String {
    let mut source = String::new();
    for (name, section) in plugin.docs.iter() {
        let text = match section.as_dict() {
            Some(mapping) => to_yaml(mapping),
            None => section.as_str().unwrap_or_default().into(),
        };
        // A line of the documentation may have any length.
        source += &format!("{name} = {}  # noqa: E501\n\n", python_string(&text));
    }
    source
}

/// Raw where it can be, since `ansible-doc -l` reads the lines of the source as YAML.
fn python_string(text: &str) -> String {
    let text = format!("\n{}\n", text.strip_suffix('\n').unwrap_or(text));
    for quotes in ["\"\"\"", "'''"] {
        if !text.contains(quotes) && !text.contains(is_unprintable) {
            return format!("r{quotes}{text}{quotes}");
        }
    }

    let mut escaped = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            escaped += &format!("\\x{:02x}", u32::from(character));
            continue;
        }
        if matches!(character, '\\' | '\'') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    format!("'''{escaped}'''")
}

fn is_unprintable(character: char) -> bool {
    character.is_control() && character != '\n'
}

#[cfg(test)]
mod tests {
    use super::python_string;

    #[test]
    fn no_text_can_end_the_string() {
        assert_eq!(python_string("a\\b\n"), "r\"\"\"\na\\b\n\"\"\"");
        assert_eq!(python_string("\"\"\""), "r'''\n\"\"\"\n'''");
        assert_eq!(python_string("'\\\0"), "'''\n\\'\\\\\\x00\n'''");
    }
}
