//! Times and lengths of time, as instructors and downloads write them.

use jiff::{
    Span, Timestamp, ZonedDateTime,
    civil::DateTime,
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};

use crate::intake::time_in_words;

/// A time on a clock, and how far that clock is from UTC if that is said.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    clock: DateTime,
    offset: Option<Offset>,
    pub has_seconds: bool,
}

impl Time {
    pub fn read(text: &str) -> Result<Self, String> {
        // Ruby, and so Gradescope, puts a space before the offset.
        let standard = text
            .trim()
            .replace('/', "-")
            .replace(" UTC", "Z")
            .replace(" Z", "Z")
            .replace(" +", "+")
            .replace(" -", "-");
        let own = |text: &str| {
            let pieces = Pieces::parse(text).ok()?;
            Some((pieces.date().to_datetime(pieces.time()?), pieces.to_numeric_offset()))
        };
        let in_words = || own(&time_in_words(text)?);
        let (clock, offset) = own(&standard).or_else(in_words).ok_or_else(|| {
            format!("`{text}` is not a date with a time that can be read in only one way. Write it as 2027-03-01 23:59")
        })?;
        let has_seconds = text.split([' ', 'T', '+', '-']).any(|part| part.matches(':').count() > 1);
        Ok(Self { clock, offset, has_seconds })
    }

    pub fn has_offset(self) -> bool {
        self.offset.is_some()
    }

    /// One with no offset is taken to be a time in that zone.
    pub fn in_zone(self, zone: &TimeZone) -> Result<ZonedDateTime, jiff::Error> {
        let instant: Timestamp = self
            .offset
            .map_or_else(|| zone.to_timestamp(self.clock), |offset| offset.to_timestamp(self.clock))?;
        Ok(instant.to_zoned_datetime(zone.clone()))
    }
}

/// Such as `15 minutes`, `2 days` or `1d 12h`.
pub fn length(text: &str) -> Result<Span, String> {
    let span = text.trim().to_lowercase().parse::<Span>().ok();
    let is_usual = |span: &Span| !span.is_negative() && span.get_years() == 0 && span.get_months() == 0;
    span.filter(is_usual)
        .ok_or_else(|| format!("`{text}` is not a length of time, such as 15 minutes or 2 days"))
}

/// A later deadline: a time, or how long after the usual one.
#[derive(Clone, Copy, Debug)]
pub enum Later {
    At(Time),
    By(Span),
}

impl Later {
    pub fn read(text: &str) -> Result<Self, String> {
        let either = || length(text).map(Self::By).or_else(|_| Time::read(text).map(Self::At));
        either().map_err(|_| {
            format!(
                "`{text}` is neither a length of time, such as 2 days, nor a time, such as 2027-03-01 23:59"
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_download_and_worksheet_has_its_times_read_and_a_doubtful_one_is_refused() {
        for (text, utc) in [
            ("2027-03-01 23:59", "2027-03-01T23:59:00Z"),
            ("2027/03/01 23:59:30", "2027-03-01T23:59:30Z"),
            ("2027-03-01 23:59:30.123456000 -08:00", "2027-03-02T07:59:30.123456Z"),
            ("2027-03-01 23:59:30.000000000 Z", "2027-03-01T23:59:30Z"),
            ("Monday, 1 March 2027, 11:59 PM", "2027-03-01T23:59:00Z"),
            ("Monday, March 1, 2027, 12:05\u{202f}AM", "2027-03-01T00:05:00Z"),
            ("Dienstag, 2. März 2027, 09:05", "2027-03-02T09:05:00Z"),
            ("mardi 2 février 2027, 09:05", "2027-02-02T09:05:00Z"),
            ("martes, 6 de abril de 2027, 09:05", "2027-04-06T09:05:00Z"),
        ] {
            assert_eq!(
                Time::read(text).unwrap().in_zone(&TimeZone::UTC).unwrap().timestamp().to_string(),
                utc,
                "{text}"
            );
        }
        for text in ["01/03/2027 23:59", "2027-03-01", "2027-02-30 10:00", "-"] {
            assert!(Time::read(text).is_err(), "{text}");
        }
    }
}
