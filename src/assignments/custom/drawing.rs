//! Draws a rule's scenarios, many at a time.

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{
    Custom,
    choices::{Chooser, Made, Record},
    errands::Errands,
    expression::DrawError,
    generate::{self, Brief},
};
use crate::domain::{Scenario, Size};

pub type Drawing = Result<(Scenario, Record), DrawError>;

/// All that is needed to make one draw again.
#[derive(Clone, Default)]
pub struct Sketch {
    pub made: Made,
    /// For whatever has not been chosen. With none, that is as simple as can be.
    pub seed: Option<u64>,
}

impl Sketch {
    pub fn random(seed: u64) -> Self {
        Self { made: Made::new(), seed: Some(seed) }
    }

    pub fn of(made: Made) -> Self {
        Self { made, seed: None }
    }
}

impl Custom {
    fn brief<'a>(&'a self, rule: &'a str, errands: &'a Errands) -> Result<Brief<'a>> {
        let own = self.rules.get(rule).context("this rule has no recipe")?;
        Ok(Brief {
            interface: &self.interface,
            rule,
            function: own.function,
            recipe: &own.recipe,
            program: self.program_of(own.function),
            nth: 0,
            reads_state: own.reads_state,
            is_sought: false,
            errands,
        })
    }

    /// For a rule that runs no C while it draws.
    pub(super) fn draw(
        &self,
        (rule, nth): (&str, usize),
        size: &Size,
        random: &mut ChaCha8Rng,
    ) -> Result<Drawing> {
        let errands = Errands::new(None);
        Ok(generate::draw(
            &Brief { nth, ..self.brief(rule, &errands)? },
            self.names(size),
            Chooser::Random(random),
        ))
    }

    /// See [`Brief::is_sought`].
    pub(super) fn draw_all(
        &self,
        rule: &str,
        size: &Size,
        sketches: &[Sketch],
        is_sought: bool,
    ) -> Result<Vec<Drawing>> {
        let mut errands = Errands::new(self.helpers.as_deref());
        let mut all: Vec<Option<Drawing>> = sketches.iter().map(|_| None).collect();
        loop {
            let (brief, mut awaited) = (Brief { is_sought, ..self.brief(rule, &errands)? }, Vec::new());
            for (nth, (Sketch { made, seed }, slot)) in
                sketches.iter().zip(&mut all).enumerate().filter(|(_, (_, slot))| slot.is_none())
            {
                let mut random = seed.map(ChaCha8Rng::seed_from_u64);
                let chooser =
                    random.as_mut().map_or(Chooser::Again(made), |random| Chooser::Mixed(made, random));
                match generate::draw(&Brief { nth, ..brief }, self.names(size), chooser) {
                    Err(DrawError::Awaits(errand)) => awaited.push(*errand),
                    drawing => *slot = Some(drawing),
                }
            }
            if awaited.is_empty() {
                return Ok(all.into_iter().flatten().collect());
            }
            errands.run(
                &awaited,
                (self.oracle.as_ref().context("there is no model to ask")?, &self.interface),
            )?;
        }
    }
}
