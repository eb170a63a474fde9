pub fn remove(client: &ansible_module_core::http::Client) {
    let _ = client.delete("https://example.com").send();
}

fn main() {}
