//! Makes a scenario's world from what a rule, a case or a test says.

use super::expression::{DrawError, invalid};
use crate::{
    domain::{StartingFile, Stdin, World},
    rubric::{Form, MAX_STARTING_FILES, Test, Words, WorldText, words},
};

/// `program` is `argv[0]`, if the scenario runs `main`. `fill` puts the inputs into one text.
pub fn filled(
    text: &WorldText,
    program: Option<&str>,
    mut fill: impl FnMut(&str) -> Result<String, DrawError>,
) -> Result<World, DrawError> {
    let mut list = |written: &Words| match written {
        Form::Text(line) => words(&fill(&line.0)?).or_else(|why| invalid(format!("`args`: {why}"))),
        Form::List(items) => items.iter().map(|item| fill(&item.0)).collect(),
        Form::Map(never) => match *never {},
    };
    let given = text.args.as_ref().map(&mut list).transpose()?;
    let random =
        text.random.as_ref().map(&mut list).transpose()?.map(|all| numbers(&all.join(" "))).transpose()?;
    let time = text.time.as_ref().map(|time| fill(&time.0)).transpose()?;
    let time = time
        .map(|time| {
            time.parse().or_else(|_| invalid(format!("`time` is a whole number of seconds, and not {time}")))
        })
        .transpose()?;
    let failing_allocation = text.fail_malloc.as_ref().map(|nth| {
        match nth
            .0
            .parse()
            .or_else(|_| fill(&format!("{{{}}}", nth.0)).map(|drawn| drawn.parse().unwrap_or(0)))?
        {
            0 => invalid("`fail_malloc` is a whole number from 1 up, or a range of them"),
            nth => Ok(nth),
        }
    });
    let failing_allocation = failing_allocation.transpose()?;
    if given.is_some() && program.is_none() {
        return invalid("`args` is for a task with `function: main`");
    } else if text.files.len() > MAX_STARTING_FILES {
        return invalid(format!("a scenario starts with at most {MAX_STARTING_FILES} files"));
    }
    // A program always has an input, if only an empty one. That also lets a function that gets no memory call `exit`.
    let may_exit = program.is_some() || failing_allocation.is_some();
    let stdin = text.stdin.as_deref().map(&mut fill).transpose()?.or(may_exit.then(String::new));
    let file = |(name, contents): (&String, &String)| {
        Ok(StartingFile {
            name: fill(name)?.trim_start_matches("./").into(),
            contents: fill(contents)?.into(),
        })
    };
    Ok(World {
        arguments: program.map(String::from).into_iter().chain(given.into_iter().flatten()).collect(),
        files: text.files.iter().map(file).collect::<Result<_, DrawError>>()?,
        random,
        time,
        failing_allocation,
        ..World::piping(stdin)
    })
}

/// `world` has the program's name, and anything else that the rule fixes.
pub fn of_test(test: &Test, mut world: World) -> World {
    world.arguments.extend(test.arguments.iter().cloned());
    World { stdin: Stdin::Piped(test.stdin.clone()), files: test.files.clone(), ..world }
}

fn numbers(text: &str) -> Result<Vec<i32>, DrawError> {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    words
        .map(|word| {
            word.parse()
                .ok()
                .filter(|number| *number >= 0)
                .map_or_else(|| invalid(format!("`random`: rand cannot give {word}")), Ok)
        })
        .collect()
}
