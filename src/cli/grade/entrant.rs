//! The class to mark: whoever is in these downloads, and whoever an earlier run marked.

use std::collections::HashMap;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::publish::{rivals_path, source_path};
use crate::{
    grader::{Graded, Grader, PASSED_OVER},
    intake::{Found, Sender, Submission, Upload, student_ids},
    output::Output,
    project::holds_work,
    report,
    results::{Results, Rival, Run, Status, Student},
    sheets::{Before, Rulings},
};

pub struct Entrant<'a> {
    pub student: String,
    pub sender: Sender,
    doubt: Option<String>,
    pub submission: Option<&'a Submission>,
    pub earlier: Option<&'a Student>,
}

/// What every entrant is marked with.
pub struct Marker<'a> {
    pub grader: &'a Grader,
    pub output: &'a Output,
    pub run: &'a Run,
    pub rulings: &'a Rulings,
    /// By student, the results that `--replace-class` sets aside.
    pub replaced: HashMap<&'a str, &'a Student>,
    /// Whether a changed file is simply an edit, and not an upload that could be older or newer.
    pub is_edited_in_place: bool,
    /// Whether the instructor has asked for this very upload, even if a later one was marked.
    pub takes_this_upload: bool,
}

struct Marked {
    graded: Graded,
    /// All of them, if another could have been marked.
    files: Option<Found>,
}

/// A Moodle team goes by its name, as its number may well be a participant's too.
pub fn join<'a>(
    submissions: &'a [Submission],
    earlier: Option<&'a Results>,
    is_team: impl Fn(&Sender) -> bool,
) -> Vec<Entrant<'a>> {
    // Somebody who has only an adjustment is there for as long as that is.
    let uploaders =
        earlier.iter().flat_map(|results| &results.students).filter(|each| each.sender.id.is_some());
    let mut known: HashMap<_, _> = uploaders.map(|each| (each.sender.identity(), each)).collect();
    let entrant = |sender, submission, earlier| Entrant {
        student: String::new(),
        sender,
        doubt: None,
        submission,
        earlier,
    };
    let mut all = Vec::new();
    for submission in submissions {
        let sender = submission.sender().clone();
        let as_team = Sender { id: sender.name.clone(), ..sender.clone() };
        let earlier = known.remove(&sender.identity()).or_else(|| known.remove(&as_team.identity()));
        all.push(entrant(sender, Some(submission), earlier));
    }
    let renamed = known.values().filter(|_| earlier.is_some_and(|results| results.lms.is_some()));
    let mut renamed: HashMap<_, _> =
        renamed.map(|each| ((each.sender.id.clone(), each.source_hash.clone()), *each)).collect();
    // The same file under the same number is the same upload, though Moodle may since have revealed its name.
    for each in all.iter_mut().filter(|each| each.earlier.is_none()) {
        let has_namesake = known.values().any(|earlier| earlier.sender.id == each.sender.id);
        let files = each
            .submission
            .filter(|_| has_namesake)
            .map(|own| own.latest(&Found::has_c).1)
            .unwrap_or_default();
        each.earlier = files
            .candidates
            .iter()
            .find_map(|file| renamed.remove(&(each.sender.id.clone(), Some(file.hash()))));
        each.earlier.inspect(|earlier| _ = known.remove(&earlier.sender.identity()));
    }
    all.extend(known.into_values().map(|earlier| entrant(earlier.sender.clone(), None, Some(earlier))));
    all.sort_by_cached_key(|each| each.sender.identity());
    let wanted = all.iter().map(|Entrant { sender, earlier, .. }| {
        let team =
            sender.name.as_deref().filter(|_| is_team(sender) || earlier.is_some_and(Student::goes_by_name));
        (sender, team.or(sender.id.as_deref()).unwrap_or_default())
    });
    let ids = student_ids(&wanted.collect::<Vec<_>>());
    for (each, id) in all.iter_mut().zip(ids) {
        (each.student, each.doubt) = id;
    }
    all
}

impl Entrant<'_> {
    /// Whether the last run marked this very upload, as far as the download shows.
    pub fn is_as_before(&self) -> bool {
        self.submission.is_some()
            && self.earlier.is_none_or(|earlier| earlier.sender.order == self.sender.order)
    }

    /// For somebody in the gradebook who uploaded nothing.
    pub fn absent(id: &str) -> Self {
        let (student, doubt) = student_ids(&[(&Sender::default(), id)]).remove(0);
        Self { student, sender: Sender::default(), doubt, submission: None, earlier: None }
    }
}

