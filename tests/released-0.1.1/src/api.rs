//! The HTTP client.

use std::borrow::Cow;
use std::path::PathBuf;
use std::rc::Rc;

use ansible_module_core::Parsed;
use ansible_module_core::files::{Checksum, File};
use ansible_module_core::http::*;
use ansible_module_core::prelude::*;

/// List names.
#[derive(ModuleArgs)]
#[module(name = "listing", read_only, sandbox)]
pub struct Listing {
    /// Address of the API.
    url: Parsed<String>,
    /// Name of the list.
    list: String,
    #[arg(flatten)]
    http: UrlOptions,
}

#[derive(ModuleOutput)]
pub struct Listed {
    /// The names.
    names: Vec<String>,
    /// The cookies that were set.
    cookies: Vec<String>,
}

impl Module for Listing {
    type Output = Listed;

    fn run(self, _: &mut Context) -> Result<Listed> {
        let client = Client::new(&self.http)?.base_url(&self.url).basic("ann", "word");
        let path = format!("lists/{}", encode(&self.list));
        let pages: Pages<'_> = client.get(&path).query("limit", &2.to_string()).decompress(false).pages();

        let mut listed = Listed { names: Vec::new(), cookies: Vec::new() };
        for page in pages {
            let page: Response = page?;
            listed.names.extend(page.json()?.deserialize::<Vec<String>>()?);
            listed.cookies.extend(page.header_values("Set-Cookie").map(String::from));
        }
        Ok(listed)
    }
}

/// Text reaches the client through any number of references and smart pointers.
pub fn requests<'a>(client: &'a Client, parsed: &Parsed<String>, shared: &Rc<String>, cow: &Cow<'_, str>) -> Vec<Request<'a, Reads>> {
    let mut owned = String::from("owned");
    let boxed: Box<str> = "boxed".into();
    let unique: &mut String = &mut owned;
    vec![
        client.get(parsed).query(parsed, parsed).header(parsed, parsed),
        client.head(shared).query(shared, shared).header(shared, shared),
        client.get(cow).query(cow, cow).header(cow, cow),
        client.get(&boxed).query(&boxed, &boxed[1..]),
        client.post(unique).read_only(),
    ]
}

/// A client can be shared between threads.
pub fn is_shareable<T: Send + Sync>() {}
pub const SHARED: [fn(); 4] = [is_shareable::<Client>, is_shareable::<Response>, is_shareable::<Error>, is_shareable::<Permit>];

/// Download a file, and upload it again if it is new.
#[derive(ModuleArgs)]
#[module(name = "fetch", check_mode)]
pub struct Fetch {
    /// Address of the file.
    url: String,
    /// Where it goes.
    dest: PathBuf,
    /// Its checksum.
    checksum: Option<Checksum>,
}

impl Module for Fetch {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let options = UrlOptions::new()
            .timeout(20)
            .use_proxy(false)
            .validate_certs(true)
            .force_basic_auth(true)
            .ca_path(None)
            .client_cert(None)
            .client_key(None)
            .url_username(Some("ann".into()))
            .url_password(Some(Secret::new("word".into())))
            .http_agent("pinned");
        assert_eq!((options.get_timeout(), options.get_http_agent(), options.get_url_username()), (20, "pinned", Some("ann")));
        assert!(options.get_validate_certs() && options.get_force_basic_auth() && !options.get_use_proxy());
        assert!(options.get_ca_path().or(options.get_client_cert()).or(options.get_client_key()).is_none());
        assert!(options.get_url_password().is_some());

        let client = Client::new(&options)?;
        let download: Download<'_> = client.download(&self.url, File::new(&self.dest));
        let outcome = download.header("Accept", "*/*").decompress(true).checksum(self.checksum.as_ref()).ensure(ctx)?;
        if outcome.changed() {
            ctx.change("upload", |permit| {
                let upload: Request<'_, Writes> = client.put(&self.url).body_file(&self.dest);
                upload.send(permit)
            })?;
        }
        Ok(())
    }
}
