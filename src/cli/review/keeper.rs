//! Saves each change to the rulings, and has one thread bring the results up to date behind the pages.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use parking_lot::{Condvar, Mutex};
use serde::Deserialize;

use super::session::{Session, View};
use crate::{
    output::{Busy, Output, TURN},
    sheets::{Adjustments, Entry, Notes},
};

/// How soon an edit by hand, or the end of a `grade`, is noticed.
const LOOK_EVERY: Duration = Duration::from_millis(300);
/// A large group is marked again within this.
const PATIENCE: Duration = Duration::from_secs(60);
const MAX_CELL_CHARS: usize = 2000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum File {
    Adjustments,
    Notes,
}

/// Its opposite undoes it.
#[derive(Deserialize)]
pub struct Change {
    file: File,
    remove: Vec<Entry>,
    add: Vec<Entry>,
}

pub struct Keeper {
    out: PathBuf,
    state: Mutex<State>,
    news: Condvar,
}

/// Each count is of requests to catch up.
struct State {
    view: Arc<View>,
    asked: u64,
    shown: u64,
    written: u64,
    /// Why the last try failed.
    trouble: Option<String>,
}

impl Keeper {
    pub fn start(out: PathBuf, mut session: Session) -> Result<Arc<Self>> {
        let mut first = None;
        session.catch_up(|view| first = Some(Arc::new(view)))?;
        let state =
            State { view: first.context("nothing was read")?, asked: 0, shown: 0, written: 0, trouble: None };
        let keeper = Arc::new(Self { out, state: state.into(), news: Condvar::new() });
        let own = keeper.clone();
        std::thread::Builder::new().spawn(move || own.keep(session))?;
        Ok(keeper)
    }

    fn keep(&self, mut session: Session) -> ! {
        loop {
            let mut state = self.state.lock();
            self.news.wait_while_for(&mut state, |state| state.asked == state.written, LOOK_EVERY);
            let (asked, is_asked) = (state.asked, state.asked != state.written);
            drop(state);
            if !is_asked && !session.is_out_of_step() {
                continue;
            }
            let outcome = session.catch_up(|view| {
                self.tell(|state| (state.view, state.shown, state.trouble) = (Arc::new(view), asked, None))
            });
            let trouble = outcome.err().map(|error| match error.is::<Busy>() {
                true => "`roadtest grade` is running. The results will catch up when it ends".into(),
                false => format!("{error:#}"),
            });
            self.tell(|state| (state.shown, state.written, state.trouble) = (asked, asked, trouble));
        }
    }

    fn tell(&self, update: impl FnOnce(&mut State)) {
        update(&mut self.state.lock());
        self.news.notify_all();
    }

    pub fn view(&self) -> (Arc<View>, Option<String>) {
        let state = self.state.lock();
        (state.view.clone(), state.trouble.clone())
    }

    /// Asks for the results to catch up, and waits until `progress` says that they have. Gives the reason if they have not.
    fn wait(&self, progress: fn(&State) -> u64) -> Option<String> {
        let mut state = self.state.lock();
        state.asked += 1;
        let asked = state.asked;
        self.news.notify_all();
        let waited = self.news.wait_while_until(
            &mut state,
            |state| progress(state) < asked,
            Instant::now() + PATIENCE,
        );
        state.trouble.clone().or(waited.timed_out().then(|| "they are still being marked again".into()))
    }

    /// Fails unless the files in the folder have every ruling in them.
    pub fn flush(&self) -> Result<()> {
        self.wait(|state| state.written)
            .map_or(Ok(()), |why| anyhow::bail!("the results are not up to date: {why}"))
    }

    /// One of the results' files, once nothing is moving it.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        let _turn = Output::wait_for(&self.out, TURN)?;
        std::fs::read(self.out.join(name)).with_context(|| format!("cannot read {name}"))
    }

    /// An error means that nothing was saved. Otherwise it gives words for the instructor.
    pub fn save(&self, Change { file, remove, add }: &Change) -> Result<String> {
        let is_fit = |text: &String| text.chars().count() <= MAX_CELL_CHARS && !text.contains(['\0', '\r']);
        let mut cells =
            add.iter().flat_map(|entry| [&entry.student, &entry.about, &entry.value, &entry.words]);
        ensure!(
            cells.all(is_fit),
            "a reason or a comment can have up to {MAX_CELL_CHARS} characters of plain text"
        );
        let (view, lock) = (self.view().0, Output::wait_for(&self.out, "rulings")?);
        let (adjustments, notes) = view.memory.ledgers(&self.out)?;
        let changed = match file {
            File::Adjustments => {
                let unused = "the last `roadtest grade` was given --no-adjustments. Run it with --adjustments FILE first";
                let changed = adjustments.context(unused)?.changed(remove, add)?;
                Adjustments::read(&changed, &view.results.run, &view.ids).map(|_| changed)?
            }
            File::Notes => {
                let changed = notes.changed(remove, add)?;
                Notes::read(&changed, &view.ids).map(|_| changed)?
            }
        };
        changed.save()?;
        drop(lock);
        Ok(self
            .wait(|state| state.shown)
            .map_or("Saved.".into(), |why| format!("Saved, but not shown yet: {why}.")))
    }
}