impl Marker<'_> {
    /// With the instructor's rulings applied.
    pub fn mark(&self, entrant: &Entrant) -> Result<Graded> {
        let Marked { mut graded, files } = self.mark_files(entrant)?;
        if let Some(files) = files {
            self.output.write(
                &rivals_path(&entrant.student),
                &report::zip(files.entries().unique_by(|(name, _)| name.clone()).map(Ok))?,
            )?;
        }
        let listing = graded.listing().unwrap_or_default().to_owned();
        let before = entrant.earlier.or_else(|| self.replaced.get(&*entrant.student).copied());
        let before = before.map(|student| Before { student, is_replaced: entrant.earlier.is_none() });
        self.rulings.apply(self.run, &mut graded.student, before, &listing);
        Ok(graded)
    }

    fn grade(&self, student: &str, files: Found) -> Marked {
        let chosen = self.rulings.notes.chosen_file(student);
        let is_there = chosen.filter(|name| files.candidates.iter().any(|file| file.name == *name));
        let all = (files.candidates.len() > 1).then(|| files.clone());
        let upheld = self.rulings.adjustments.upheld(self.run, student);
        let mut graded = self.grader.grade_upholding(
            student,
            if let Some(name) = is_there { files.led_by(name) } else { files },
            &upheld,
        );
        graded.student.review.extend(
            chosen
                .filter(|_| is_there.is_none())
                .map(|name| format!("{name} was chosen, and is not in this upload")),
        );
        let files = all.filter(|_| graded.had_a_choice || is_there.is_some());
        let names = files.iter().flat_map(|files| &files.candidates).map(|file| file.name.clone());
        graded.student.history.rivals = names.map(|file| Rival { file, feedback: None }).collect();
        Marked { graded, files }
    }

    fn mark_files(&self, entrant: &Entrant) -> Result<Marked> {
        let grade = |files| self.grade(&entrant.student, files);
        let is_work = |found: &Found| holds_work(found, self.grader.suite.assignment.interface());
        let mut marked = match (entrant.submission.map(|own| own.latest(&is_work)), entrant.earlier) {
            (None, None) => grade(Found::default()),
            (None, Some(earlier)) => self.again(earlier, entrant)?,
            (Some((upload, files)), earlier) => {
                let has_work = earlier.is_some() && is_work(&files);
                let mut marked = grade(files);
                describe(&mut marked.graded.student, &upload);
                if let Some(earlier) = earlier
                    && let Some(why) = self.succeed(earlier, &mut marked.graded.student, has_work)
                {
                    marked = self.again(earlier, entrant)?;
                    marked.graded.student.doubt(&format!("the file from an earlier run is kept, as {why}. With --student, --this-upload overrules that"));
                }
                marked
            }
        };
        marked.graded.student.review.extend(entrant.doubt.clone());
        Ok(marked)
    }

    /// Lets a new upload take an earlier one's place, or says why it may not.
    fn succeed(&self, earlier: &Student, new: &mut Student, has_work: bool) -> Option<&'static str> {
        let old = earlier.source_hash.as_ref()?;
        new.history.replaced.clone_from(&earlier.history.replaced);
        let orders = new.sender.order.zip(earlier.sender.order);
        let is_the_same_upload = orders.is_some_and(|(new, old)| new == old);
        if new.source_hash.as_ref() == Some(old) || is_the_same_upload {
            return None;
        }
        let has_been_replaced =
            new.source_hash.as_ref().is_some_and(|hash| earlier.history.replaced.contains(hash));
        let had_marks = earlier.tasks.iter().any(|task| task.marks > Default::default());
        if self.takes_this_upload {
        } else if orders.is_some_and(|(new, old)| new < old) {
            return Some("this upload is older");
        } else if has_been_replaced {
            return Some("it has already taken this upload's place");
        } else if new.status == Status::NoFile || !has_work && had_marks && !self.is_edited_in_place {
            return Some("the new upload attempts none of the functions");
        }
        if self.takes_this_upload || orders.is_none() && !self.is_edited_in_place {
            new.history.replaced.retain(|hash| Some(hash) != new.source_hash.as_ref());
            new.history.replaced.push(old.clone());
            if !self.takes_this_upload {
                new.doubt(
                    "this replaces another file from an earlier run, and nothing says which is the later",
                );
            }
        }
        None
    }

    /// Marks the copy in the results, as the download may be gone.
    fn again(&self, earlier: &Student, entrant: &Entrant) -> Result<Marked> {
        let old = |path: String| {
            let missing = || {
                format!(
                    "{path} has gone from the results. Give that student's download too, or add --replace-class."
                )
            };
            self.output.read_old(&path).with_context(missing)
        };
        let had_rivals = !earlier.history.rivals.is_empty();
        let mut marked = match &earlier.file {
            _ if had_rivals => {
                self.grade(&entrant.student, Found::from_entries(old(rivals_path(&earlier.student))?)?)
            }
            Some(_) => self.grade(
                &entrant.student,
                earlier.listing(String::from_utf8(old(source_path(&earlier.student))?)?).take_apart(),
            ),
            None => Marked {
                graded: Graded::without_source(Student::unmarked(
                    earlier.status,
                    earlier.reason.clone().unwrap_or_default(),
                )),
                files: None,
            },
        };
        let student = &mut marked.graded.student;
        (student.student, student.sender) = (entrant.student.clone(), earlier.sender.clone());
        let taken = earlier.history.rivals.iter().find(|rival| Some(&rival.file) == student.file.as_ref());
        student.feedback = taken.map_or(&earlier.feedback, |rival| &rival.feedback).clone();
        if had_rivals {
            student.history.rivals.clone_from(&earlier.history.rivals);
        } else {
            student.source_hash.clone_from(&earlier.source_hash);
        }
        student.history.replaced.clone_from(&earlier.history.replaced);
        // The choice among rivals has just been made afresh.
        let standing =
            earlier.history.doubts.iter().filter(|doubt| !had_rivals || !doubt.contains(PASSED_OVER));
        standing.for_each(|doubt| student.doubt(doubt));
        let choice = earlier.reason.clone().filter(|reason| student.history.doubts.contains(reason));
        student.reason = student.reason.take().or(choice);
        Ok(marked)
    }
}

fn describe(student: &mut Student, upload: &Upload) {
    student.sender = upload.sender.clone();
    student.feedback = upload.feedback_name(student.file.as_deref());
    student
        .history
        .rivals
        .iter_mut()
        .for_each(|rival| rival.feedback = upload.feedback_name(Some(&rival.file)));
    upload.doubts.iter().for_each(|doubt| student.doubt(doubt));
}
