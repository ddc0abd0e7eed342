//! The engine against the handout, and properties of the engine and the generators.

use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use rand::SeedableRng;

use super::{
    engine::{Car, Cell, Road, Side},
    *,
};

fn road(size: (i32, i32), side: Side, position: i32, cars: &[(i32, i32, i32)]) -> Road {
    let mut road = Road::new(size.0, size.1, side, position);
    for &(row, col, size) in cars.iter().take(engine::MAX_CARS) {
        let _ = road.add(Car { row, col, size });
    }
    road
}

#[test]
fn the_handouts_wide_road_is_won_by_its_fifth_move_only() {
    let mut road = road((7, 18), Side::South, 6, &[(2, 6, -3), (4, 14, -2), (5, 3, 9)]);
    assert_eq!(road.draw()[4..], ["#     A       B  #", "#  CCCCCCCCC  B  #", "######O###########"]);
    assert_eq!([1, 2, 2, 0, 0].map(|car| road.slide(car).wins), [false, false, false, false, true]);
}

fn any_road() -> impl Strategy<Value = Road> {
    let cars = prop::collection::vec((-2..12, -2..12, select(&[-5, -3, -2, 2, 3, 5][..])), 0..60);
    (4..12, 4..12, select(&Side::ALL[..]), 0..99, cars).prop_map(|(rows, cols, side, position, cars)| {
        road((rows, cols), side, 1 + position % (side.positions(rows, cols).end - 1), &cars)
    })
}

fn count(road: &Road, wanted: impl Fn(Cell) -> bool) -> i32 {
    road.cells().iter().filter(|cell| wanted(**cell)).count() as i32
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn a_car_is_added_whole_or_not_at_all(before in any_road(), row in -2..12, col in -2..12, size in select(&[-4, -2, 2, 3][..])) {
        let (mut road, car) = (before.clone(), Car { row, col, size });
        let fits = car.cells().all(|place| before.at(place) == Some(Cell::Space));
        prop_assert_eq!(road.add(car).is_ok(), fits);
        let changed = before.cells().iter().zip(road.cells()).filter(|(old, new)| old != new).count();
        prop_assert_eq!(changed as i32, if fits { size.abs() } else { 0 });
    }

    #[test]
    fn a_move_keeps_every_car_and_wall_and_goes_as_far_as_it_can(before in any_road(), car: prop::sample::Index) {
        prop_assume!(!before.cars.is_empty());
        let (mut road, index) = (before.clone(), car.index(before.cars.len()));
        let slide = road.slide(index);
        for cell in [Cell::Wall, Cell::Exit].into_iter().chain((0..26).map(Cell::Car)) {
            prop_assert_eq!(count(&road, |other| other == cell), count(&before, |other| other == cell));
        }
        let [behind, ahead] = before.cars[index].faces().map(|place| before.is_free(place));
        prop_assert_eq!(slide.distance.signum(), if behind { -1 } else { ahead.into() });
        let front = road.at(road.cars[index].faces()[usize::from(slide.distance > 0)]);
        prop_assert_ne!(front, Some(Cell::Space));
        prop_assert_eq!(slide.wins, slide.distance != 0 && front == Some(Cell::Exit));
    }

    #[test]
    fn the_percentage_is_that_of_the_picture(road in any_road()) {
        let (cars, spaces) = (count(&road, |cell| matches!(cell, Cell::Car(_))), count(&road, |cell| cell == Cell::Space));
        prop_assert!((road.percent_used() - f64::from(100 * cars) / f64::from(cars + spaces)).abs() < 1e-9);
    }

    #[test]
    fn a_generated_scenario_is_legal_and_of_its_kind(kind in 0..inputs::ALL.len(), rows in 8..20, cols in 8..20, seed: u64) {
        let size = Size::new(INTERFACE.constants.iter().cloned().zip([rows, cols]));
        let (inputs, random) = (&inputs::ALL[kind], || ChaCha8Rng::seed_from_u64(seed));
        let scenarios = TrafficJam.generate(inputs.name, &size, 3, &mut random()).unwrap();
        prop_assert_eq!(scenarios.len(), 3, "{}", inputs.name);
        prop_assert_eq!(&scenarios, &TrafficJam.generate(inputs.name, &size, 3, &mut random()).unwrap());
        for scenario in scenarios {
            prop_assert_eq!(TrafficJam.admits(inputs.name, &scenario), Ok(()));
            prop_assert_eq!(scenario.calls.last().unwrap().function, inputs.function);
        }
    }
}
