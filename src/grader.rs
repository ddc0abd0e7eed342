//! The pipeline for one submission, from its files to its result.

use std::{
    fs::File,
    panic::{AssertUnwindSafe, catch_unwind},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use crate::{
    assignments::ENGINES,
    cache::Cache,
    compile::{Build, BuildRequest, Unavailable},
    domain::{Marks, printable_code},
    intake::{Found, Obstacle, other_kind},
    marking::{self, Explained, Suite},
    project::{self, Chosen, NoChoice, Project},
    results::{self, Included, Remark, RuleVerdict, Run, Status, Student, TaskMarks, Verdict},
    runner::{OverLimit, Runner},
    sandbox::{Launcher, Stalled},
    source::Source,
    tools::Tools,
    tutor,
};

/// Between the files that were taken for the work and those that were not.
pub const PASSED_OVER: &str = " was marked, and not ";

pub struct Grader {
    pub suite: Suite,
    pub tools: Arc<Tools>,
    /// With a hash of all that a build depends on but its source.
    cache: Option<(Cache, String)>,
}

pub struct Graded {
    pub student: Student,
    pub project: Option<Project>,
    /// What a repro needs. A result from the cache has none.
    pub explained: Option<Explained>,
    /// Whether another file could have been taken for the work.
    pub had_a_choice: bool,
}

impl Graded {
    pub fn without_source(student: Student) -> Self {
        Self { had_a_choice: student.status == Status::Ambiguous, student, project: None, explained: None }
    }

    /// A program that shows why a rule fails, under `comment`.
    pub fn repro(&self, suite: &Suite, rule: &str, comment: &str) -> Result<String> {
        let (project, explained) =
            self.project.as_ref().zip(self.explained.as_ref()).context("the file was not marked")?;
        let program = explained.repro(suite, project, rule, comment)?.context("no example was kept")?;
        // It is the student's text, and may be going to somebody else's terminal.
        Ok(program.replace('\x0c', " ").lines().map(|line| printable_code(line) + "\n").collect())
    }

    pub fn listing(&self) -> Option<&str> {
        self.project.as_ref().map(|project| &*project.listing.text)
    }
}

impl Grader {
    pub fn new(suite: Suite, tools: Arc<Tools>) -> Self {
        Self { suite, tools, cache: None }
    }

    pub fn use_cache(&mut self, folder: PathBuf) -> Result<()> {
        let Self { suite, tools, .. } = &self;
        let mut hash = blake3::Hasher::new();
        hash.update_reader(File::open(&tools.program)?)?;
        let request = (
            suite.assignment.interface(),
            &suite.sizes,
            suite.rubric.partial_credit,
            suite.rubric.course.fingerprint(),
        );
        hash.update(
            format!("{} {:?} {request:?}", tools.toolchain.fingerprint(), tools.confinement).as_bytes(),
        );
        self.cache = Some((Cache::open(folder)?, hash.finalize().to_string()));
        Ok(())
    }

    pub fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref().map(|(cache, _)| cache)
    }

    pub fn run(&self) -> Run {
        let rubric = &self.suite.rubric;
        Run {
            format: results::FORMAT,
            roadtest: env!("CARGO_PKG_VERSION").into(),
            assignment: rubric.name().into(),
            title: rubric.title.clone(),
            cases_hash: rubric.hash.clone(),
            seed: Some(self.suite.seed),
            compiler: self.tools.toolchain.name.clone(),
            sandbox: self.tools.confinement.seccomp,
            size: self.suite.sizes[0].to_string(),
            max: rubric.marks,
            tasks: self.suite.scheme(),
        }
    }

    /// With the tasks that a person marks.
    pub fn run_for_a_class(&self) -> Run {
        let mut run = Run { max: self.suite.rubric.marks_in_all(), ..self.run() };
        run.tasks.extend(self.suite.hand_scheme());
        run
    }

    /// Never fails: a failure of ours is a status, with a blank mark.
    pub fn grade(&self, student: &str, files: Found) -> Graded {
        let mut graded = self.grade_upholding(student, files, &[]);
        let remark = self.suite.rubric.remark_on_hand_marks().filter(|_| graded.student.total.is_some());
        graded.student.reason = [graded.student.reason.take(), remark]
            .into_iter()
            .flatten()
            .reduce(|one, other| format!("{one}; {other}"));
        graded
    }

    /// `upheld` are rules that the instructor gives this student. They keep no other rule from counting.
    pub fn grade_upholding(&self, student: &str, files: Found, upheld: &[String]) -> Graded {
        let without_source = Graded::without_source;
        let graded = catch_unwind(AssertUnwindSafe(|| {
            let chosen = project::choose(files, self.suite.assignment.interface(), &self.suite.rubric.course);
            chosen.map_or_else(
                |why| without_source(without_a_file(why)),
                |chosen| self.grade_file(chosen, upheld),
            )
        }));
        let mut graded =
            graded.unwrap_or_else(|_| without_source(failed(&anyhow!("roadtest itself crashed"))));
        graded.student.student = student.into();
        graded
    }

    fn grade_file(&self, chosen: Chosen, upheld: &[String]) -> Graded {
        let Chosen { project, hash, passed_over, unread, overruled } = chosen;
        let name = project.listing.name.clone();
        let (mut result, explained) = match self.is_for_another_assignment(project.whole()) {
            Some(why) => {
                let why = other_kind(&name).map_or(why, |kind| format!("is {kind}"));
                (Student::unmarked(Status::WrongFile, format!("{name} {why}")), None)
            }
            None => self.recall_or_mark(&project, upheld).unwrap_or_else(|error| (failed(&error), None)),
        };
        // A header's faults are met once for each file that includes it.
        for said in [&mut result.errors, &mut result.notes] {
            *said = said.drain(..).unique().collect();
        }
        let course = &self.suite.rubric.course;
        if course.asks_for_several() && result.total.is_some_and(|total| total < self.suite.rubric.marks) {
            let absent = course.handed_in.iter().filter(|name| !project.has_file_called(name));
            let notes = absent.map(|name| Remark::general(format!("No {name} was found among your files.")));
            result.notes.splice(..0, notes);
        }
        for file in overruled {
            let note = format!("Your {file} differs from the course's, and the course's was used.");
            result.notes.insert(0, Remark::general(note));
            if result.total != Some(self.suite.rubric.marks) {
                result.doubt(&format!("{file} was changed, and marks were lost with the course's own"));
            }
        }
        if !passed_over.is_empty() {
            let used = project.listing.names().join(" with ");
            let choice = format!("{used}{PASSED_OVER}{}", passed_over.join(" or "));
            result.doubt(&choice);
            result.reason.get_or_insert(choice);
        }
        if !unread.is_empty() && result.total != Some(self.suite.rubric.marks) {
            result.doubt(&format!("{} could not be read, and may hold other work", unread.join(" and ")));
        }
        Graded {
            student: Student {
                file: Some(name),
                source_hash: Some(hash),
                included: project
                    .listing
                    .included
                    .iter()
                    .cloned()
                    .map(|(name, first_line)| Included { name, first_line })
                    .collect(),
                ..result
            },
            project: Some(project),
            had_a_choice: !passed_over.is_empty(),
            explained,
        }
    }

    /// A file with no trace of the required functions says nothing of what its author can do.
    fn is_for_another_assignment(&self, source: &Source) -> Option<String> {
        let interface = self.suite.assignment.interface();
        if source.coverage(interface).1 > 0 {
            return None;
        }
        let (words, names): (_, Vec<_>) =
            (source.all_words(), interface.particular().map(|each| &*each.name).collect());
        let misspelt = names.iter().filter(|name| words.iter().any(|word| word.eq_ignore_ascii_case(name)));
        if names.iter().any(|name| words.contains(name)) || 2 * misspelt.count() >= names.len() {
            return None;
        }
        let other = ENGINES.iter().find(|(_, engine)| source.coverage(engine.interface()).1 > 0);
        let other = other.map(|(name, _)| format!(", and looks like work on {name}")).unwrap_or_default();
        Some(format!("has none of this assignment's functions ({}){other}", names.join(", ")))
    }

    /// An error returns early, so a failure of ours is never stored.
    fn recall_or_mark(&self, project: &Project, upheld: &[String]) -> Result<(Student, Option<Explained>)> {
        let (suite, tools) = (&self.suite, &self.tools);
        let Some((cache, basis)) = &self.cache else {
            return tools.with_launcher(|launcher| {
                let project = &tools.resolved(project, &suite.rubric.course, launcher)?;
                // While one file is compiled, another core is idle.
                let build = rayon::in_place_scope(|scope| {
                    scope.spawn(|_| drop(suite.prepare()));
                    tools.build(&suite.request(project), launcher)
                });
                self.mark(project, build?, launcher, upheld)
            });
        };
        let texts: String =
            project.units().iter().map(|unit| blake3::hash(unit.text().as_bytes()).to_string()).collect();
        let built = cache.name(&[basis, &texts]);
        // A result names the files that the units were made of.
        let files = format!("{:?}", project.listing.included);
        let marked =
            cache.name(&[&built, &files, &suite.rubric.hash, &suite.seed.to_string(), &upheld.join(" ")]);
        if let Some(student) = cache.get(&marked).and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok((student, None));
        }
        tools.with_launcher(|launcher| {
            let project = &tools.resolved(project, &suite.rubric.course, launcher)?;
            let build = match cache.get(&built) {
                Some(bytes) => Build::from_bytes(&bytes, &suite.sizes)?,
                None => {
                    let build = tools.build(&suite.request(project), launcher)?;
                    cache.put(&built, build.to_bytes()?);
                    build
                }
            };
            let result = self.mark(project, build, launcher, upheld)?;
            cache.put(&marked, serde_json::to_vec(&result.0)?);
            Ok(result)
        })
    }

    fn mark(
        &self,
        project: &Project,
        build: Build,
        launcher: &Launcher,
        upheld: &[String],
    ) -> Result<(Student, Option<Explained>)> {
        let unavailable =
            build.libraries().next().map(|library| &library.unavailable[..]).unwrap_or_default();
        let (status, review) = match (build.errors.is_empty(), unavailable.contains(&None)) {
            (true, true) => (Status::Marked, None),
            (true, false) => (Status::Marked, Some("none of the required functions could be called")),
            (false, true) => (Status::PartlyCompiled, Some("part of the file does not compile")),
            (false, false) => (Status::DoesNotCompile, Some("the file does not compile")),
        };
        let mut review: Vec<String> = review.into_iter().map(String::from).collect();
        if unavailable.iter().any(|why| {
            matches!(
                why,
                Some(
                    Unavailable::Mismatched { .. }
                        | Unavailable::OtherStruct { .. }
                        | Unavailable::OtherGlobal { .. }
                )
            )
        }) {
            review.push("a prototype, a struct or a global is not the required one".into());
        }
        if build.errors.iter().any(|error| error.message.ends_with("Permission denied")) {
            review
                .push("it tries something forbidden: it includes a file that is not a system header".into());
        }
        let mut explained = None;
        if status != Status::DoesNotCompile {
            let mut runner = Runner::new(launcher, &build);
            let judgement = marking::judge(&self.suite, &mut runner, upheld)?;
            runner.renew();
            let rebuild = |request: &BuildRequest| self.tools.build(request, launcher);
            explained = Some(marking::explain(&self.suite, project, judgement, &mut runner, &rebuild)?);
        }
        let tasks =
            explained.as_ref().map_or_else(|| self.not_compiled(), |explained| explained.tasks.clone());
        review.extend(explained.iter().flat_map(|explained| explained.review.clone()));
        let mut result = Student {
            tasks,
            notes: explained.as_ref().map(|explained| explained.notes.clone()).unwrap_or_default(),
            errors: Remark::all(project, tutor::errors(project.whole(), &build.errors)),
            review,
            ..Student::new(status)
        };
        result.add_up();
        if let Some(doubt) = build.doubt.filter(|_| result.total != Some(self.suite.rubric.marks)) {
            return Ok((
                Student { errors: result.errors, ..Student::unmarked(Status::Undecided, doubt) },
                None,
            ));
        } else if result.total.is_none() {
            result.status = Status::Undecided;
            let is_slow = result
                .verdicts()
                .any(|rule| matches!(&rule.verdict, Verdict::Undecided(why) if why.stop.is_some()));
            let why = if is_slow {
                "a function took too many steps to be judged"
            } else {
                "an answer could not be checked"
            };
            result.reason = Some(why.into());
        }
        Ok((result, explained))
    }

    fn not_compiled(&self) -> Vec<TaskMarks> {
        let tasks = self.suite.scheme().into_iter().map(|task| {
            let rules = task
                .rules
                .into_iter()
                .map(|rule| RuleVerdict::new(rule.id, Verdict::NotCompiled, Vec::new()));
            TaskMarks { id: task.id, marks: Marks::ZERO, rules: rules.collect() }
        });
        tasks.collect()
    }
}

fn without_a_file(why: NoChoice) -> Student {
    let (status, reason) = match why {
        NoChoice::NoFile(others) if others.is_empty() => (Status::NoFile, "no C file was found".into()),
        NoChoice::NoFile(others) => {
            (Status::NoFile, format!("no C file was found, only {}", others.join(", ")))
        }
        NoChoice::Ambiguous(names) => {
            (Status::Ambiguous, format!("the submission could equally be {}", names.join(" or ")))
        }
        NoChoice::Problem(problem) => {
            let status = match problem.obstacle {
                Obstacle::TooLarge => Status::TooLarge,
                Obstacle::NotAFile => Status::NotAFile,
                Obstacle::Unreadable => Status::Unreadable,
            };
            (status, format!("{} {}", problem.name, problem.why))
        }
    };
    Student::unmarked(status, reason)
}

fn failed(error: &anyhow::Error) -> Student {
    if error.is::<OverLimit>() {
        Student::unmarked(Status::OverLimit, error.to_string())
    } else if error.is::<Stalled>() {
        Student::unmarked(Status::Stalled, error.to_string())
    } else {
        Student::unmarked(
            Status::GraderError,
            format!("roadtest failed, through no fault of this submission: {error:#}"),
        )
    }
}
