//! `play` and `solve`.

use std::fs::{self, File};

use crate::support::*;

fn slides() -> String {
    fs::read_to_string(in_project("cases/rush-hour/puzzles/slides.txt")).unwrap()
}

fn play(desk: &Desk, arguments: &str, typed: &str) -> String {
    desk.write("typed", typed);
    let ran =
        desk.command(&format!("play {arguments}")).stdin(File::open(desk.path("typed")).unwrap()).output();
    Ran::from(ran.unwrap()).exits(0).out
}

#[test]
fn a_shortest_solution_wins_when_it_is_played() {
    let road = fs::read_to_string(in_project("tests/puzzles/road-7x18.txt")).unwrap();
    for (game, puzzle, length, won) in
        [("rush-hour", slides(), "17 steps", "Total steps: 17"), ("traffic-jam", road, "5 moves", "Moves: 5")]
    {
        let desk = Desk::new();
        desk.write("puzzle.txt", puzzle);
        let solution = desk.run("solve puzzle.txt").exits(0).out;
        let (heading, moves) = solution.split_once('\n').unwrap();
        assert_eq!(heading, format!("Shortest solution: {length}"));
        says(&play(&desk, &format!("{game} puzzle.txt"), moves), won);
    }
}

#[test]
fn a_wrong_move_is_explained_and_the_end_of_input_ends_the_game() {
    let desk = Desk::new();
    let said = play(&desk, "rush-hour", "7 2\n0 1\nleft\nhint\n");
    for part in ["would run into the border", "would run into car 4", "Type two numbers", "Try 1 +1"] {
        says(&said, part);
    }
    says(&play(&desk, "traffic-jam", "z\nhint\n"), "Type the letter of one of the cars");
}

#[test]
fn a_puzzle_without_a_solution_is_called_that() {
    let desk = Desk::new();
    desk.write(
        "puzzle.txt",
        edit(&slides(), &[("#3004.2.", "#300882."), ("#3..4.2#", "#3....2#"), ("#3..4..#", "#3.....#")]),
    );
    says(&desk.run("solve puzzle.txt").exits(1).out, "There is no solution");
}

#[test]
fn a_puzzle_is_read_however_it_is_saved_and_a_malformed_one_gets_its_line() {
    let desk = Desk::new();
    desk.write("puzzle.txt", format!("\u{feff}Week 9\r\n\r\n{}\r\n", slides().replace('\n', " \r\n")));
    says(&desk.run("solve puzzle.txt").exits(0).out, "17 steps");
    for (old, new, message) in [
        ("#5...66#", "#5...66", "puzzle.txt:6: this row has 7 characters"),
        ("#5...66#", "#5..x66#", "puzzle.txt:6: `X` in column 4"),
        ("#5...66#", "#5..6.6#", "puzzle.txt:6: car 6 is not in one straight piece"),
        ("#5.777.#", "#5.7777#", "puzzle.txt:7: car 7 is 4 long"),
        ("#3004.2.", "#3004.2#", "puzzle.txt:4: `#` in column 7 should be the exit hole"),
        ("#3004.2.", "#3..4.2.", "puzzle.txt:4: car 0 should lie along this row"),
    ] {
        desk.write("puzzle.txt", edit(&slides(), &[(old, new)]));
        desk.run("solve puzzle.txt").refuses(message);
    }
}
