//! Gradescope: a folder a submission, and a YAML file that says whose each is.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use super::digits;
use crate::intake::{Sender, Upload, decode, item::Item};

pub const METADATA: &str = "submission_metadata.yml";
/// It holds every autograder result too.
const MAX_METADATA_MB: u64 = 256;

#[derive(Default, Deserialize)]
struct About {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    sid: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

impl Submitter {
    fn sender(self, folder: &str) -> Sender {
        let id = [&self.sid, &self.email].into_iter().flatten().find(|id| !id.trim().is_empty());
        let sender = Sender::with_id(id.map_or(folder, String::as_str));
        Sender { name: self.name, email: self.email, ..sender }
    }
}

fn metadata(item: &Item) -> Result<HashMap<String, About>> {
    let text = decode(&item.read(MAX_METADATA_MB).map_err(|(_, why)| anyhow!("{METADATA} {why}"))?);
    let most = text.len() + 100;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_events: most, max_nodes: most, max_documents: most, max_total_scalar_bytes: 2 * most },
        with_snippet: false,
    };
    // Some exports end a document after each submission.
    let documents: Vec<HashMap<String, About>> = serde_saphyr::from_multiple_with_options(&text, options)
        .with_context(|| format!("cannot read {METADATA}"))?;
    Ok(documents.into_iter().flatten().collect())
}

/// Each member of a group gets a row.
pub fn read(items: &[Item]) -> Result<Vec<Upload>> {
    let (files, folders): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.name == METADATA);
    let mut known = metadata(files.first().context("there is no metadata")?)?;
    let mut uploads = Vec::new();
    for folder in folders {
        let About { submitters, created_at } = known.remove(&folder.name).unwrap_or_default();
        // Submissions are numbered in the order of upload, whatever time zones their dates have.
        let upload = |sender| {
            let sender = Sender { order: digits(&folder.name), submitted: created_at.clone(), ..sender };
            Upload::new(sender, vec![folder.clone()])
        };
        if submitters.is_empty() {
            let doubts = vec![format!("{METADATA} does not say whose this is")];
            uploads.push(Upload { doubts, ..upload(Sender::with_id(&folder.name)) });
        }
        uploads.extend(submitters.into_iter().map(|submitter| upload(submitter.sender(&folder.name))));
    }
    // The metadata also lists those who sent no file.
    for (folder, about) in known {
        let senders = about.submitters.into_iter().map(|submitter| submitter.sender(&folder));
        uploads.extend(senders.map(|sender| Upload::new(Sender { order: Some(0), ..sender }, Vec::new())));
    }
    Ok(uploads)
}
