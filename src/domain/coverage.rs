//! What a call has reached of a model solution, and how near its comparisons have come to a tie.

/// A site is a statement or a condition. `compile/runtime/search.h` has these numbers too.
const SITES: usize = 4096;
const COMPARISONS: usize = 1365;
/// A byte for each site, and three for each comparison.
pub const COVERAGE_BYTES: usize = SITES + 3 * COMPARISONS;
/// The level of a comparison whose sides differ by 1.
const BESIDE_A_TIE: u8 = 254;

/// One thing that a call has done. Of two in one slot, the higher level says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    slot: u16,
    level: u8,
}

impl Feature {
    pub fn is_site(self) -> bool {
        usize::from(self.slot) < SITES
    }

    /// Whether it is a site, or a comparison that is a tie or just beside one.
    pub fn is_landmark(self) -> bool {
        self.is_site() || self.level >= BESIDE_A_TIE
    }

    /// For a site, one visit is as good as many.
    pub fn once(self) -> Self {
        if self.is_site() { Self { level: 1, ..self } } else { self }
    }
}

/// In the order of their slots.
#[derive(Clone, Default)]
pub struct Coverage(Vec<Feature>);

impl Coverage {
    pub fn read(bytes: &[u8]) -> Self {
        const WORD: usize = 8;
        let words = bytes.chunks(WORD).enumerate().filter(|(_, word)| **word != [0; WORD]);
        let slots = words.flat_map(|(nth, word)| (nth * WORD..COVERAGE_BYTES).zip(word));
        let feature = |(slot, &byte): (usize, &u8)| Feature {
            slot: slot as u16,
            // Going round a loop once more is seldom news.
            level: if slot < SITES && byte > 4 { 3 + byte.ilog2() as u8 } else { byte },
        };
        Self(slots.filter(|(_, byte)| **byte != 0).map(feature).collect())
    }

    pub fn features(&self) -> impl Iterator<Item = Feature> {
        self.0.iter().copied()
    }

    pub fn has(&self, feature: Feature) -> bool {
        let own = self.0.binary_search_by_key(&feature.slot, |each| each.slot);
        own.is_ok_and(|at| self.0[at].level >= feature.level)
    }

    pub fn reaches(&self, site: usize) -> bool {
        self.has(Feature { slot: (site % SITES) as u16, level: 1 })
    }

    /// Takes in what another call has done. Returns whether any of that was new.
    pub fn extend(&mut self, other: &Self) -> bool {
        let is_new = other.features().any(|feature| !self.has(feature));
        if is_new {
            self.0.extend(other.features());
            self.0.sort_by_key(|each| (each.slot, u8::MAX - each.level));
            self.0.dedup_by_key(|each| each.slot);
        }
        is_new
    }

    /// Its landmarks that `known` lacks.
    pub fn landmarks_beyond(&self, known: &Self) -> impl Iterator<Item = Feature> {
        self.features().map(Feature::once).filter(|feature| feature.is_landmark() && !known.has(*feature))
    }
}
