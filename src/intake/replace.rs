//! Writes back a file of the user's own, such as a rubric or their adjustments.

use std::{fs, io::Write, path::Path};

use anyhow::Result;

/// In one step, so that it is never half written. A link is followed, and the file keeps its permissions.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
    draft.write_all(bytes)?;
    fs::metadata(&path).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
