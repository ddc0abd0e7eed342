//! The engine and the search against published figures, and properties of the generators.

use proptest::{prelude::*, test_runner::RngSeed};
use rand::SeedableRng;

use super::{
    engine::{BORDER, Board, Car, HOLE, SIDE, bit},
    solve::Lanes,
    transcript::{Screen, has_number},
    *,
};
use crate::assignments::{
    Game, Picture,
    search::{MAX_POSITIONS, search},
};

fn slides() -> Board {
    Board::read(&Picture::find(RushHour.sample()).unwrap()).unwrap()
}

/// The usual notation: the 6x6 inside row by row, with `o` for an empty tile and `A` the target.
fn published(text: &str) -> Vec<Car> {
    let car = |name| {
        let at: Vec<_> = text.match_indices(name).map(|(at, _)| at).collect();
        let first = *at.first()?;
        Some(Car {
            number: 0,
            row: 1 + first / 6,
            col: 1 + first % 6,
            length: at.len(),
            is_vertical: at[1] != first + 1,
        })
    };
    ('A'..='Z').filter_map(car).collect()
}

/// The first board is from Collette, Raskin and Servais (2006), and the others from Michael
/// Fogleman's database. Their goal is the right edge, as they have no hole.
#[test]
fn the_search_reproduces_the_published_figures() {
    for (text, moves, steps, positions) in [
        ("BBBCDEFGGCDEFoAADEHHIooooJIoKKoJLLMM", 49, 93, 24_132),
        ("GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo", 51, 81, 4_780),
        ("BBoCoooDoCEEoDAAFGHoIIFGHoJKKoLLJooo", 15, 29, 541_934),
    ] {
        let run = |goal, reach| {
            let (lanes, start) = Lanes::new(&published(text), BORDER | bit(HOLE), goal, reach);
            search(&lanes, start, MAX_POSITIONS).unwrap()
        };
        assert_eq!(run(5, 5).shortest.unwrap().len(), moves);
        assert_eq!(run(5, 1).shortest.unwrap().len(), steps);
        assert_eq!(run(SIDE - 1, 1).positions, positions);
    }
}

#[test]
fn the_search_gives_up_at_its_limit() {
    assert!(solve::shortest(&slides(), 50).is_err());
}

#[test]
fn the_slides_puzzle_takes_17_steps() {
    let mut board = slides();
    for (car, step) in solve::shortest(&board, MAX_POSITIONS).unwrap().unwrap() {
        board.make(car, step).unwrap();
    }
    assert_eq!((board.total_steps, board.is_solved()), (17, true));
}

#[test]
fn a_board_is_found_after_a_prompt_and_between_decorations() {
    let rows = slides().draw();
    let text = format!("Step: ############\n{}\n############\nSteps: 3\n", rows.join("\n"));
    assert_eq!(Screen::of(text.as_bytes()).rows(), rows);
    assert!(Screen::of(&[b'#'; 200]).board.is_empty());
}

#[test]
fn a_number_is_only_found_whole() {
    assert!([&b"Steps: 17."[..], b"steps-17", b"017 steps"].iter().all(|text| has_number(text, 17)));
    assert!(![&b"Steps: 170"[..], b"Steps: -17", b"1 7", b""].iter().any(|text| has_number(text, 17)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn a_generated_scenario_is_legal_and_of_its_kind(kind in 0..inputs::ALL.len(), seed: u64) {
        let name = inputs::ALL[kind].name;
        let scenarios = RushHour.generate(name, &Size::default(), 1, &mut ChaCha8Rng::seed_from_u64(seed)).unwrap();
        prop_assert_eq!(RushHour.admits(name, &scenarios[0]), Ok(()));
        prop_assert_eq!(&Script::read(&scenarios[0]).unwrap().scenario(), &scenarios[0]);
    }

    #[test]
    fn a_move_is_valid_just_when_each_of_its_steps_is_and_can_be_undone(moves in prop::collection::vec((0..9, -6..7), 1..60)) {
        let mut board = slides();
        for (car, step) in moves {
            let (before, mut stepwise) = (board.clone(), board.clone());
            let by_steps = (1..=5).contains(&i32::abs(step)) && (0..step.abs()).all(|_| stepwise.make(car, step.signum()).is_ok());
            prop_assert_eq!(board.make(car, step).is_ok(), by_steps);
            prop_assert_eq!(&board, if by_steps { &stepwise } else { &before });
            prop_assert_eq!(board.taken().count_ones(), before.taken().count_ones());
            prop_assert!(!by_steps || stepwise.make(car, -step).is_ok() && stepwise.cars == before.cars);
        }
    }
}
