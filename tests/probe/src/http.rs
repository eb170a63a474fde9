//! Modules that exercise HTTP from a static executable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ansible_module_core::files::{Checksum, File, FileOptions};
use ansible_module_core::http::{Client, Response, UrlOptions};
use ansible_module_core::prelude::*;

#[derive(Choices)]
enum Verb {
    Get,
    Head,
    Post,
    Query,
    Pages,
    Download,
    Upload,
}

/// Make one request.
#[derive(ModuleArgs)]
#[module(name = "fetch", check_mode)]
pub struct Fetch {
    /// Address.
    url: String,
    /// What `url` is appended to.
    base_url: Option<String>,
    /// What to send.
    #[arg(default = Verb::Get)]
    verb: Verb,
    /// Sent in two headers.
    token: Option<Secret<String>>,
    /// Sent at once, for the user `me`.
    password: Option<Secret<String>>,
    /// Further headers.
    #[arg(default)]
    headers: BTreeMap<String, String>,
    /// The response's header to return.
    show_header: Option<String>,
    /// The file to download to, or to upload.
    path: Option<PathBuf>,
    /// What a download must match.
    checksum: Option<Checksum>,
    /// Whether a GET or a download is unpacked.
    decompress: Option<bool>,
    #[arg(flatten)]
    file: FileOptions,
    #[arg(flatten)]
    connection: UrlOptions,
}

#[derive(ModuleOutput)]
pub struct Fetched {
    /// The body, or those of all pages with a line each.
    body: Option<String>,
    /// The values of the header that was asked for.
    header: Vec<String>,
}

impl Module for Fetch {
    type Output = Fetched;

    fn run(self, ctx: &mut Context) -> Result<Fetched> {
        let mut bodies = Vec::new();
        let mut header = Vec::new();
        for response in self.send(ctx)? {
            bodies.push(response.text().into_owned());
            if let Some(name) = &self.show_header {
                header.extend(response.header_values(name).map(String::from));
            }
        }

        let mut body = None;
        if !bodies.is_empty() {
            body = Some(bodies.join("\n"));
        }
        Ok(Fetched { body, header })
    }
}

impl Fetch {
    fn client(&self) -> Result<Client> {
        let mut client = Client::new(&self.connection)?;
        if let Some(url) = &self.base_url {
            client = client.base_url(url);
        }
        if let Some(token) = &self.token {
            client = client
                .bearer(token.expose())
                .header("X-Api-Key", token.expose());
        }
        if let Some(password) = &self.password {
            client = client.basic("me", password.expose());
        }
        for (name, value) in &self.headers {
            client = client.header(name, value);
        }
        Ok(client)
    }

    fn send(&self, ctx: &mut Context) -> Result<Vec<Response>> {
        let client = self.client()?;
        let url = &self.url;
        let path = self.path.clone().unwrap_or_default();

        let response = match self.verb {
            Verb::Get => match self.decompress {
                Some(decompress) => Some(client.get(url).decompress(decompress).send()?),
                None => Some(client.get(url).send()?),
            },
            Verb::Head => Some(client.head(url).send()?),
            Verb::Query => Some(client.post(url).body("query").read_only().send()?),
            Verb::Pages => return client.get(url).pages().collect(),
            Verb::Post => {
                let request = client.post(url).body("write");
                ctx.change("post", |permit| request.send(permit))?.applied()
            }
            Verb::Upload => {
                let request = client.put(url).body_file(path);
                ctx.change("put", |permit| request.send(permit))?.applied()
            }
            Verb::Download => {
                let mut download = client.download(url, File::new(path).options(&self.file));
                if let Some(decompress) = self.decompress {
                    download = download.decompress(decompress);
                }
                download.checksum(self.checksum.as_ref()).ensure(ctx)?;
                None
            }
        };
        Ok(response.into_iter().collect())
    }
}
