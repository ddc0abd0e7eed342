//! Keeps a folder of results in step with the instructor's rulings.
//!
//! The two CSV files are the record. Each result holds a hash of the rows that made it, so whoever is out
//! of date is known afresh each time, whether the desk, an editor or a crash left them so.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use crate::{
    cli::{
        grade::{
            NOBODYS,
            entrant::{self, Marker},
            likeness::{Compared, earlier_texts, texts_of},
            memory::Memory,
            publish::Publisher,
            ruled,
        },
        setup,
    },
    grader::Grader,
    intake::FEEDBACK,
    output::{ADJUSTMENTS, GRADES, NOTES, Output, RESULTS, SIMILAR},
    results::Results,
    rubric::{Folder, Rubric},
    sandbox::Confinement,
    sheets::{Export, Rulings, Students},
};

/// What the pages are made from.
pub struct View {
    pub results: Results,
    pub rulings: Rulings,
    pub ids: Students,
    pub memory: Memory,
    /// Those that can be downloaded.
    pub files: Vec<String>,
    /// By student. They are held here, as the files move whenever the results are written.
    pub sources: Arc<Sources>,
    grader: Arc<Grader>,
    /// It is made when the first pair is opened.
    compared: Arc<OnceLock<Compared>>,
}

pub type Sources = HashMap<String, String>;

/// Changes when a file does.
type Stamp = Option<(SystemTime, u64)>;

pub struct Session {
    out: PathBuf,
    confinement: Confinement,
    /// The results as the desk last read or wrote them.
    known: Option<Known>,
    /// Of the results and of the two files of rulings, when they were last in step.
    stamps: Vec<Stamp>,
}

struct Known {
    stamp: Stamp,
    results: Results,
    sources: Arc<Sources>,
    grader: Arc<Grader>,
    compared: Arc<OnceLock<Compared>>,
}

fn stamp(path: &Path) -> Stamp {
    let about = fs::metadata(path).ok()?;
    Some((about.modified().ok()?, about.len()))
}

impl Session {
    pub fn new(out: PathBuf, confinement: Confinement) -> Self {
        Self { out, confinement, known: None, stamps: Vec::new() }
    }

    fn stamps(&self) -> Vec<Stamp> {
        let given = Memory::read(&self.out).ok().and_then(|memory| memory.adjustments);
        let own = [RESULTS, ADJUSTMENTS, NOTES].map(|name| self.out.join(name));
        own.iter().chain(&given).map(|path| stamp(path)).collect()
    }

    pub fn is_out_of_step(&self) -> bool {
        self.stamps != self.stamps()
    }

    fn load(&self, output: &Output, memory: &Memory) -> Result<Known> {
        let path = self.out.join(RESULTS);
        let bytes = output.read_old(RESULTS).with_context(|| format!("{} has gone", path.display()))?;
        let results = serde_json::from_slice::<Results>(&bytes)
            .with_context(|| format!("cannot read {}", path.display()))?
            .upgraded();
        let name = memory.cases().assignment.unwrap_or(results.run.assignment.clone().into());
        let folder = Folder::named(&name).context("cannot use the cases that the class was marked with. Run `roadtest grade` again, with --assignment")?;
        ensure!(
            results.run.sandbox || !self.confinement.seccomp,
            "the class was marked with --no-sandbox, and the desk marks students again. Give it that option too."
        );
        let mut grader = setup::grader(Rubric::load(&folder)?, memory.seed(), self.confinement)?;
        ensure!(
            grader.run().is_like(&results.run),
            "the cases, the compiler or the sandbox setting have changed since the class was marked. Run `roadtest grade` again first."
        );
        grader.use_cache(Output::private(&self.out, "cache"))?;
        let sources = sources(&results, |path| output.read_old(path))?;
        Ok(Known {
            stamp: stamp(&path),
            results,
            sources,
            grader: Arc::new(grader),
            compared: Arc::default(),
        })
    }

