//! Keeping the hash of an old password from being sent back beside a new one.

use super::forms::server_name;
use crate::Dict;
use crate::declaration::StructDecl;

/// Takes the stored `password_hash` or `hashedPassword` out of a body that has a `password`.
///
/// A server that gets both may keep the hash, and no reading would show that the old password is still in force.
pub fn remove_outdated(declared: &StructDecl, body: &mut Dict, object: &Dict) {
    for field in declared.flat_fields() {
        if !field.property.write_only || body[server_name(field)].is_null() {
            continue;
        }
        let password = letters(server_name(field));
        let names = [format!("{password}hash"), format!("hashed{password}")];
        for (key, stored) in object {
            if names.contains(&letters(key)) && body[key] == *stored {
                body.remove(key);
            }
        }
    }
}

/// The same for `password_hash`, `passwordHash` and `password-hash`.
fn letters(key: &str) -> String {
    key.replace(['_', '-'], "").to_lowercase()
}
