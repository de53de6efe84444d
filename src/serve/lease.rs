//! A connection's right to stay open: whose it is, and until when.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::limits::{REQUEST_TIME, SILENCE};
use super::share::{Claim, Usage};
use super::visitor::{Proxies, Visitor};

/// The listener, the connection and the handler of its request each have a handle.
#[derive(Clone)]
pub struct Lease {
    peer: Visitor,
    proxies: Arc<Proxies>,
    terms: watch::Sender<Terms>,
}

#[derive(Clone, Copy)]
struct Terms {
    claim: Claim,
    /// `None` once the lease is revoked.
    deadline: Option<Instant>,
}

impl Lease {
    /// A lease that lasts for the first request.
    pub fn new(peer: Visitor, proxies: Arc<Proxies>) -> Self {
        let now = Instant::now();
        let claim = Claim { visitor: peer, usage: Usage::Unused, since: now.into_std() };
        let terms = watch::Sender::new(Terms { claim, deadline: Some(now + REQUEST_TIME) });
        Self { peer, proxies, terms }
    }

    pub fn claim(&self) -> Claim {
        self.terms.borrow().claim
    }

    /// Counts the connection against the sender of a request with this `X-Forwarded-For`.
    pub fn identify(&self, forwarded_for: &str) -> Visitor {
        let visitor = self.proxies.sender(self.peer, forwarded_for);
        self.terms.send_modify(|terms| terms.claim.visitor = visitor);
        visitor
    }

    /// Notes that a whole request has come, or a message from a page that has said hello.
    pub fn keep_alive(&self) {
        self.renew(Usage::Active, SILENCE);
    }

    /// Starts the time for reading a response and sending the next request, or a page's hello.
    pub fn await_request(&self) {
        self.renew(Usage::Unused, REQUEST_TIME);
    }

    fn renew(&self, usage: Usage, time: Duration) {
        let now = Instant::now();
        self.terms.send_modify(|terms| {
            terms.claim = Claim { usage, since: now.into_std(), ..terms.claim };
            terms.deadline = terms.deadline.map(|_| now + time);
        });
    }

    pub fn revoke(&self) {
        self.terms.send_modify(|terms| terms.deadline = None);
    }

    /// Completes when the lease runs out or is revoked.
    pub fn end(&self) -> impl Future<Output = ()> + use<> {
        let mut terms = self.terms.subscribe();
        async move {
            loop {
                let Some(deadline) = terms.borrow_and_update().deadline else { return };
                let Ok(Ok(())) = timeout_at(deadline, terms.changed()).await else { return };
            }
        }
    }

    /// Whether a connection is still waiting for the [`end`](Self::end).
    pub fn is_held(&self) -> bool {
        !self.terms.is_closed()
    }
}
