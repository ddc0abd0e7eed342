//! The late policy. It never guesses a time: where one is needed and not known, the mark is blank.

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::{Span, ToSpan, Unit, ZonedDateTime, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{
    table::number,
    ties::Arrival,
    times::{Later, Time, length},
};
use crate::{
    domain::Marks,
    results::{Adjustment, Student},
};

/// As they were given, which is also how they are remembered.
#[derive(Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Late work [default: as in the last run, or else no penalty]")]
#[serde(default)]
pub struct LateOptions {
    /// The deadline, such as "2027-03-01 23:59"
    #[arg(long, value_name = "TIME")]
    pub due: Option<String>,
    /// The share of a student's total that each day or hour begun costs, such as 10%/day or 2%/hour
    #[arg(long, value_name = "RATE")]
    pub late: Option<String>,
    /// Work that is no later than this costs nothing, such as "15 minutes"
    #[arg(long, value_name = "LENGTH")]
    pub grace: Option<String>,
    /// Later work earns 0: a time, or a length such as "3 days"
    #[arg(long, value_name = "TIME|LENGTH")]
    pub cut_off: Option<String>,
    /// The zone of the deadline and of any time that names none, such as Europe/London
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
}

pub struct Policy {
    /// The last moment that is on time.
    due: ZonedDateTime,
    /// In percent, for each such period that is begun.
    rate: Option<(f64, Unit)>,
    grace: Span,
    cut_off: Option<Later>,
    has_zone: bool,
}

/// What the instructor's rows say of one student, each with its reason.
#[derive(Default)]
pub struct Ruled {
    extension: Option<(Later, String)>,
    submitted: Option<Time>,
}

pub enum Lateness {
    /// In percent, with the words that lead up to that.
    Costs(f64, String),
    /// With the reason.
    Unknown(String),
}

impl LateOptions {
    pub fn or(self, last: Self) -> Self {
        Self {
            due: self.due.or(last.due),
            late: self.late.or(last.late),
            grace: self.grace.or(last.grace),
            cut_off: self.cut_off.or(last.cut_off),
            time_zone: self.time_zone.or(last.time_zone),
        }
    }

    pub fn policy(&self) -> Result<Option<Policy>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let due = self.due.as_ref().context("a late policy needs --due")?;
        ensure!(
            self.late.is_some() || self.cut_off.is_some(),
            "--due needs --late, such as 10%/day, or --cut-off"
        );
        let named = |name: &String| {
            TimeZone::get(name)
                .map_err(|_| anyhow!("there is no time zone `{name}`. Give one such as Europe/London"))
        };
        let zone = self.time_zone.as_ref().map_or(Ok(TimeZone::UTC), named)?;
        let due = Time::read(due).map_err(|why| anyhow!("--due: {why}"))?;
        ensure!(
            !due.has_offset() || self.time_zone.is_some(),
            "a --due with an offset needs --time-zone, for the download's times that name none"
        );
        let policy = Policy {
            due: last_moment(due, &zone)?,
            rate: self.late.as_deref().map(rate).transpose()?,
            grace: self
                .grace
                .as_deref()
                .map_or(Ok(Span::new()), length)
                .map_err(|why| anyhow!("--grace: {why}"))?,
            cut_off: self
                .cut_off
                .as_deref()
                .map(Later::read)
                .transpose()
                .map_err(|why| anyhow!("--cut-off: {why}"))?,
            has_zone: self.time_zone.is_some(),
        };
        let cut_off = policy.cut_off.map(|later| after(&policy.due, later)).transpose()?;
        ensure!(cut_off.is_none_or(|cut_off| cut_off >= policy.due), "--cut-off comes before --due");
        Ok(Some(policy))
    }
}

fn rate(text: &str) -> Result<(f64, Unit)> {
    let (percent, period) = text.split_once('/').unwrap_or_default();
    let unit = match &*period.trim().to_lowercase() {
        "day" => Some(Unit::Day),
        "hour" => Some(Unit::Hour),
        _ => None,
    };
    let percent =
        percent.trim().strip_suffix('%').and_then(|own| number(own.trim())).filter(|own| *own <= 100.0);
    percent.zip(unit).with_context(|| {
        format!("--late takes a share of up to 100% for each day or hour, such as 10%/day, and not `{text}`")
    })
}

/// A deadline of 23:59 lets in all of that minute.
fn last_moment(time: Time, zone: &TimeZone) -> Result<ZonedDateTime> {
    let rest = if time.has_seconds { 1.second() } else { 1.minute() };
    Ok(time.in_zone(zone)?.checked_add(rest)?.checked_sub(1.nanosecond())?)
}

fn after(due: &ZonedDateTime, later: Later) -> Result<ZonedDateTime> {
    match later {
        Later::At(time) => last_moment(time, due.time_zone()),
        Later::By(span) => Ok(due.checked_add(span)?),
    }
}