    /// Marks again whoever is out of date, and `show`s the result before it writes the class's files.
    pub fn catch_up(&mut self, show: impl FnOnce(View)) -> Result<()> {
        let (_turn, output) = Output::open_in_turn(&self.out, &[])?;
        // What fails is not tried again until a file changes.
        self.stamps = self.stamps();
        let memory = Memory::read(&self.out)?;
        let known = match self.known.take().filter(|known| known.stamp == self.stamps[0]) {
            Some(known) => known,
            None => self.load(&output, &memory)?,
        };
        let Known { results: old, sources: old_sources, grader, compared, .. } = &*self.known.insert(known);
        let (run, export) = (&old.run, memory.gradebook.as_deref().map(Export::read).transpose()?);
        let column = export
            .as_ref()
            .map(|own| own.column(memory.column.as_deref(), memory.filled.as_deref(), &run.title))
            .transpose()?;
        let mut entrants = entrant::join(&[], Some(old), |_| false);
        let (rulings, ids) = ruled::rulings(
            &mut entrants,
            &memory.ledgers(&self.out)?,
            &memory,
            run,
            (old.lms, export.as_ref()),
        )?;

        let current = old.students.iter().filter(|each| each.history.rulings == rulings.hash(&each.student));
        let mut current: HashMap<_, _> = current.map(|each| (&each.student, each)).collect();
        let (mut students, mut stale) = (Vec::new(), Vec::new());
        for entrant in entrants {
            match current.remove(&entrant.student) {
                Some(student) => students.push(student.clone()),
                None => stale.push(entrant),
            }
        }
        let is_in_step = stale.is_empty() && students.len() == old.students.len();
        let publisher = Publisher::unplanned(output, grader, export.as_ref().zip(column));
        let marker = Marker {
            grader,
            output: &publisher.output,
            run,
            rulings: &rulings,
            replaced: HashMap::new(),
            is_edited_in_place: false,
            takes_this_upload: false,
        };
        let standing = students.iter().map(|each| each.student.clone()).collect_vec();
        students.extend(ruled::mark_all(&marker, &stale, &publisher, &ProgressBar::hidden())?);
        students.sort_by(|one, other| one.student.cmp(&other.student));

        let review = old.review.iter().filter(|remark| remark.ends_with(NOBODYS)).cloned().collect();
        let mut results =
            Results { run: run.clone(), lms: old.lms, review, students, similar: old.similar.clone() };
        let files_of = |results: &Results| {
            results.students.iter().filter_map(|each| each.source_hash.clone()).collect_vec()
        };
        let (mut sources, mut compared) = (old_sources.clone(), compared.clone());
        if files_of(&results) != files_of(old) {
            sources = self::sources(&results, |path| {
                publisher.output.read(path).ok().or_else(|| publisher.output.read_old(path))
            })?;
            let afresh = compare(&results, &sources, &memory, grader)?;
            (results.similar, compared) = (afresh.pairs(), Arc::new(afresh.into()));
        }
        publisher.complete(&mut results, memory.no_teams)?;
        let has_feedback = results.students.iter().any(|each| each.feedback.is_some());
        let files = export
            .iter()
            .map(Export::file_name)
            .chain(has_feedback.then(|| FEEDBACK.into()))
            .chain([GRADES, SIMILAR].map(String::from));
        let grader = grader.clone();
        show(View {
            results: results.clone(),
            rulings,
            ids,
            memory,
            files: files.collect(),
            sources: sources.clone(),
            grader: grader.clone(),
            compared: compared.clone(),
        });

        if !is_in_step {
            standing.par_iter().try_for_each(|student| publisher.keep(student))?;
            publisher.commit(&results)?;
            self.stamps[0] = stamp(&self.out.join(RESULTS));
            self.known = Some(Known { stamp: self.stamps[0], results, sources, grader, compared });
        }
        Ok(())
    }
}

/// `read` gives a file of the results.
fn sources(results: &Results, read: impl Fn(&str) -> Option<Vec<u8>> + Sync) -> Result<Arc<Sources>> {
    let needed = |path: &str| {
        read(path).with_context(|| format!("{path} has gone from the results. Run `roadtest grade` again."))
    };
    Ok(Arc::new(texts_of(&results.students, needed)?.into_iter().collect()))
}

fn compare(results: &Results, sources: &Sources, memory: &Memory, grader: &Grader) -> Result<Compared> {
    let texts = results
        .students
        .iter()
        .filter_map(|each| Some((each.student.clone(), sources.get(&each.student)?.clone())));
    Ok(Compared::new(texts.collect(), earlier_texts(&memory.earlier)?, &grader.suite))
}

impl View {
    pub fn compared(&self) -> Result<&Compared> {
        if let Some(known) = self.compared.get() {
            return Ok(known);
        }
        let afresh = compare(&self.results, &self.sources, &self.memory, &self.grader)?;
        Ok(self.compared.get_or_init(|| afresh))
    }
}
