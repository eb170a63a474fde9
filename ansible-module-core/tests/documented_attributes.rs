//! What the documentation says of a module's deprecation and former names, its limits and its free-form options.

use std::time::{SystemTime, UNIX_EPOCH};

use ansible_module_core::prelude::*;
use ansible_module_core::testing::{Task, json};
use ansible_module_core::{ByteSize, documentation, package};

/// Manage a **bond** of [links](https://example.org/links).
///
/// Set `settings.mode` first, and then O(peers[].mode).
///
/// # See also
///
/// - M(ansible.builtin.copy): Copies `settings`.
/// - The kernel's manual.
#[derive(ModuleArgs)]
#[module(name = "bond", check_mode(partial = "It cannot test `peers`."))]
#[module(diff_mode(none), sandbox(writable = "/var/cache/bond"))]
#[module(deprecated(date = "2031-01-31", why = "Nobody *bonds*."))]
struct Bond {
    /// Settings.
    #[arg(documented_keys = Settings)]
    settings: Option<Dict>,
    /// Peers.
    #[arg(documented_keys = Settings)]
    peers: Option<Vec<Value>>,
    /// Login.
    #[arg(documented_keys = Login)]
    login: Option<Secret<Dict>>,
    /// When it began.
    #[arg(default = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs())]
    since: u64,
    /// Largest frame.
    #[arg(default = ByteSize::new(1500))]
    frame: ByteSize,
    /// When to set the password.
    #[arg(default = "always")]
    update_password: Update,
}

#[derive(ModuleArgs)]
struct Settings {
    /// How links are chosen. See O(delay).
    mode: u8,
    /// Delay.
    #[arg(default = 5)]
    delay: u8,
}

#[derive(ModuleArgs)]
struct Login {
    /// Password.
    password: Secret<String>,
}

#[derive(Choices)]
enum Update {
    Always,
    OnCreate,
}

#[derive(ModuleOutput)]
struct Seen {
    /// The settings as they arrived.
    settings: Option<Dict>,
    /// When it began.
    since: u64,
    /// When the password is set.
    update: Update,
}

impl Module for Bond {
    type Output = Seen;

    fn run(self, _: &mut Context) -> Result<Seen> {
        Ok(Seen {
            settings: self.settings,
            since: self.since,
            update: self.update_password,
        })
    }
}

/// Looks for each text in the documentation, whatever its indentation, line breaks and quotes.
#[track_caller]
fn assert_documented(texts: &[&str]) {
    let yaml = documentation::<Bond>(package!());
    let words: Vec<&str> = yaml.split_whitespace().collect();
    let line = words.join(" ").replace('"', "");
    for text in texts {
        assert!(line.contains(text), "{text} is not in {yaml}");
    }
}

#[test]
fn the_short_description_is_plain_text() {
    assert_documented(&["short_description: Manage a bond of links description:"]);
}

#[test]
fn prose_under_see_also_stays_in_the_description() {
    assert_documented(&[
        "- B(See also) - The kernel's manual.",
        "seealso: - module: ansible.builtin.copy description: Copies O(settings).",
    ]);
}

#[test]
fn a_deprecation_always_has_an_alternative() {
    assert_documented(&["why: Nobody I(bonds). alternative: There is none."]);
}

#[test]
fn the_limits_of_each_mode_are_stated() {
    assert_documented(&[
        "support: partial details: - It cannot test O(peers).",
        "Check mode is enforced",
        "They may still write under V(/var/cache/bond).",
        "or would change. support: none",
    ]);
}

#[test]
fn documented_keys_are_suboptions_in_the_documentation() {
    assert_documented(&[
        "Set O(settings.mode) first, and then O(peers[].mode).",
        "type: dict suboptions: mode: description: - How links are chosen. See O(settings.delay).",
        "elements: raw suboptions: mode: description: - How links are chosen. See O(peers[].delay).",
    ]);
}

#[test]
fn documented_keys_are_neither_validated_nor_filled_in() {
    let settings = json!({"mode": "fast", "other": 1});
    let result = Task::<Bond>::new(json!({"settings": settings, "peers": [{}, 2]})).run();
    assert_eq!(result["settings"], settings, "{result}");
}

#[test]
fn a_default_from_a_function_applies_and_is_not_documented() {
    assert_documented(&[
        "- The default is computed when the task runs. type: int frame:",
        "type: bytes default: 1500",
    ]);
    let result = Task::<Bond>::new(json!({})).run();
    assert!(result["since"].as_i64().unwrap() > 1_700_000_000);
}

#[test]
fn a_choice_is_no_secret_whatever_its_name() {
    let result = Task::<Bond>::new(json!({"update_password": "on_create"})).run();
    assert_eq!(result["update"], json!("on_create"));
    assert_eq!(result.warnings(), Vec::<String>::new());
}
