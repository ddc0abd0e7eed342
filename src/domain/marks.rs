//! Marks, held exactly as hundredths.

use std::{fmt, iter::Sum};

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(try_from = "f64", into = "f64")]
pub struct Marks(u64);

impl Marks {
    pub const ZERO: Self = Self(0);

    /// Nothing less than zero is a mark.
    pub fn nearest(marks: f64) -> Self {
        Self((marks * 100.0).round() as u64)
    }

    /// The share `part / whole` of these marks, rounded half up to two places.
    pub fn share(self, part: Self, whole: Self) -> Self {
        Self((2 * self.0 * part.0 + whole.0).checked_div(2 * whole.0).unwrap_or(0))
    }
}

impl TryFrom<f64> for Marks {
    type Error = String;

    fn try_from(marks: f64) -> Result<Self, String> {
        let hundredths = (marks * 100.0).round();
        if (0.0..=10_000.0).contains(&marks) && (hundredths - marks * 100.0).abs() < 1e-6 {
            Ok(Self(hundredths as u64))
        } else {
            Err(format!("{marks} is not a mark: use 0 to 10000, with at most two decimal places"))
        }
    }
}

impl From<Marks> for f64 {
    fn from(marks: Marks) -> Self {
        marks.0 as f64 / 100.0
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        Self(marks.map(|each| each.0).sum())
    }
}

impl fmt::Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f64::from(*self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_rounded_half_up_to_two_places() {
        let marks = |n: f64| Marks::try_from(n).unwrap();
        assert_eq!(marks(10.0).share(marks(58.0), marks(60.0)).to_string(), "9.67");
        assert_eq!(marks(0.25).share(marks(1.0), marks(2.0)).to_string(), "0.13");
        assert_eq!(marks(10.0).share(marks(60.0), marks(60.0)).to_string(), "10");
    }

    #[test]
    fn a_mark_that_cannot_be_held_exactly_is_refused() {
        for bad in [0.125, -1.0, f64::NAN, f64::INFINITY] {
            assert!(Marks::try_from(bad).is_err(), "{bad}");
        }
    }
}
