//! `roadtest check --watch`
//!
//! It looks at the file rather than waiting for events. That follows an editor that saves by
//! renaming, and works under WSL, where a save from Windows raises no event.

use std::{io::IsTerminal, thread::sleep, time::Duration};

use anyhow::Result;

use super::{Checker, Work};
use crate::{
    cli::{Exit, ink, print},
    intake::Found,
    report,
};

const LOOK_EVERY: Duration = Duration::from_millis(40);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J\x1b[3J";

pub fn watch(checker: &Checker, work: &Work) -> Result<Exit> {
    let read = || work.read().ok().filter(|found| !found.candidates[0].bytes.is_empty());
    let is_same =
        |one: &Found, other: &Found| one.candidates == other.candidates && one.companions == other.companions;
    let (mut file, mut earlier) = (work.read()?, None::<report::Standing>);
    loop {
        let (run, student, _) = checker.check(file.clone());
        let clear = if std::io::stdout().is_terminal() { CLEAR_SCREEN } else { "" };
        let now = report::Standing::of(&run, &student);
        let news = now.as_ref().zip(earlier.as_ref()).and_then(|(now, earlier)| now.since(earlier, &run));
        let news = news.map(|news| report::progress(&news, ink())).unwrap_or_default();
        print(&format!(
            "{clear}{}\n{news}Waiting for the next save. Press Ctrl-C to stop.\n\n",
            checker.text(&run, &student)
        ))?;
        earlier = now.or(earlier);
        // A save is over when two looks agree.
        let mut last_look = file.clone();
        file = loop {
            sleep(LOOK_EVERY);
            match read() {
                Some(look) if is_same(&look, &last_look) && !is_same(&look, &file) => break look,
                Some(look) => last_look = look,
                None => {}
            }
        };
    }
}