fn shown(time: &ZonedDateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

impl Ruled {
    pub fn has_time(&self) -> bool {
        self.submitted.is_some()
    }

    /// `None` for a row about anything else, and otherwise whether it is the first of its kind.
    pub(super) fn read(&mut self, about: &str, value: &str, reason: &str) -> Result<Option<bool>, String> {
        Ok(match about {
            "extension" => Some(self.extension.replace((Later::read(value)?, reason.into())).is_none()),
            "submitted" => Some(self.submitted.replace(Time::read(value)?).is_none()),
            _ => None,
        })
    }
}

impl Policy {
    /// Before anybody is marked. `has_flags` if anything else says who is late. `times` are those of the uploads that have one.
    pub fn check(&self, times: &[&str], has_flags: bool) -> Result<()> {
        if times.is_empty() && !has_flags {
            bail!(
                "nothing says when this work was handed in, so no late penalty can be worked out. For Moodle, give --gradebook the grading worksheet. Otherwise give each student a `submitted` row in the adjustments, or add --no-late."
            );
        }
        let has_offset = times.iter().any(|time| Time::read(time).is_ok_and(Time::has_offset));
        ensure!(
            self.has_zone || !has_offset,
            "the download's times name their zone, so --due needs its own. Add --time-zone, such as Europe/London."
        );
        Ok(())
    }

    /// `None` if the work is on time.
    pub(super) fn lateness(
        &self,
        student: &mut Student,
        arrival: Arrival,
        ruled: Option<&Ruled>,
    ) -> Option<Lateness> {
        let (written, later) = match (ruled.and_then(|own| own.submitted), arrival) {
            (Some(time), _) => return self.of_time(time, ruled),
            (_, Arrival::Unknown(why)) => return Some(Lateness::Unknown(why.into())),
            (_, Arrival::At(written)) => (written, None),
            (_, Arrival::Before(first, later)) => (Some(first), Some(later)),
        };
        let Some(written) = written else {
            return match student.sender.late {
                Some(false) => None,
                Some(true) => {
                    Some(Lateness::Unknown("it is late, but the download does not say by how much".into()))
                }
                None => Some(Lateness::Unknown("nothing says when it was handed in".into())),
            };
        };
        let is_late = |text: &String| Time::read(text).is_ok_and(|time| self.of_time(time, ruled).is_some());
        student.review.extend(later.filter(is_late).map(|later| {
            format!("something was uploaded late, at {later}, but the file that is marked was there at {written}, and that time counts")
        }));
        match Time::read(&written) {
            Ok(time) => self.of_time(time, ruled),
            Err(_) => Some(Lateness::Unknown(format!("its time, {written}, cannot be read"))),
        }
    }

    fn of_time(&self, time: Time, ruled: Option<&Ruled>) -> Option<Lateness> {
        let cost = self.cost(time, ruled.and_then(|own| own.extension.as_ref()));
        cost.unwrap_or_else(|error| {
            Some(Lateness::Unknown(format!("its time cannot be compared with the deadline ({error})")))
        })
    }

    fn cost(&self, time: Time, extension: Option<&(Later, String)>) -> Result<Option<Lateness>> {
        ensure!(self.has_zone || !time.has_offset(), "--due needs --time-zone");
        let (due, handed_in) = (
            extension.map_or(Ok(self.due.clone()), |(later, _)| after(&self.due, *later))?,
            time.in_zone(self.due.time_zone())?,
        );
        if handed_in <= due.checked_add(self.grace)? {
            return Ok(None);
        }
        let extended =
            extension.map(|(_, reason)| format!(" with your extension ({reason})")).unwrap_or_default();
        let lead = format!("Handed in at {}, and due at {}{extended}.", shown(&handed_in), shown(&due));
        // An extension moves the cut-off by as much as it moves the deadline.
        let cut_off = self
            .cut_off
            .map(|later| anyhow::Ok(after(&self.due, later)?.checked_add(self.due.duration_until(&due))?))
            .transpose()?;
        if let Some(cut_off) = cut_off.filter(|cut_off| handed_in > *cut_off) {
            return Ok(Some(Lateness::Costs(
                100.0,
                format!("{lead} That is after the cut-off at {}, which costs", shown(&cut_off)),
            )));
        }
        let Some((percent, unit)) = self.rate else { return Ok(None) };
        let late = due.until(
            jiff::ZonedDateTimeDifference::new(&handed_in)
                .smallest(unit)
                .largest(unit)
                .mode(jiff::RoundMode::Ceil),
        )?;
        let (count, noun) =
            if unit == Unit::Day { (late.get_days(), "day") } else { (late.get_hours(), "hour") };
        let words = format!(
            "{lead} {count} {noun}{} begun at {percent}% each costs",
            if count == 1 { "" } else { "s" }
        );
        Ok(Some(Lateness::Costs(((f64::from(count) * percent * 100.0).round() / 100.0).min(100.0), words)))
    }
}

impl Lateness {
    pub(super) fn apply(self, student: &mut Student) {
        match (self, student.total) {
            (Self::Costs(percent, words), Some(before)) => {
                let taken = Marks::nearest(f64::from(before) * percent / 100.0);
                let after = Marks::nearest(f64::from(before) - f64::from(taken));
                let reason = format!("{words} {percent}% of {before}, which is {taken}");
                student.adjustments.push(Adjustment {
                    task: None,
                    rule: None,
                    before: Some(before),
                    after,
                    reason,
                    is_late: true,
                });
                student.total = Some(after);
            }
            (Self::Unknown(why), total) if total.is_some() || student.awaits_hand_marks() => {
                student.review.push(format!("{why}: give the time as `submitted`"));
                (student.total, student.reason) =
                    (None, Some("the time at which this was handed in is not known yet".into()));
            }
            _ => {}
        }
    }
}
