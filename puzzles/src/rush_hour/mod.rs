//! Rush Hour: slide cars along their lanes until the red one reaches the exit (Nob Yoshigahara).

mod draw;
mod generate;
mod rules;
mod text;

use tremaux::{
    StateSpace,
    plugin::{Input, InputError, Instance, Notation, OpenPuzzle, Options, Puzzle},
    strategy::Strategies,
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

    fn examples(&self) -> &'static [&'static str] {
        &[
            "ooBoCCooBoDoAABoDoooooDooEEFFooooooo",
            "oooBooxooBoCAAoBoCooooooooDDDooooooo",
            "BBoCooDooCooDAACooDooEEooooooooooFFx",
            "ooooooooooooAAoBxooooBoooooooooooooo",
        ]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        self.parse_with::<()>(input, options)
    }

    fn generate(
        &self,
        size: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        let cars = crate::size(size.unwrap_or("10"), generate::CARS, "a number of cars");
        let park = cars.map(|cars| generate::car_park(cars, below)).transpose()?;
        Some(park.map(|park| park.state_text(&park.start())))
    }
}

impl OpenPuzzle for Plugin {
    fn parse_with<X: Strategies>(
        &self,
        input: &mut Input,
        _: &Options,
    ) -> Result<Instance, InputError> {
        let instance = Instance::packed(text::read(input)?).offering::<X>();
        Ok(instance.heuristic("blockers", |puzzle, _| Ok(puzzle.blockers())).prefer("bfs").build())
    }
}
