//! What shrinking has worked out lately. Students who share a mistake meet the same scenarios.

use std::collections::HashMap;

use parking_lot::Mutex;

/// As the values would be stored. In memory they take several times as much.
const MAX_BYTES: usize = 4 << 20;
const LEAST_BYTES_EACH: usize = 64;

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

    pub fn keep(&self, key: blake3::Hash, value: T, own_bytes: usize) {
        if own_bytes <= MAX_BYTES / 16 {
            let (all, bytes) = &mut *self.0.lock();
            if *bytes > MAX_BYTES {
                (*all, *bytes) = Default::default();
            }
            *bytes += own_bytes.max(LEAST_BYTES_EACH);
            all.insert(key, value);
        }
    }
}
