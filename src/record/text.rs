//! Text files as editors save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// Whether the bytes are UTF-8, or begin with a byte order mark.
pub(super) fn is_unicode(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok() || Encoding::for_bom(bytes).is_some()
}

/// Text that is not Unicode is read in the `declared` encoding, or in a guessed one.
pub(super) fn decode(bytes: &[u8], declared: Option<&'static Encoding>) -> String {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    };
    let encoding = if is_unicode(bytes) { UTF_8 } else { declared.unwrap_or_else(guess) };
    // A byte order mark overrules the encoding.
    tidy(&encoding.decode(bytes).0)
}

/// The text with any line ends made `\n`, and without the marks that editors add.
pub fn tidy(text: &str) -> String {
    // Files joined end to end have a mark in the middle, and DOS editors add a Ctrl-Z.
    text.replace(['\u{feff}', '\u{1a}'], "").replace("\r\n", "\n").replace('\r', "\n")
}
