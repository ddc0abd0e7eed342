//! How a game's moves are typed. The handout leaves that to the student.

use super::solve::Move;

/// For a program that keeps its window open until Enter or any key is pressed.
pub const LAST_KEYS: &str = "\n\n0\n";

#[derive(Clone, Copy, Debug)]
pub struct Typing {
    /// 2 for a `main` that wants the car and the step on lines of their own.
    pub lines_a_move: usize,
    /// 1 for a `main` that starts with "Press Enter".
    pub lines_before_path: usize,
    /// For a `main` that counts on `fflush(stdin)` or `rewind(stdin)` to drop the rest of a line.
    pub discards: bool,
}

impl Typing {
    pub fn typed(&self, path: &str, moves: &[Move]) -> String {
        let between = if self.lines_a_move == 1 { ' ' } else { '\n' };
        let moves: String = moves.iter().map(|(car, step)| format!("{car}{between}{step}\n")).collect();
        let last_keys = if moves.is_empty() { "" } else { LAST_KEYS };
        format!("{}{path}\n{moves}{last_keys}", "\n".repeat(self.lines_before_path))
    }
}
