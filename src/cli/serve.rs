//! `kaya serve`.

use std::io::{self, Write};
use std::net::{IpAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::book::option::BookOption;
use crate::book::Learner;
use crate::serve::{self, Books, Proxies, PublicUrl, Site, Store};

const DEFAULT_PORT: u16 = 5555;

/// Serves a board in the browser: play the computer or a friend, analyse, and solve the daily puzzles
#[derive(clap::Args)]
pub struct Serve {
    /// 0 picks a free one [default: 5555, or else a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. 0.0.0.0 lets in everyone who can reach this computer
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// Where others find the server, such as https://five.example.org behind a reverse proxy
    #[arg(long, value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// A reverse proxy on another computer, whose X-Forwarded-For header tells visitors apart. One
    /// on this computer needs no flag
    #[arg(long, value_name = "ADDRESS")]
    proxy: Vec<IpAddr>,
    /// Where tables and finished games are kept [default: kaya in the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    book: BookOption,
}

impl Serve {
    pub fn run(&self) -> Result<()> {
        self.book.with(|learner| self.serve(learner))
    }

    fn serve(&self, learner: Option<Arc<Learner>>) -> Result<()> {
        let usual = || users_data_folder().map(|folder| folder.join("kaya"));
        let folder =
            self.data.clone().or_else(usual).context("there is no data folder; give --data")?;
        let store = Store::open(&folder).with_context(|| {
            format!("cannot keep the tables in {}; --data names another folder", folder.display())
        })?;
        let books = learner
            .zip(self.book.read_only()?)
            .map(|(owners, visitors)| Books { owners, visitors });
        let host = self.host.trim_matches(['[', ']']);
        let listener = listen(host, self.port, DEFAULT_PORT)?;
        let site = Site::new(listener.local_addr()?, host, self.public_url.clone());
        let (url, owner_key) = (site.url(), &store.owner_key);
        let reach = match site.is_local() {
            true => "Only this computer can connect; --host 0.0.0.0 lets friends in.".into(),
            false => format!(
                "Whoever can reach this address can play. Keep this one to yourself, since it lifts \
                 the engine's limit and can change the book: {url}/#owner/{owner_key}"
            ),
        };
        writeln!(io::stdout(), "Open {url}\n{reach}\nGames are kept in {}.", folder.display())?;
        Ok(serve::run(listener, site, Proxies(self.proxy.clone()), store, books)?)
    }
}

fn users_data_folder() -> Option<PathBuf> {
    #[cfg(windows)]
    return std::env::var_os("LOCALAPPDATA").map(PathBuf::from);
    #[cfg(not(windows))]
    dirs::data_local_dir()
}

/// Listens on the `chosen` port, or else on the `usual` one or any that is free.
pub fn listen(host: &str, chosen: Option<u16>, usual: u16) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind(&*(host, port).to_socket_addrs()?.collect::<Vec<_>>());
    let port = chosen.unwrap_or(usual);
    let listener = match bind(port) {
        Err(error) if chosen.is_none() && error.kind() == io::ErrorKind::AddrInUse => bind(0),
        bound => bound,
    };
    listener.with_context(|| format!("cannot listen on {host}, port {port}"))
}
