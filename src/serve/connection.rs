//! A TCP stream that fails once its lease has ended.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use super::lease::Lease;

pub struct Connection {
    pub lease: Lease,
    stream: TcpStream,
    /// `None` once the lease has ended.
    end: Option<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

impl Connection {
    pub fn new(stream: TcpStream, lease: Lease) -> Self {
        Self { end: Some(Box::pin(lease.end())), stream, lease }
    }

    /// The stream, while the lease lasts. Its end wakes the task of `cx`.
    fn stream(&mut self, cx: &mut Context) -> io::Result<Pin<&mut TcpStream>> {
        self.end.take_if(|end| end.as_mut().poll(cx).is_ready());
        self.end.as_ref().ok_or(io::ErrorKind::TimedOut)?;
        Ok(Pin::new(&mut self.stream))
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.stream(cx)?.poll_read(cx, buffer)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.stream(cx)?.poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream(cx)?.poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        self.stream(cx)?.poll_shutdown(cx)
    }
}
