//! Plain words for what a replay shows: the values in a line, the calls that led to it, and how a loop goes round.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Clue, Replay, replay::Stray};
use crate::{
    domain::{JUNK, Sight, Sort, Type, Value},
    repro::literal,
    source::Role,
};

const MAX_VALUES: usize = 6;
const MAX_TEXT_CHARS: usize = 40;
const MAX_CALLERS: usize = 4;
/// How many of the last sights say what a loop does.
const WINDOW: usize = 1000;
const ROUNDS_THAT_SHOW_IT: usize = 4;

/// `None` for what means nothing to a reader, such as an address.
fn shown(sight: &Sight) -> Option<String> {
    let bits = sight.value?;
    Some(match sight.sort {
        _ if sight.length >= 4 && (sight.is_all(JUNK[0]) || sight.is_all(JUNK[1])) => "junk".into(),
        Sort::Pointer => (bits == 0).then(|| "NULL".into())?,
        Sort::Char if bits == 0 => "'\\0'".into(),
        Sort::Char => literal(&Type::Char, &Value::Int(sight.whole()? as i64)),
        Sort::Real if sight.length == 4 => format!("{:?}", f32::from_bits(bits as u32)),
        Sort::Real => format!("{:?}", f64::from_bits(bits)),
        _ => sight.whole()?.to_string(),
    })
}

fn listed(mut parts: Vec<String>) -> Option<String> {
    let last = parts.pop()?;
    Some(if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) })
}

