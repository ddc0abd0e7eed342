//! What shrinking has worked out lately. Students who share a mistake meet the same scenarios.

use std::collections::HashMap;

use parking_lot::Mutex;

/// As the values would be stored. In memory they take several times as much.
const MAX_BYTES: usize = 4 << 20;
const BYTES_FOR_A_NAME: usize = 64;

/// Forgetting only costs time, as each value can be worked out again.
pub struct Recent<T>(Mutex<(HashMap<blake3::Hash, T>, usize)>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    pub fn get(&self, key: &blake3::Hash) -> Option<T> {
        self.0.lock().0.get(key).cloned()
    }

    /// Values that share their `own_bytes`.
    pub fn keep(&self, values: impl IntoIterator<Item = (blake3::Hash, T)>, own_bytes: usize) {
        if own_bytes <= MAX_BYTES / 4 {
            let (all, bytes) = &mut *self.0.lock();
            if *bytes + all.len() * BYTES_FOR_A_NAME > MAX_BYTES {
                (*all, *bytes) = Default::default();
            }
            *bytes += own_bytes;
            all.extend(values);
        }
    }
}
