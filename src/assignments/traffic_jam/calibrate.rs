//! Learns a submission's reading by watching it, and keeps the one under which it scores best.
//!
//! Scoring matters: an `AddCar` that skips letters looks like a new encoding, and `PrintRoad`
//! would get the blame. On a tie a usual encoding wins, and then the earlier candidate.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;

use super::{
    ADD, FIND, INTERFACE, MOVE, PERCENT, PRINT,
    driver::{self, OUTPUTS, ROAD, RoadReading, add_call},
    encoding::{Encoding, Values, continued, from_bytes, read_cars, to_bytes},
    engine::{Car, MAX_CARS, Road, Side, letter},
    script::{Action, Judged, Played, Script, dimensions},
};
use crate::{
    assignments::{Challenger, Score, Subject},
    domain::{Size, Trial},
    plan::unchecked,
};

/// The values that `PrintRoad` is shown, to learn which of them it takes for cars.
const SHOWN: std::ops::Range<i32> = -130..330;

/// The road after `PrintRoad`, and what it printed.
type Printed = (Vec<i32>, Vec<u8>);

struct Search<'a> {
    subject: &'a mut dyn Subject,
    tried: Vec<RoadReading>,
    best: Option<(RoadReading, Score)>,
}

/// Some cars on a road of some size, with the values that the student's `AddCar` gave them.
struct Sample {
    road: Road,
    cars: Vec<Vec<i32>>,
}

pub fn calibrate(subject: &mut dyn Subject) -> Result<Score> {
    let mut search = Search { subject, tried: Vec::new(), best: None };
    let samples = search.sample(search.probes())?;
    let seen = seen_encoding(&samples, MAX_CARS);
    let is_usual = seen.as_ref().is_some_and(|seen| Encoding::usual().contains(seen));
    let [letters, numbers] = Encoding::usual();

    // A student whose PrintRoad and FindCar agree with a usual AddCar has no other encoding.
    search.consider(seen.clone().unwrap_or_else(|| letters.clone()))?;
    if !is_usual || search.is_faulty(&[PRINT, FIND]) {
        for encoding in [letters, numbers] {
            search.consider(encoding)?;
        }
    }
    if let Some(seen) = seen.filter(|seen| samples.iter().any(|sample| records_more(seen, sample)))
        && search.is_faulty(&[ADD, PRINT, FIND, MOVE])
    {
        search.consider_placements(seen)?;
    }
    // MoveCar alone is no reason to doubt an encoding on which the other three agree.
    let is_doubtful = search.is_faulty(if is_usual { &[ADD] } else { &[ADD, PRINT, FIND] });
    if is_doubtful && search.is_faulty(&[PRINT, FIND, MOVE]) {
        // An AddCar that goes wrong later may still number its first cars as it was meant to.
        for encoding in
            [2, 1].into_iter().filter_map(|cars| seen_encoding(&samples, cars)).filter(|_| !is_usual)
        {
            search.consider(encoding)?;
        }
        for encoding in search.encodings_that_print()? {
            search.consider(encoding)?;
        }
    }
    if search.is_faulty(&[MOVE]) && (search.is_faulty(&[PRINT]) || search.subject.keeps_state()) {
        search.consider_printing_first()?;
    }
    search.best.map(|(_, score)| score).ok_or_else(|| anyhow::anyhow!("no encoding was tried"))
}

