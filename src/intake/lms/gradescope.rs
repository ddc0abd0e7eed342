//! Gradescope: a folder a submission, and a YAML file that says whose each is.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::intake::{Sender, Submission, decode, item::Item};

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
    /// Their id and their email, which together tell students apart.
    fn key(&self, folder: &str) -> (String, Option<String>) {
        let id = [&self.sid, &self.email].into_iter().flatten().find(|id| !id.trim().is_empty());
        (id.map_or(folder, String::as_str).into(), self.email.clone())
    }

    fn sender(self, submitted: Option<String>) -> Sender {
        Sender { name: self.name, email: self.email, submitted, ..Sender::default() }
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
pub fn read(items: &[Item]) -> Result<Vec<Submission>> {
    let (files, folders): (Vec<_>, Vec<_>) = items.iter().partition(|item| item.name == METADATA);
    let mut known = metadata(files.first().context("there is no metadata")?)?;
    let mut students = BTreeMap::<_, Vec<_>>::new();
    for folder in folders {
        let about = known.remove(&folder.name).unwrap_or_default();
        let own =
            Submission { student: folder.name.clone(), parts: vec![folder.clone()], ..Submission::default() };
        if about.submitters.is_empty() {
            let doubts = vec![format!("{METADATA} does not say whose this is")];
            students.insert((own.student.clone(), None), vec![Submission { doubts, ..own.clone() }]);
        }
        for submitter in about.submitters {
            let (key, sender) = (submitter.key(&folder.name), submitter.sender(about.created_at.clone()));
            students.entry(key.clone()).or_default().push(Submission {
                student: key.0,
                sender,
                ..own.clone()
            });
        }
    }
    // The metadata also lists those who sent no file.
    for (folder, about) in known {
        for submitter in about.submitters {
            let (key, sender) = (submitter.key(&folder), submitter.sender(None));
            students.entry(key.clone()).or_insert(vec![Submission {
                student: key.0,
                sender,
                ..Submission::default()
            }]);
        }
    }
    let latest = |attempts: Vec<Submission>| {
        let count = Some(attempts.len()).filter(|count| *count > 1);
        // Submissions are numbered in the order of upload, whatever time zones their dates have.
        let number =
            |attempt: &Submission| attempt.parts.first().map(|part| (part.name.len(), part.name.clone()));
        let mut last = attempts.into_iter().max_by_key(number)?;
        last.sender.attempts = count;
        Some(last)
    };
    Ok(students.into_values().filter_map(latest).collect())
}