impl Replay<'_> {
    fn line(&self, moment: usize) -> Option<usize> {
        Some(self.probe(moment).line)
    }

    /// Such as "Here `r` is 3 and `c` is 0.", for the statement that runs at `moment`.
    fn values(&self, moment: usize, is_wanted: impl Fn(usize) -> bool) -> Option<Clue> {
        let pass = self.pass(moment);
        let is_stray = |at: usize| self.strays.iter().any(|stray| stray.moment == at);
        let first_stray = pass.iter().copied().find(|at| is_stray(*at));
        // Nothing is known of what lies behind an index that is out of range.
        let is_sound =
            |at: &usize| first_stray.is_none_or(|stray| *at < stray) || self.probe(*at).base.is_none();
        let latest = pass
            .into_iter()
            .filter(is_sound)
            .filter(|at| is_wanted(*at))
            .rev()
            .unique_by(|at| &self.probe(*at).text);
        let part = |at: usize| {
            let (probe, sight) = &self.sights[at];
            Some(format!(
                "`{}` is {}",
                probe.text,
                shown(sight).filter(|_| probe.text.len() <= MAX_TEXT_CHARS)?
            ))
        };
        let parts =
            latest.sorted_by_key(|at| self.sights[*at].1.probe).filter_map(part).take(MAX_VALUES).collect();
        Some(Clue::new(None, format!("Here {}.", listed(parts)?)))
    }

    fn chain(&self, moment: usize) -> Vec<Clue> {
        let calls = self
            .callers(moment)
            .map(|call| self.probe(call))
            .dedup_by_with_count(|one, next| std::ptr::eq(*one, *next));
        let clues = calls.take(MAX_CALLERS).map(|(count, call)| {
            let words = match (call.text == call.function, count) {
                (false, _) => format!("{} was called by {}, here:", call.text, call.function),
                (true, 1) => format!("{} had called itself here:", call.text),
                (true, _) => format!("{} had called itself again and again, here:", call.text),
            };
            Clue::new(Some(call.line), words)
        });
        clues.collect()
    }

    /// What follows a quoted line that has this stray index.
    fn after_a_stray(&self, Stray { moment, base, index, elements }: &Stray) -> Vec<Clue> {
        let (written, array) =
            (self.probe(*moment).index.as_deref().unwrap_or_default(), &self.probe(*base).text);
        let is = if written.parse() == Ok(*index) {
            format!("The index is {index}")
        } else {
            format!("`{written}` is {index}")
        };
        let words = match elements {
            0 => format!("{is}, but `{array}` has no elements."),
            1 => format!("{is}, but `{array}` has 1 element, numbered 0."),
            _ => format!("{is}, but `{array}` has {elements} elements, numbered 0 to {}.", elements - 1),
        };
        let values = self.values(*moment, |at| self.probe(at).text != written);
        [Clue::new(None, words)].into_iter().chain(values).chain(self.chain(*moment)).collect()
    }

    /// The first index out of range with which something is written, or else read if `reads_count`.
    pub fn first_stray(&self, reads_count: bool, known_line: Option<usize>) -> Vec<Clue> {
        let writes =
            |stray: &&Stray| matches!(self.probe(stray.moment).purpose, Role::Writes | Role::Updates);
        let on_line = self.strays.iter().find(|stray| self.line(stray.moment) == known_line);
        let found =
            on_line.or(self.strays.iter().find(writes)).or(self.strays.first().filter(|_| reads_count));
        let Some(stray) = found else { return Vec::new() };
        let lead = |stray: &Stray| {
            let does = if writes(&stray) { "writes" } else { "reads" };
            Clue::new(self.line(stray.moment), format!("This line {does} outside an array:"))
        };
        // The index is best checked where it is first used.
        let first =
            self.strays.iter().find(|other| (other.index, other.elements) == (stray.index, stray.elements));
        let first =
            first.filter(|first| on_line.is_none() && self.line(first.moment) != self.line(stray.moment));
        let own = on_line.is_none().then(|| lead(stray));
        first.map(lead).into_iter().chain(own).chain(self.after_a_stray(stray)).collect()
    }

    /// For a call that was stopped at `line`. What a pointer leads to is left out if it `was_freed`.
    pub fn crash(&self, line: Option<usize>, was_freed: bool) -> Vec<Clue> {
        let Some(end) = line.and_then(|line| self.end_at(line)) else { return self.first_stray(false, None) };
        let pass = self.pass(end);
        if let Some(stray) = self.strays.iter().find(|stray| pass.contains(&stray.moment)) {
            return self.after_a_stray(stray);
        }
        let values = self.values(end, |at| !was_freed || self.probe(at).base.is_none());
        values.into_iter().chain(self.chain(end)).chain(self.first_stray(false, None)).collect()
    }

    /// The last moments, without what comes before a gap.
    fn window(&self) -> std::ops::Range<usize> {
        let count = self.sights.len();
        count.saturating_sub(WINDOW.min(count / 2)).max(self.unbroken_from).min(count)..count
    }

    /// How each of these values changes from one pass to the next.
    fn trends(&self, moments: impl Iterator<Item = usize>, each_time: &str) -> Option<Clue> {
        let mut by_probe = moments.map(|at| (self.sights[at].1.probe, at)).into_group_map();
        // That `road` stays the same in `road[r][c]` is no news.
        let arrays = by_probe
            .values()
            .map(|passes| self.probe(passes[0]))
            .filter(|probe| probe.index.is_some())
            .filter_map(|probe| probe.base)
            .collect_vec();
        by_probe.retain(|number, _| !arrays.contains(number));
        let trend = |passes: Vec<usize>| {
            let (probe, last) =
                self.sights[*passes.last().filter(|_| passes.len() >= ROUNDS_THAT_SHOW_IT)?];
            let sights = || passes.iter().map(|at| self.sights[*at].1);
            let steps: Option<Vec<_>> =
                sights().tuple_windows().map(|(one, next)| Some(next.whole()? - one.whole()?)).collect();
            let words = match (sights().map(|sight| sight.value).all_equal(), steps) {
                (true, _) => shown(&last).map_or("stays the same".into(), |value| format!("stays {value}")),
                (_, Some(steps)) if steps.iter().all_equal() => {
                    format!("goes {} by {}", if steps[0] > 0 { "up" } else { "down" }, steps[0].abs())
                }
                _ => {
                    let values: Vec<_> =
                        sights().map(|sight| shown(&sight)).unique().collect::<Option<_>>()?;
                    format!("is one of {}", listed(values).filter(|all| all.len() <= MAX_TEXT_CHARS)?)
                }
            };
            (last.value.is_some() && probe.text.len() <= MAX_TEXT_CHARS).then_some((&probe.text, words))
        };
        let all = by_probe
            .into_iter()
            .sorted()
            .filter_map(|(_, passes)| trend(passes))
            .unique_by(|(text, _)| *text);
        let parts = all.take(MAX_VALUES).map(|(text, words)| format!("`{text}` {words}")).collect();
        Some(Clue::new(None, format!("{} {each_time}.", listed(parts)?)))
    }

    /// For a call that never ends. `known_line` has been quoted.
    /// The `inner` lines are those of loops that end, inside the one that does not.
    pub fn endless_loop(&self, known_line: Option<usize>, inner: &[RangeInclusive<usize>]) -> Vec<Clue> {
        let Some(frame) = self.window().map(|at| self.sights[at].1.frame).max() else { return Vec::new() };
        let own = self.window().filter(|at| self.sights[*at].1.frame == frame).collect_vec();
        let is_outer = |at: &usize| !inner.iter().any(|lines| lines.contains(&self.probe(*at).line));
        let outermost = own
            .iter()
            .filter(|at| is_outer(at))
            .map(|at| self.probe(*at))
            .filter(|probe| probe.is_in_loop_test)
            .min_by_key(|probe| probe.statement);
        let is_telling = |at: &usize| {
            outermost.is_none_or(|test| {
                self.probe(*at).is_in_loop_test && self.probe(*at).statement == test.statement
            })
        };
        let Some(trends) =
            self.trends(own.iter().copied().filter(is_outer).filter(is_telling), "each time round")
        else {
            return self.chain(own[0]);
        };
        let elsewhere = outermost.map(|test| test.line).filter(|line| Some(*line) != known_line);
        let lead = elsewhere.map(|line| Clue::new(Some(line), "The loop goes on while this holds:".into()));
        lead.into_iter().chain([trends]).chain(self.chain(own[0])).collect()
    }

    /// For a call that has run out of stack. It says nothing unless a function was calling itself.
    pub fn endless_calls(&self) -> Vec<Clue> {
        let last = self.sights.len().checked_sub(1);
        let waiting = last
            .into_iter()
            .flat_map(|last| self.callers(last))
            .take_while(|call| self.window().contains(call))
            .collect_vec();
        let Some(call) =
            waiting.first().map(|at| self.probe(*at)).filter(|_| waiting.len() >= ROUNDS_THAT_SHOW_IT)
        else {
            return Vec::new();
        };
        let frames = waiting.iter().map(|at| self.sights[*at].1.frame).collect_vec();
        let in_call = self.window().filter(|at| {
            self.probe(*at).statement == call.statement && frames.contains(&self.sights[*at].1.frame)
        });
        let lead = Clue::new(
            Some(call.line),
            format!("{} is called again and again here, and no call returns:", call.text),
        );
        [lead].into_iter().chain(self.trends(in_call, "from each call to the next")).collect()
    }

    /// The first value that is read before it is set. With `stopped_at`, only one that plays a part in that line.
    pub fn unset(&self, junk: u8, stopped_at: Option<usize>) -> Vec<Clue> {
        let Some((read, declaration)) = self.unset_read(junk) else { return Vec::new() };
        let text = &self.probe(read).text;
        let has_a_part = |line| {
            self.sights
                .iter()
                .any(|(probe, sight)| probe.line == line && (sight.is_all(junk) || probe.text == *text))
        };
        if !stopped_at.is_none_or(has_a_part) {
            return Vec::new();
        }
        let used = match self.line(read) {
            line if line == stopped_at => Clue::new(None, format!("`{text}` has not been given a value.")),
            line => Clue::new(line, format!("`{text}` is read here, before it has been given a value:")),
        };
        let declared = declaration.map(|at| {
            Clue::new(self.line(at), format!("`{}` is declared here, with no value:", self.probe(at).text))
        });
        let values = self
            .values(read, |at| !self.sights[at].1.is_all(junk))
            .filter(|_| self.probe(read).index.is_some());
        [used].into_iter().chain(values).chain(declared).collect()
    }

    /// Of these cells of one of the scenario's variables, the first that the latest of their writers wrote.
    pub fn last_writer(&self, buffer: usize, cells: &[(usize, String)]) -> Vec<Clue> {
        let writes = cells
            .iter()
            .filter_map(|(offset, name)| Some((self.last_write(buffer, *offset)?, name)))
            .collect_vec();
        let latest = writes.iter().max().and_then(|(write, _)| self.line(*write));
        let Some((write, name)) = writes.into_iter().find(|(write, _)| self.line(*write) == latest) else {
            return Vec::new();
        };
        let lead = Clue::new(
            self.line(write),
            format!("`{name}` is wrong, and this line was the last to write to it:"),
        );
        [lead]
            .into_iter()
            .chain(self.values(self.end_of_pass(write), |_| true))
            .chain(self.chain(write))
            .collect()
    }

    pub fn way_out(&self) -> Vec<Clue> {
        let Some(start) = self.last_return() else { return Vec::new() };
        let lead = Clue::new(self.line(start), "It returned at this line:".into());
        let is_its_test = |before: &usize| {
            self.probe(*before).line + 2 >= self.probe(start).line
                && self.sights[*before].1.frame == self.sights[start].1.frame
        };
        let tested = || {
            self.values(start.checked_sub(1).filter(is_its_test)?, |at| {
                self.probe(at).role == Role::Reads && self.line(at) < self.line(start)
            })
        };
        let tested =
            || tested().map(|clue| Clue::new(None, clue.words.replacen("Here", "Just before it,", 1)));
        [lead].into_iter().chain(self.values(self.end_of_pass(start), |_| true).or_else(tested)).collect()
    }
}
