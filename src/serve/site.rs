//! The server's own addresses: what an invite link says, and which requests are foreign.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::str::FromStr;

use axum::http::uri::{Authority, Uri};

/// A scheme and an authority, as in `https://five.example.org`.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    origin: String,
    host: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let expected = "expected http:// or https:// and a host, with no path after it";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| expected)?;
        let (Some(scheme @ ("http" | "https")), Some(host), "/", None) =
            (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(expected);
        };
        // Browsers leave a scheme's own port out of an origin.
        let usual = if scheme == "http" { 80 } else { 443 };
        let port = uri.port_u16().filter(|&port| port != usual).map(|port| format!(":{port}"));
        Ok(Self {
            origin: format!("{scheme}://{host}{}", port.unwrap_or_default()),
            host: host.into(),
        })
    }
}

pub struct Site {
    url: String,
    is_local: bool,
    /// The names and addresses that a request may call the server by, without a port.
    hosts: Vec<String>,
}

impl Site {
    /// A server that listens on `bound`, which the user called `name`.
    pub fn new(bound: SocketAddr, name: &str, public: Option<PublicUrl>) -> Self {
        let mut addresses = vec![bound.ip()];
        if bound.ip().is_unspecified() {
            let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
            let usable = interfaces
                .filter(|one| !one.is_link_local() && (bound.is_ipv6() || one.ip().is_ipv4()));
            let mut usable: Vec<_> = usable.collect();
            // Home networks are mostly 192.168.x.x, where containers and VPNs are not.
            usable.sort_by_key(|one| {
                let is_home = one.ip().to_string().starts_with("192.168.");
                (one.is_loopback(), !one.is_oper_up(), !is_home, one.ip().is_ipv6())
            });
            addresses =
                usable.iter().map(|one| one.ip()).chain([Ipv4Addr::LOCALHOST.into()]).collect();
        }
        let in_url = |ip: &IpAddr| if ip.is_ipv6() { format!("[{ip}]") } else { ip.to_string() };
        let mut hosts: Vec<_> = addresses.iter().map(in_url).collect();
        let own = format!("http://{}:{}", hosts[0], bound.port());
        hosts.extend(["localhost", "127.0.0.1", "[::1]", name].map(str::to_ascii_lowercase));
        hosts.extend(public.iter().map(|public| public.host.clone()));
        let is_local = public.is_none() && addresses[0].is_loopback();
        Self { url: public.map_or(own, |public| public.origin), is_local, hosts }
    }

    /// Where others find the server, with no slash at the end.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Whether only this computer can reach it.
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    /// Refuses a foreign `Host`, against DNS rebinding, and a foreign `Origin`, against cross-site
    /// requests.
    pub fn admit(&self, host: &str, origin: Option<&str>) -> Result<(), &'static str> {
        let host = host.to_ascii_lowercase();
        let is_known =
            |authority: Authority| self.hosts.iter().any(|known| known == authority.host());
        if host.contains('@') || !host.parse().is_ok_and(is_known) {
            return Err(
                "This server does not answer to that Host. --public-url gives it another name.",
            );
        }
        let is_own =
            |origin: &str| origin == self.url || origin.strip_prefix("http://") == Some(&host);
        origin
            .is_none_or(is_own)
            .then_some(())
            .ok_or("Requests from another site's page are refused.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(bound: &str, public: Option<&str>) -> Site {
        Site::new(bound.parse().unwrap(), "Den", public.map(|url| url.parse().unwrap()))
    }

    #[test]
    fn admits_only_its_own_names_and_pages() {
        let site = site("127.0.0.1:80", Some("https://Five.example.org:443/"));
        let cases = [
            ("localhost:9", None, true),
            ("den", Some("http://den"), true),
            ("five.example.org", Some("https://five.example.org"), true),
            ("127.0.0.1:80", Some("https://five.example.org"), true),
            ("localhost.example.org", None, false),
            ("example.org@localhost", None, false),
            ("", None, false),
            ("localhost:9", Some("http://localhost:10"), false),
            ("localhost", Some("null"), false),
        ];
        for (host, origin, is_admitted) in cases {
            assert_eq!(site.admit(host, origin).is_ok(), is_admitted, "{host} {origin:?}");
        }
    }

    #[test]
    fn links_carry_an_address_that_can_be_dialled() {
        assert!(site("127.0.0.1:5", None).is_local());
        let lan = site("[2001:db8::7]:5", None);
        assert_eq!((lan.url(), lan.is_local()), ("http://[2001:db8::7]:5", false));
        assert!(!site("0.0.0.0:5", None).url().contains("//0.0.0.0"));
        assert!("https://example.org/five".parse::<PublicUrl>().is_err());
    }
}
