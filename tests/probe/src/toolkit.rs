//! Modules that exercise files and HTTP from a static executable.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ansible_module_core::files::{File, FileOptions};
use ansible_module_core::http::{Client, UrlOptions};
use ansible_module_core::prelude::*;
use ansible_module_core::{ByteSize, ControllerFile};

#[derive(Choices)]
enum Verb {
    Get,
    Post,
    Query,
}

/// Make one request.
#[derive(ModuleArgs)]
#[module(name = "fetch", check_mode)]
pub struct Fetch {
    /// Address.
    url: String,
    /// What to send.
    #[arg(default = Verb::Get)]
    verb: Verb,
    /// Sent in two headers.
    token: Option<Secret<String>>,
    #[arg(flatten)]
    connection: UrlOptions,
}

#[derive(ModuleOutput)]
pub struct Fetched {
    /// The body.
    body: Option<String>,
}

impl Module for Fetch {
    type Output = Fetched;

    fn run(self, ctx: &mut Context) -> Result<Fetched> {
        let mut client = Client::new(&self.connection)?;
        if let Some(token) = &self.token {
            client = client
                .bearer(token.expose())
                .header("X-Api-Key", token.expose());
        }
        let response = match self.verb {
            Verb::Get => Some(client.get(&self.url).send()?),
            Verb::Query => Some(client.post(&self.url).body("query").read_only().send()?),
            Verb::Post => ctx
                .change("post", |permit| {
                    client.post(&self.url).body("write").send(permit)
                })?
                .applied(),
        };
        Ok(Fetched {
            body: response.map(|response| response.text().into()),
        })
    }
}

/// Fill a file with one letter.
#[derive(ModuleArgs)]
#[module(name = "put_file", check_mode)]
pub struct PutFile {
    /// The file.
    path: PathBuf,
    /// Its size.
    #[arg(default = 4)]
    size: ByteSize,
    /// Whether to keep a backup.
    #[arg(default = false)]
    backup: bool,
    /// Command that approves the content.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

impl Module for PutFile {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let size = usize::try_from(self.size.get())?;
        File::new(self.path)
            .content(vec![b'n'; size])
            .options(&self.file)
            .backup(self.backup)
            .validate(self.validate.as_deref())
            .ensure(ctx)?;
        Ok(())
    }
}

#[derive(ModuleArgs)]
struct Parcel {
    /// The file.
    #[arg(alias = "source", default = "binary.dat")]
    src: ControllerFile,
}

/// Report the bytes of controller files.
#[derive(ModuleArgs)]
#[module(name = "receive", read_only)]
pub struct Receive {
    /// The files.
    parcels: Vec<Parcel>,
}

#[derive(ModuleOutput)]
pub struct Received {
    /// The bytes by name.
    bytes: BTreeMap<String, Vec<u8>>,
}

impl Module for Receive {
    type Output = Received;

    fn run(self, _: &mut Context) -> Result<Received> {
        let mut bytes = BTreeMap::new();
        for parcel in &self.parcels {
            bytes.insert(parcel.src.name().into(), parcel.src.content().into());
        }
        Ok(Received { bytes })
    }
}
