//! Bytes to text, and back.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// Text in whatever encoding it was saved, with `\n` line ends.
pub fn decode(bytes: &[u8]) -> String {
    Saved::read(bytes).0
}

/// How a file was saved.
#[derive(Clone, Copy)]
pub struct Saved {
    encoding: &'static Encoding,
    has_mark: bool,
    has_crlf: bool,
}

impl Saved {
    pub fn read(bytes: &[u8]) -> (String, Self) {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        // A byte-order mark overrules the guess.
        let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        let saved = Self {
            encoding,
            has_mark: Encoding::for_bom(bytes).is_some(),
            has_crlf: memchr::memmem::find(text.as_bytes(), b"\r\n").is_some(),
        };
        let text = text.trim_end_matches(['\0', '\x1a']);
        (
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() },
            saved,
        )
    }

    pub fn write(self, text: &str) -> Vec<u8> {
        let mark = if self.has_mark { "\u{feff}" } else { "" };
        let text = format!("{mark}{}", text.replace('\n', if self.has_crlf { "\r\n" } else { "\n" }));
        // encoding_rs writes no UTF-16.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into()
        }
    }
}

/// What a file that students send by mistake is, by its name.
pub fn other_kind(name: &str) -> Option<&'static str> {
    Some(match &*name.rsplit_once('.')?.1.to_lowercase() {
        "sln" | "slnx" | "vcxproj" | "filters" => {
            "a Visual Studio solution or project, which only lists your files"
        }
        "cbp" | "dev" | "pbxproj" => "an editor's project file, which only lists your files",
        "exe" | "out" | "o" | "obj" => "a compiled program, and not your code",
        "doc" | "docx" | "odt" | "pdf" | "rtf" | "pages" => "a document, and not plain text",
        _ => return None,
    })
}
