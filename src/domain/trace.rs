//! What the probes saw during one call. `compile/runtime/trace.h` writes it, so nothing in it is trusted.

use std::ops::Range;

/// A long call keeps so many from its start, and so many from its end.
const FIRST_SIGHTS: usize = 12288;
const LAST_SIGHTS: usize = 2048;
const SIGHT_BYTES: usize = 32;
const SORT: u64 = 15;
const HAS_VALUE: u64 = 64;
/// Within a sight. The heading's value counts the others.
const LENGTH: Range<usize> = 4..8;
const ADDRESS: Range<usize> = 16..24;
const VALUE: Range<usize> = 24..32;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Other,
    Char,
    Signed,
    Unsigned,
    Real,
    Pointer,
    Array,
}

/// One probe, passed once.
#[derive(Clone, Copy)]
pub struct Sight {
    pub probe: u32,
    /// Of the running function. A caller's is higher.
    pub frame: u32,
    pub sort: Sort,
    pub address: u64,
    /// In bytes.
    pub length: u64,
    /// Its bytes, if it is a number or a pointer and was read.
    pub value: Option<u64>,
}

pub struct Trace {
    /// Where the scenario's variables lie.
    pub buffers: Vec<Range<u64>>,
    pub sights: Vec<Sight>,
    /// Where some sights are missing, if any are.
    pub gap: Option<usize>,
}

impl Trace {
    /// Makes room for one. It starts with the buffers, as sights of no probe.
    pub fn start(room: &mut Vec<u8>, buffers: impl Iterator<Item = Range<usize>>) {
        room.clear();
        room.resize((1 + FIRST_SIGHTS + LAST_SIGHTS) * SIGHT_BYTES, 0);
        let mut count = 0_u64;
        for (sight, buffer) in room.chunks_mut(SIGHT_BYTES).skip(1).zip(buffers) {
            sight[LENGTH].copy_from_slice(&(buffer.len() as u32).to_le_bytes());
            sight[ADDRESS].copy_from_slice(&(buffer.start as u64).to_le_bytes());
            count += 1;
        }
        room[VALUE].copy_from_slice(&count.to_le_bytes());
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (heading, all) = bytes.as_chunks::<SIGHT_BYTES>().0.split_first()?;
        let count = number(&heading[VALUE]) as usize;
        let mut sights: Vec<_> = all.iter().take(count).map(Sight::read).collect();
        let is_cut = count > FIRST_SIGHTS + LAST_SIGHTS;
        if is_cut {
            let last = sights.get_mut(FIRST_SIGHTS..FIRST_SIGHTS + LAST_SIGHTS)?;
            last.rotate_left((count - FIRST_SIGHTS) % LAST_SIGHTS);
        }
        let given = sights.iter().take(FIRST_SIGHTS).take_while(|sight| sight.probe == 0).count();
        let buffers = sights.drain(..given).map(|sight| sight.bytes()).collect();
        Some(Self { buffers, sights, gap: is_cut.then_some(FIRST_SIGHTS - given) })
    }
}

fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |higher, byte| higher << 8 | u64::from(*byte))
}

impl Sight {
    fn read(bytes: &[u8; SIGHT_BYTES]) -> Self {
        use Sort::{Array, Char, Other, Pointer, Real, Signed, Unsigned};
        let (flags, length) = (number(&bytes[8..12]), number(&bytes[LENGTH]));
        let sort =
            [Other, Char, Signed, Unsigned, Real, Pointer, Array].get((flags & SORT) as usize).copied();
        Self {
            probe: number(&bytes[..4]) as u32,
            frame: number(&bytes[12..16]) as u32,
            sort: sort.unwrap_or(Other),
            address: number(&bytes[ADDRESS]),
            length,
            value: (flags & HAS_VALUE != 0 && (1..=8).contains(&length)).then(|| number(&bytes[VALUE])),
        }
    }

    pub fn bytes(&self) -> Range<u64> {
        self.address..self.address.saturating_add(self.length)
    }

    /// Whether each of its bytes is this one.
    pub fn is_all(&self, byte: u8) -> bool {
        self.value
            .is_some_and(|value| value.to_le_bytes()[..self.length as usize].iter().all(|own| *own == byte))
    }

    /// `None` unless it is a whole number.
    pub fn whole(&self) -> Option<i128> {
        let (value, spare) = (self.value?, 64 - 8 * self.length as u32);
        match self.sort {
            Sort::Char | Sort::Signed => Some(((value << spare).cast_signed() >> spare).into()),
            Sort::Unsigned => Some(value.into()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

        #[test]
        fn any_bytes_give_no_more_sights_than_they_hold(bytes in vec(prop_oneof![3 => Just(0), 1 => any::<u8>()], 0..400)) {
            if let Some(trace) = Trace::read(&bytes) {
                prop_assert!(trace.sights.len() < bytes.len() / SIGHT_BYTES);
                prop_assert!(trace.sights.iter().all(|sight| sight.value.is_some() || sight.whole().is_none() && !sight.is_all(0)));
            }
        }
    }
}
