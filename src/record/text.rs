//! Text files as editors save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Whether the bytes are UTF-8, or begin with a byte order mark.
pub(super) fn is_unicode(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok() || Encoding::for_bom(bytes).is_some()
}

/// Unicode text, with any line ends made `\n`. Bytes of another encoding become U+FFFD.
#[cfg(feature = "tools")]
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, UTF_8)
}

/// The same, but text that is not Unicode is read in the `declared` encoding, or in a guessed one.
pub(super) fn decode_any(bytes: &[u8], declared: Option<&'static Encoding>) -> String {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    };
    decode_as(bytes, if is_unicode(bytes) { UTF_8 } else { declared.unwrap_or_else(guess) })
}

/// A byte order mark overrules `encoding`.
fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    let (text, ..) = encoding.decode(bytes);
    // Files joined end to end have a mark in the middle, and DOS editors add a Ctrl-Z.
    text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n")
}