impl Search<'_> {
    fn is_faulty(&self, functions: &[usize]) -> bool {
        self.best
            .as_ref()
            .is_none_or(|(_, best)| functions.iter().any(|function| best.faulty.contains(function)))
    }

    fn consider(&mut self, encoding: Encoding) -> Result<()> {
        self.try_reading(
            RoadReading { encoding, keeps_state: self.subject.keeps_state(), printed: None },
            |_| true,
        )
    }

    fn try_reading(&mut self, reading: RoadReading, credible: impl Fn(&Score) -> bool) -> Result<()> {
        if self.tried.contains(&reading) || self.best.as_ref().is_some_and(|(_, best)| best.faulty.is_empty())
        {
            return Ok(());
        }
        self.tried.push(reading.clone());
        let (shared, usual) = (Arc::new(reading.clone()), Encoding::usual());
        let score = match &self.best {
            None => Some(self.subject.score(shared)?),
            Some((known, best)) => {
                let contested: &[_] = if known.encoding == reading.encoding {
                    &[MOVE]
                } else {
                    &[PRINT, PERCENT, ADD, FIND, MOVE]
                };
                let wins_a_tie = usual.contains(&reading.encoding) && !usual.contains(&known.encoding);
                self.subject.challenge(best, Challenger { reading: shared, contested, wins_a_tie })?
            }
        };
        if let Some(score) = score.filter(credible) {
            self.best = Some((reading, score));
        }
        Ok(())
    }

    /// The main size, which a student is likeliest to have right, and the largest.
    fn probe_sizes(&self) -> Vec<Size> {
        let sizes = self.subject.sizes();
        let largest = sizes.iter().max_by_key(|size| size.values().product::<i32>());
        let mut chosen: Vec<_> = sizes.first().into_iter().chain(largest).cloned().collect();
        chosen.dedup();
        chosen
    }

    /// Horizontal cars, vertical cars, and a mix of both in several lengths.
    fn probes(&self) -> Vec<(Size, Script)> {
        let mut probes = Vec::new();
        for (position, size) in self.probe_sizes().into_iter().enumerate() {
            // Two cars are something to go on if AddCar crashes on later ones.
            let counts = if position == 0 { &[2, MAX_CARS][..] } else { &[MAX_CARS] };
            for count in counts {
                probes.extend([&[2], &[-2]].map(|sizes| (size.clone(), packed(&size, sizes, *count))));
            }
            probes.push((size.clone(), packed(&size, &[3, -4, 2, -3, 5, -2], 6)));
        }
        probes
    }

    /// Lets the student's `AddCar` add each script's cars to an empty road.
    fn sample(&mut self, scripts: Vec<(Size, Script)>) -> Result<Vec<Sample>> {
        let (mut roads, mut trials) = (Vec::new(), Vec::new());
        for (size, script) in scripts {
            let mut road = script.empty_road();
            let empty = to_bytes(&Encoding::counting_from(1).paint(&road, &[]));
            let mut driver = driver::empty(&script, &size);
            driver.fill(ROAD, empty.clone());
            if self.subject.keeps_state() {
                add_call(&mut driver, &script, Judged::Initialise, OUTPUTS);
                driver.fill(ROAD, empty);
            }
            for action in &script.actions {
                if let Action::Add(car) = *action
                    && road.add(car).is_ok()
                {
                    add_call(&mut driver, &script, Judged::Add(car, None), OUTPUTS);
                }
            }
            if !road.cars.is_empty() {
                roads.push(road);
                trials.push(unchecked(&INTERFACE, &driver));
            }
        }
        let observed = self.subject.observe(&trials)?.into_iter().zip(roads).zip(&trials);
        let read = |((seen, road), trial): ((Option<crate::domain::Observation>, Road), &Trial)| {
            Some(Sample { cars: read_cars(&road, &from_bytes(&seen?.after(&trial.plan, ROAD.0))), road })
        };
        Ok(observed.filter_map(read).collect())
    }

    /// Watches `AddCar` place every car of every scenario. Almost any `AddCar` looks right by its
    /// own lights, so this counts only if `PrintRoad` or `FindCar` bears it out.
    fn consider_placements(&mut self, mut encoding: Encoding) -> Result<()> {
        let mut scripts = Vec::new();
        for scenario in self.subject.scenarios() {
            let game = Played::of(scenario)?;
            let actions = game.origins.into_iter().map(Action::Add).collect();
            scripts.push((scenario.size.clone(), Script { actions, ..game.script }));
        }
        for Sample { road, cars } in self.sample(scripts)? {
            for (letter, (car, cells)) in road.cars.iter().zip(cars).enumerate() {
                encoding.placed.entry((letter, *car, road.rows, road.cols)).or_insert(cells);
            }
        }
        let reading = RoadReading { encoding, keeps_state: self.subject.keeps_state(), printed: None };
        self.try_reading(reading, |score| !score.faulty.contains(&PRINT) || !score.faulty.contains(&FIND))
    }

    fn print(&mut self, size: &Size, script: &Script, roads: &[Vec<i32>]) -> Result<Vec<Option<Printed>>> {
        let trial = |values: &Vec<i32>| {
            let mut driver = driver::empty(script, size);
            driver.fill(ROAD, to_bytes(values));
            add_call(&mut driver, script, Judged::Print, OUTPUTS);
            unchecked(&INTERFACE, &driver)
        };
        let trials: Vec<_> = roads.iter().map(trial).collect();
        let observed = self.subject.observe(&trials)?.into_iter().zip(&trials);
        Ok(observed
            .map(|(seen, trial)| {
                seen.map(|seen| (from_bytes(&seen.after(&trial.plan, ROAD.0)), seen.output.start))
            })
            .collect())
    }

    /// When `AddCar` is too broken to show its encoding, `PrintRoad` may: which runs of values
    /// does it draw as A to Z?
    fn encodings_that_print(&mut self) -> Result<Vec<Encoding>> {
        let size = self.subject.sizes()[0].clone();
        let script = packed(&size, &[2], 0);
        let empty = Encoding::counting_from(1).paint(&script.empty_road(), &[]);
        let inside: Vec<_> = (0..empty.len()).filter(|index| empty[*index] == 0).collect();
        let shown: Vec<_> = SHOWN.collect();
        let fill = |values: &[i32]| {
            let mut road = empty.clone();
            inside.iter().zip(values).for_each(|(index, value)| road[*index] = *value);
            road
        };
        let roads: Vec<_> = shown.chunks(inside.len()).map(fill).collect();
        let mut drawn = BTreeMap::new();
        for (road, printed) in roads.iter().zip(self.print(&size, &script, &roads)?) {
            let text = printed.map(|(_, text)| text).unwrap_or_default();
            // By position, as a value may well be drawn as a line end.
            if text.len() == road.len() + script.rows as usize {
                drawn.extend(
                    inside.iter().map(|index| (road[*index], text[index + index / script.cols as usize])),
                );
            }
        }
        let starts = drawn.iter().filter(|(_, glyph)| **glyph == b'A').map(|(value, _)| *value);
        let runs = starts.flat_map(|start| [1, 2, -1, -2, 10].map(|step| continued(&[start, start + step])));
        let spells = |values: &Values| {
            values.iter().enumerate().all(|(car, value)| drawn.get(value) == Some(&(letter(car) as u8)))
        };
        let mut runs: Vec<_> = runs.flatten().filter(spells).collect();
        runs.sort_by_key(|values| values[0].abs());
        runs.truncate(3);
        Ok(runs
            .iter()
            .flat_map(|horizontal| runs.iter().map(|vertical| Encoding::new(*horizontal, *vertical)))
            .collect())
    }

    /// Every example in the handout prints before it moves, so a `MoveCar` that depends on what
    /// `PrintRoad` does to the road is judged on roads that have been printed.
    fn consider_printing_first(&mut self) -> Result<()> {
        let Some((reading, _)) = self.best.clone() else { return Ok(()) };
        let mut printed = BTreeMap::new();
        for size in self.probe_sizes() {
            for script in [&[2], &[-2]].map(|sizes| packed(&size, sizes, MAX_CARS)) {
                let game = script.clone().play().map_err(anyhow::Error::msg)?;
                let before = reading.encoding.paint(&game.after, &game.origins);
                for (after, _) in
                    self.print(&size, &script, std::slice::from_ref(&before))?.into_iter().flatten()
                {
                    before.iter().zip(after).for_each(|(old, new)| _ = printed.entry(*old).or_insert(new));
                }
            }
        }
        // A PrintRoad that blanks the road would make any MoveCar look right.
        let keeps_apart = printed.iter().all(|(old, new)| {
            printed.iter().filter(|(_, other)| *other == new).count() == 1 || *new == 'O' as i32 && *old != 0
        });
        if keeps_apart && (reading.keeps_state || printed.iter().any(|(old, new)| old != new)) {
            self.try_reading(RoadReading { printed: Some(printed), ..reading }, |_| true)?;
        }
        Ok(())
    }
}

