//! The command line. One file a command.

mod audit;
mod autograde;
mod check;
mod doctor;
mod export;
mod grade;
mod init;
mod new;
mod play;
mod review;
mod rules;
mod serve;
mod setup;
mod solve;

use std::{
    io::{ErrorKind, Write},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::{domain::printable, report::Ink, sandbox, worker};

/// Marks first-year C assignments, and explains each mistake.
#[derive(Parser)]
#[command(
    name = "roadtest",
    version,
    after_help = "Examples:
  roadtest init traffic-jam           start an assignment
  roadtest check --watch              see your marks at each save
  roadtest grade submissions.zip      mark a class
  roadtest review                     settle, adjust and comment in the browser"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Arguments),
    Check(check::Arguments),
    Grade(Box<grade::Arguments>),
    Review(review::Arguments),
    New(new::Arguments),
    Audit(audit::Arguments),
    Serve(serve::Arguments),
    Export(export::Arguments),
    Rules(rules::Arguments),
    Play(play::Arguments),
    Solve(solve::Arguments),
    /// Report the compiler and the protections, and mark two samples
    Doctor,
    /// Print the JSON Schema of assignment.yaml, for an editor
    Schema,
    /// Print a completion script, as in `source <(roadtest completions bash)`
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Autograde(autograde::Arguments),
}

#[derive(Clone, Copy)]
enum Exit {
    Done = 0,
    /// Marks are lost, or a puzzle has no solution.
    Unmet = 1,
    /// A usage, set-up or internal error. clap uses the same number.
    Error = 2,
}

pub fn main() -> ExitCode {
    let outcome = if std::env::args_os().nth(1).is_some_and(|first| first == sandbox::LAUNCHER_ARGUMENT) {
        worker::load_system_libraries().and_then(|_| sandbox::serve(worker::run)).map(|()| Exit::Done)
    } else {
        sandbox::keep_freed_memory();
        let command = Arguments::parse().command;
        // A panic has already said its piece, and must not read as lost marks.
        std::panic::catch_unwind(|| run(command)).unwrap_or(Ok(Exit::Error))
    };
    let exit = outcome.unwrap_or_else(|error| {
        tell("error", &format!("{error:#}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Grade(arguments) => grade::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Doctor => doctor::run(),
        Command::New(arguments) => new::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Schema => print(&crate::rubric::schema()).map(|()| Exit::Done),
        Command::Init(arguments) => init::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
        Command::Autograde(arguments) => autograde::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "roadtest", &mut script);
            print(&String::from_utf8(script)?).map(|()| Exit::Done)
        }
    }
}

fn tell(kind: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    let _ = writeln!(std::io::stderr(), "{kind}: {}", lines.join("\n"));
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}

/// On a terminal, says what is going on until it is dropped. Give it a length to have it count.
fn progress(doing: &str) -> ProgressBar {
    let count = |state: &ProgressState, line: &mut dyn std::fmt::Write| {
        let _ = state.len().map(|all| write!(line, "{} of {all}", state.pos()));
    };
    let style =
        ProgressStyle::with_template("{spinner} {msg} {count}").unwrap_or(ProgressStyle::default_spinner());
    let bar =
        ProgressBar::no_length().with_style(style.with_key("count", count)).with_message(doing.to_owned());
    bar.enable_steady_tick(std::time::Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}

/// Honours `NO_COLOR` and `CLICOLOR_FORCE`.
fn ink() -> Ink {
    match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => Ink::Plain,
        _ => Ink::Colour,
    }
}
