//! Tells one visitor from another, also behind a reverse proxy or a tunnel.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

/// Whom connections, tables and searches are counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visitor {
    /// This computer or a trusted proxy, when it names nobody. It may stand for any number of
    /// people, so nothing that it is using is taken from it.
    Local,
    /// An IPv4 address, or an IPv6 /64 network, since one subscriber has all of that.
    Network(IpAddr),
}

impl Visitor {
    pub fn at(address: IpAddr) -> Self {
        Self::Network(match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

impl fmt::Display for Visitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => f.write_str("a local visitor"),
            Self::Network(IpAddr::V4(address)) => write!(f, "{address}"),
            Self::Network(IpAddr::V6(address)) => write!(f, "{address}/64"),
        }
    }
}

/// The addresses, beside this computer's own, whose `X-Forwarded-For` header is believed.
#[derive(Default)]
pub struct Proxies(pub Vec<IpAddr>);

impl Proxies {
    fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|proxy| proxy.to_canonical() == address.to_canonical())
    }

    /// Who has connected from `peer` to the server's address `own`.
    pub fn peer(&self, peer: IpAddr, own: IpAddr) -> Visitor {
        if peer == own || self.contains(peer) { Visitor::Local } else { Visitor::at(peer) }
    }

    /// Who has sent a request through `peer`. Each proxy adds its own peer to `forwarded_for`, so
    /// only the last address that is no proxy can be believed.
    pub fn sender(&self, peer: Visitor, forwarded_for: &str) -> Visitor {
        if peer != Visitor::Local {
            return peer;
        }
        let parse = |hop: &str| hop.parse().or(hop.parse().map(|hop: SocketAddr| hop.ip())).ok();
        let hops = forwarded_for.rsplit(',').map_while(|hop| parse(hop.trim()));
        let mut others = hops.filter(|&hop: &IpAddr| !hop.is_loopback() && !self.contains(hop));
        others.next().map_or(peer, Visitor::at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_visitor_is_an_address_or_what_a_trusted_proxy_says() {
        let proxies = Proxies(vec!["10.0.0.9".parse().unwrap()]);
        for (peer, forwarded_for, visitor) in [
            ("192.0.2.1", "", "192.0.2.1"),
            ("::ffff:192.0.2.1", "", "192.0.2.1"),
            ("2001:db8:0:1:2:3:4:5", "", "2001:db8:0:1::/64"),
            ("192.0.2.1", "192.0.2.2", "192.0.2.1"),
            ("127.0.0.1", "", "a local visitor"),
            ("127.0.0.1", "192.0.2.1, unknown", "a local visitor"),
            ("127.0.0.1", "192.0.2.1, 192.0.2.2", "192.0.2.2"),
            ("127.0.0.1", "192.0.2.1:80,10.0.0.9, ::1", "192.0.2.1"),
            ("::ffff:10.0.0.9", "[2001:db8::7]:80", "2001:db8::/64"),
        ] {
            let from = proxies.peer(peer.parse().unwrap(), [127, 0, 0, 1].into());
            assert_eq!(proxies.sender(from, forwarded_for).to_string(), visitor);
        }
    }
}
