//! Text files in the encodings and line terminators that editors use.

/// Decodes `bytes` as UTF-8, or as the encoding that a byte order mark gives, and converts CRLF and CR to LF.
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}
