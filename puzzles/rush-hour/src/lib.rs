//! Rush Hour: slide cars along their lanes until the red one reaches the exit (Nob Yoshigahara).

mod draw;
mod generate;
mod read;
mod rules;
mod text;

use tremaux::{
    StateSpace,
    plugin::{HelpDetails, Input, InputError, Instance, Notation, Options, Puzzle, PuzzleOption},
};

pub use self::rules::{Parking, RushHour, Slide};

/// The `rush-hour` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "rush-hour"
    }

    fn summary(&self) -> &'static str {
        "Slide cars along their lanes until the red one reaches the exit"
    }

    fn help(&self) -> &'static str {
        "An instance is 36 characters, or 6 rows of 6: `o` or `.` is empty, `x` is a wall, and a \
         letter is a car. The red car, `A`, must reach the right edge. A move such as B+2 or C-1 \
         slides a car any distance; right and down are positive."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .default_strategy("bfs")
            .describe("blockers", "the red car and the cars in its way")
            .size("the number of cars, from 1 to 14", "10")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &[
            "ooBoCCooBoDoAABoDoooooDooEEFFooooooo",
            "oooBooxooBoCAAoBoCooooooooDDDooooooo",
            "BBoCooDooCooDAACooDooEEooooooooooFFx",
            "ooooooooooooAAoBxooooBoooooooooooooo",
        ]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        let help = "The red car [default: A, or an X or R in the third row]";
        vec![PuzzleOption::value("red", "LETTER", help, |text| read::letter(text).map(drop))]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let instance = Instance::packed(read::car_park(input, red(options)?)?);
        Ok(instance.heuristic("blockers", |puzzle, _| Ok(puzzle.blockers())).prefer("bfs").build())
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let cars = tremaux_common::size(size.unwrap_or("10"), generate::CARS, "a number of cars");
        let park = cars.map(|cars| generate::car_park(cars, below)).transpose()?;
        Some(park.and_then(|park| {
            // The red car swaps letters with any that has the one asked for.
            let red = char::from(red(options)?.unwrap_or(b'A').to_ascii_uppercase());
            let swap = |cell| match cell {
                'A' => red,
                _ if cell == red => 'A',
                _ => cell,
            };
            Ok(park.state_text(&park.start()).chars().map(swap).collect())
        }))
    }
}

fn red(options: &Options) -> Result<Option<u8>, InputError> {
    options.get("red").map(read::letter).transpose().map_err(InputError::new)
}
