//! The stops that results.json names.

use serde::{Deserialize, Serialize};

use crate::domain::{Cause, Misuse};

/// A [`Cause`] as it is stored. That may change, but a stored name must stay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stopped {
    EndlessLoop,
    EndlessOutput,
    OutOfSteps,
    OutOfCalls,
    OutOfTime,
    OutOfInput,
    OutOfStack,
    NullPointer,
    BadAddress,
    DivisionByZero,
    Aborted,
    Crashed,
    Exited(i32),
    WroteOutside(usize),
    Overflowed,
    Overran,
    WroteConstant,
    Overlapped,
    NoReturn,
    Gap(usize),
    Overrun,
    Underrun,
    UseAfterFree,
    UseAfterReturn,
    DoubleFree,
    InvalidFree,
    OutOfMemory,
}

impl From<Cause> for Stopped {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::EndlessLoop => Self::EndlessLoop,
            Cause::EndlessOutput => Self::EndlessOutput,
            Cause::OutOfSteps => Self::OutOfSteps,
            Cause::OutOfCalls => Self::OutOfCalls,
            Cause::OutOfTime => Self::OutOfTime,
            Cause::OutOfInput => Self::OutOfInput,
            Cause::OutOfStack => Self::OutOfStack,
            Cause::NullPointer => Self::NullPointer,
            Cause::BadAddress => Self::BadAddress,
            Cause::DivisionByZero => Self::DivisionByZero,
            Cause::Aborted => Self::Aborted,
            Cause::Crashed => Self::Crashed,
            Cause::Exited(detail) => Self::Exited(detail),
            Cause::WroteOutside(detail) => Self::WroteOutside(detail),
            Cause::Overflowed => Self::Overflowed,
            Cause::Overran => Self::Overran,
            Cause::WroteConstant => Self::WroteConstant,
            Cause::Overlapped => Self::Overlapped,
            Cause::NoReturn => Self::NoReturn,
            Cause::Misused(Misuse::Overrun) => Self::Overrun,
            Cause::Misused(Misuse::Underrun) => Self::Underrun,
            Cause::Misused(Misuse::UseAfterFree) => Self::UseAfterFree,
            Cause::Misused(Misuse::UseAfterReturn) => Self::UseAfterReturn,
            Cause::Misused(Misuse::DoubleFree) => Self::DoubleFree,
            Cause::Misused(Misuse::InvalidFree) => Self::InvalidFree,
            Cause::OutOfMemory => Self::OutOfMemory,
            Cause::MissingFunction(detail) => Self::Gap(detail),
        }
    }
}