/// Up to `count` cars, of the given sizes in turn, each in the first place where it fits.
fn packed(size: &Size, sizes: &[i32], count: usize) -> Script {
    let (rows, cols) = dimensions(size);
    let mut script = Script { rows, cols, side: Side::East, position: 1, actions: Vec::new() };
    let mut road = script.empty_road();
    for size in sizes.iter().cycle().take(count) {
        let mut cars = (1..rows).flat_map(|row| (1..cols).map(move |col| Car { row, col, size: *size }));
        script.actions.extend(cars.find(|car| road.add(*car).is_ok()).map(Action::Add));
    }
    script
}

/// From the longest run of horizontal cars that reads right, and the longest of vertical ones.
fn seen_encoding(samples: &[Sample], cars: usize) -> Option<Encoding> {
    let values = |vertical: bool| {
        let alike =
            samples.iter().filter(|sample| sample.road.cars.iter().all(|car| car.is_vertical() == vertical));
        let longest = alike.max_by_key(|sample| sample.cars.len())?;
        continued(&longest.cars.iter().take(cars).map(|cells| cells[0]).collect::<Vec<_>>())
    };
    let (horizontal, vertical) = (values(false), values(true));
    Some(Encoding::new(horizontal.or(vertical)?, vertical.or(horizontal)?))
}

/// Whether a car's values depend on more than its letter and its orientation.
fn records_more(encoding: &Encoding, sample: &Sample) -> bool {
    let plain = read_cars(&sample.road, &encoding.paint(&sample.road, &sample.road.cars));
    sample.cars.len() == sample.road.cars.len() && sample.cars != plain
}
