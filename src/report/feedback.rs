//! feedback.zip, for an LMS to hand back.

use std::io::{Cursor, Write};

use anyhow::Result;
use zip::{ZipWriter, write::SimpleFileOptions};

/// `entries` are names with their students. `read` gives a student's `report.html`, `report.txt` or
/// `source`. Canvas shows a file under the name of the student's own upload, so it has to open as one.
pub fn feedback<S>(entries: &[(String, S)], read: impl Fn(&S, &str) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let contents = |(name, student): &(String, S)| {
        let bytes = if name.ends_with(".c") {
            let report = String::from_utf8(read(student, "report.txt")?)?.replace("*/", "* /");
            // After the code, so that its line numbers stay true.
            let lead = "/* Your marks and feedback are at the end of this file. */ ";
            [lead.as_bytes(), &read(student, "source")?, format!("\n\n/*\n{report}*/\n").as_bytes()].concat()
        } else if name.ends_with(".zip") {
            zip(["report.html", "report.txt"].map(|name| Ok((name.into(), read(student, name)?))))?
        } else {
            read(student, "report.html")?
        };
        Ok((name.clone(), bytes))
    };
    zip(entries.iter().map(contents))
}

/// It has no dates, so the same files give the same bytes.
pub fn zip(files: impl IntoIterator<Item = Result<(String, Vec<u8>)>>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, bytes) = file?;
        let mode = if bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF") { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_level(Some(2)).unix_permissions(mode))?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
