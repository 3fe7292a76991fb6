//! Pathfinding on a grid: the cheapest way between two cells of a map.

mod draw;
mod generate;
mod map;
mod maze;
mod moving_ai;
mod rules;
mod text;

use std::sync::OnceLock;

use tremaux::heuristic::consistent;
use tremaux::plugin::{
    Definition, HelpDetails, Input, InputError, Instance, Options, Puzzle, PuzzleOption,
};

use self::map::Ends;
pub use self::{
    map::{Direction, Map, Point},
    rules::{Directions, Query},
};

/// The `grid` plugin.
#[derive(Clone, Copy, Debug)]
pub struct Plugin;

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "grid"
    }

    fn summary(&self) -> &'static str {
        "Find the cheapest way between two cells of a maze or a Moving AI map"
    }

    fn help(&self) -> &'static str {
        "An instance is a drawn maze: `#` is a wall, `.` floor, `S` the start and `G` the goal. \
         Rows are lines, or are split by `/`. With --map it is X1 Y1 X2 Y2, counted from 0 at the \
         top left, or a row of a .scen file. A move is N, NE, E, SE, S, SW, W or NW."
    }

    fn help_details(&self) -> HelpDetails {
        HelpDetails::new()
            .describe("octile", "the cost on an open map, with diagonal steps")
            .describe("manhattan", "the cost on an open map; only with --directions 4")
            .size("a maze's side or ROWSxCOLUMNS, but not with --map", "12")
            .without_tables()
    }

    fn examples(&self) -> &'static [&'static str] {
        &["S..#./...#./.#.../...#G", "#######\n#S#...#\n#...#G#\n#######", "S.#./.#.G"]
    }

    fn options(&self) -> Vec<PuzzleOption> {
        vec![
            PuzzleOption::file::<Map>("A map in the Moving AI format, for all the instances"),
            PuzzleOption::choice(
                "directions",
                &["8", "4"],
                "With 8, a step may be diagonal if it cuts no corner",
            ),
        ]
    }

    fn parse(&self, input: &mut Input, options: &Options) -> Result<Instance, InputError> {
        let (directions, heuristic) = match options.get("directions") {
            Some("4") => (Directions::Four, "manhattan"),
            _ => (Directions::Eight, "octile"),
        };
        let named = options.load::<Map>()?;
        let is_drawn = named.is_none();
        let (Ends { start, goal }, map) = match named {
            Some(map) => {
                let path = options.get(Map::OPTION).unwrap_or_default();
                (moving_ai::query(input, &map, path)?, map)
            }
            None => maze::read(input).map(|(map, ends)| (ends, map.into()))?,
        };
        let scenery = OnceLock::new();
        let instance = Instance::packed(Query { map, start, goal, directions, is_drawn, scenery });
        Ok(instance
            .ranked()
            .backward()
            .heuristic(heuristic, |query, _| Ok(consistent(query.distance())))
            .heuristic_to_start(|query, _| Ok(consistent(query.distance_to(query.start))))
            .build())
    }

    fn generate(
        &self,
        size: Option<&str>,
        options: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        Some(options.load::<Map>().and_then(|map| match (map, size) {
            (None, size) => generate::maze(size.unwrap_or("12"), below),
            (Some(map), None) => generate::query(&map, below),
            (Some(_), Some(_)) => Err(InputError::new("a map has its own size: leave out --size")),
        }))
    }
}
