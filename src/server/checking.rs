//! One upload, from its files to the answer that the student gets.

use std::collections::BTreeMap;

use anyhow::Result;
use hyper::StatusCode;
use itertools::Itertools;

use super::{
    Site, log,
    routes::{FAILED, Format, Refusal},
};
use crate::{
    domain::{Marks, printable},
    grader::{Graded, Grader},
    intake::{Found, decode, other_kind},
    report::{self, Form, Ink, Setting, Standing, Story},
    results::{Results, Status, Student, Verdict},
    source::Source,
};

/// For all of one page's repros, each of which holds the whole submission.
const REPRO_BYTES: usize = 2 << 20;

pub struct Upload {
    /// By name.
    pub files: Vec<(String, Vec<u8>)>,
    pub is_pasted: bool,
    /// As the page says that the last check ended.
    pub earlier: Option<Standing>,
}

impl Site {
    pub(super) fn form<'a>(&'a self, message: &'a str, pasted: &'a str) -> Form<'a> {
        let title = self.graders.iter().map(|(grader, _)| &grader.suite.rubric.title).join(" or ");
        Form {
            title,
            message,
            pasted,
            downloads: &self.downloads,
            standing: String::new(),
            progress: None,
            repros: BTreeMap::new(),
        }
    }

    /// `why` says what was sent.
    fn wrong_file(&self, why: &str) -> Refusal {
        let names = self.graders.iter().map(|(grader, _)| grader.suite.rubric.course.handed_in.join(" and "));
        (StatusCode::UNPROCESSABLE_ENTITY, format!("{why}. Send your {}.", names.format(" or ")).into())
    }

    /// The one whose assignment the files attempt.
    fn grader_for(&self, found: &Found) -> Result<&(Grader, Marks), Refusal> {
        if let [file] = &found.candidates[..]
            && let Some(kind) = other_kind(&file.name)
        {
            return Err(self.wrong_file(&format!("{} is {kind}", file.name)));
        }
        let sources =
            found.candidates.iter().map(|file| (&file.name, Source::new(decode(&file.bytes)))).collect_vec();
        if sources.iter().all(|(_, source)| source.text().contains('\0')) {
            return Err(self.wrong_file("That is not a text file, or a zip with a C file in it"));
        }
        let likeness = |grader: &Grader| {
            sources.iter().map(|(name, source)| grader.suite.likeness(name, source)).sum::<usize>()
        };
        let best =
            self.graders.iter().map(|each| (likeness(&each.0), each)).max_by_key(|(likeness, _)| *likeness);
        let best = best.filter(|(likeness, _)| *likeness > 0 || self.graders.len() == 1);
        best.map(|(_, each)| each)
            .ok_or_else(|| self.wrong_file("None of the assignment's functions is in that file"))
    }

    pub(super) fn grade(&self, upload: Upload, format: Format) -> Result<String, Refusal> {
        let found = Found::of_uploads(upload.files);
        let (grader, hidden) = self.grader_for(&found)?;
        let (run, graded) = (grader.run(), grader.grade("", found));
        let (listing, mut student) = (graded.listing().unwrap_or_default(), graded.student.without_secrets());
        match (student.status, format) {
            (Status::GraderError, _) => {
                log::line(&format!("error: {}", printable(&student.reason.unwrap_or_default())));
                return Err(FAILED);
            }
            (Status::WrongFile, Format::Page) if !upload.is_pasted => {
                return Err(self.wrong_file(&student.reason.unwrap_or_default()));
            }
            _ => {}
        }
        if *hidden != Marks::ZERO {
            let remark =
                format!("hidden cases carry {} more, and are not tried here", report::plural(hidden, "mark"));
            student.reason = Some(student.reason.into_iter().chain([remark]).join("; "));
        }
        let render = || -> Result<String> {
            let command = report::check_command(&student, "");
            let story = Story::new(&run, &student, &command);
            match format {
                Format::Json => report::json(&Results::of_one(run.clone(), student.clone())),
                Format::Text => Ok(report::text(&story, Ink::Plain)),
                Format::Page => {
                    let now = Standing::of(&run, &student);
                    let form = Form {
                        progress: now
                            .as_ref()
                            .zip(upload.earlier.as_ref())
                            .and_then(|(now, earlier)| now.since(earlier, &run)),
                        standing: now.as_ref().map(serde_json::to_string).transpose()?.unwrap_or_default(),
                        repros: repros(grader, &graded, &student),
                        ..self.form("", if upload.is_pasted { listing } else { "" })
                    };
                    report::student_page(&run.title, &story, &student, listing, Setting::Page(&form))
                }
            }
        };
        render().map_err(|_| FAILED)
    }
}

/// For the failures that the page shows, as far as there is room.
fn repros<'a>(grader: &Grader, graded: &Graded, student: &'a Student) -> BTreeMap<&'a str, String> {
    let shown =
        student.verdicts().filter(|_| student.errors.is_empty()).filter_map(|rule| match &rule.verdict {
            Verdict::Failed(failure) if failure.same_as.is_none() && !failure.is_unwritten => {
                Some((&*rule.id, failure))
            }
            _ => None,
        });
    let programs = shown.filter_map(|(rule, failure)| {
        Some((rule, graded.repro(&grader.suite, rule, &report::repro_comment(rule, failure)).ok()?))
    });
    let mut bytes = 0;
    programs
        .take_while(|(_, program)| {
            bytes += program.len();
            bytes <= REPRO_BYTES
        })
        .collect()
}
