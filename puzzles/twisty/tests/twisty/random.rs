//! Random definitions against a plain interpreter, in every width of state.

use std::collections::HashMap;

use fastrand::Rng;
use tremaux::{
    Limits,
    plugin::{Checker, Input, Options, Request},
};
use tremaux_twisty::Plugin;

use super::{defined, layers, read};
use tremaux_testing::solve_by;

const SLOTS: usize = 6;

/// A piece and its orientation for each slot; or for a move, a source and a twist.
type Row = Vec<(usize, Option<usize>)>;

/// One set. Its rotation turns the slots as a ring, and each move comes with all its images.
struct Model {
    turns: usize,
    solved: Row,
    moves: Vec<Row>,
    rotation: Row,
    /// The piece that some slots may not hold.
    illegal: Vec<(usize, usize)>,
}

impl Model {
    fn new(random: &mut Rng) -> Self {
        let turns = random.usize(1..=3);
        let kinds = [6, 6, 3, 2][random.usize(..4)];
        let step = random.usize(2..=3);
        let ignored = random.usize(..2 * kinds);
        let solved = (0..SLOTS).map(|it| {
            (it % kinds, (it % kinds != ignored).then(|| random.usize(..turns) * (ignored % 2)))
        });
        let solved: Row = solved.collect();
        let mut first: Row = (0..SLOTS).map(|it| (it, Some(0))).collect();
        let mut chosen = [0, 1, 2, 3, 4, 5];
        random.shuffle(&mut chosen);
        let length = random.usize(2..=4);
        for at in 0..length {
            first[chosen[at]] =
                (chosen[(at + 1) % length], Some(random.usize(..turns) * usize::from(length < 4)));
        }
        let image = |by: usize| {
            (0..SLOTS)
                .map(|it| first[(it + by) % SLOTS])
                .map(|(from, twist)| ((from + SLOTS - by) % SLOTS, twist))
                .collect()
        };
        let moves = (0..SLOTS).step_by(step).map(image).collect();
        let rotation = (0..SLOTS).map(|it| ((it + step) % SLOTS, Some(0))).collect();
        let slots = (0..SLOTS)
            .step_by([step, SLOTS][random.usize(..2)])
            .take(random.usize(..12).saturating_sub(8) * 3);
        Self {
            turns,
            illegal: slots.map(|slot| (slot, solved[slot + 1].0)).collect(),
            solved,
            moves,
            rotation,
        }
    }

    /// With a set of `spare` slots that never move, to make the states wider.
    fn options(&self, spare: usize) -> Options {
        let mut text = format!(
            "Set A {SLOTS} {}\nSet B {spare} 1\nStartState\n{}",
            self.turns,
            block(&self.solved)
        );
        for (name, row) in
            ["P", "Q", "R"].into_iter().zip(&self.moves).chain([("y", &self.rotation)])
        {
            text += &format!("MoveTransformation {name}\n{}", block(row));
        }
        text.extend(
            self.illegal
                .iter()
                .map(|(slot, piece)| format!("Illegal A {} {}\n", slot + 1, piece + 1)),
        );
        defined(&text)
    }

    /// The pieces in any order, with one of them turned. The moves may not reach it.
    fn any_position(&self, random: &mut Rng) -> Row {
        let mut position = self.solved.clone();
        random.shuffle(&mut position);
        position[0].1 = position[0].1.map(|_| random.usize(..self.turns));
        position
    }

    fn is_legal(&self, state: &Row) -> bool {
        self.illegal.iter().all(|&(slot, piece)| state[slot].0 != piece)
    }

    fn distances(&self) -> (Vec<Row>, HashMap<Row, usize>) {
        let mut states = vec![self.solved.clone()];
        let mut distances = HashMap::from([(self.solved.clone(), 0)]);
        let mut done = 0;
        while let Some(state) = states.get(done).cloned() {
            for step in &self.moves {
                let turn = |it: &Row| {
                    step.iter()
                        .map(|&(from, twist)| {
                            (it[from].0, it[from].1.map(|it| (it + twist.unwrap()) % self.turns))
                        })
                        .collect()
                };
                let powers = std::iter::successors(Some(turn(&state)), |it| Some(turn(it)));
                for child in powers.take_while(|it| *it != state).filter(|it| self.is_legal(it)) {
                    if !distances.contains_key(&child) {
                        distances.insert(child.clone(), distances[&state] + 1);
                        states.push(child);
                    }
                }
            }
            done += 1;
        }
        (states, distances)
    }
}

fn block(row: &Row) -> String {
    let pieces = Vec::from_iter(row.iter().map(|it| it.0.to_string()));
    let turns =
        Vec::from_iter(row.iter().map(|it| it.1.map_or("?".to_owned(), |it| it.to_string())));
    format!("A\n{}\n{}\nEnd\n", pieces.join(" "), turns.join(" "))
}

#[test]
fn censuses_solutions_and_verdicts_are_those_of_brute_force() {
    let mut random = Rng::with_seed(1);
    let mut impossible = 0;
    let mut with_classes = 0;
    for case in 0..60 {
        let model = Model::new(&mut random);
        let options = model.options([1, 40, 70][case % 3]);
        let (states, distances) = model.distances();
        let mut expected = vec![0; distances[&states[states.len() - 1]] + 1];
        distances.values().for_each(|&distance| expected[distance] += 1);
        assert_eq!(layers(&options, Limits::new()), expected, "case {case}");
        let classes = read("solved", &options).explore_classes(&Request::new()).unwrap();
        assert_eq!(classes.layers.len(), expected.len(), "case {case}");
        with_classes += usize::from(classes.layers != expected);

        let farthest = states[states.len() - 1].clone();
        let any = model.any_position(&mut random);
        for state in [farthest, any].into_iter().filter(|it| model.is_legal(it)) {
            let instance = read(&format!("StartState s\n{}", block(&state)), &options);
            let least = distances.get(&state).copied();
            impossible += usize::from(least.is_none());
            for strategy in ["idastar", "bidirectional"] {
                let moves = solve_by(&instance, &Request::new().strategy(strategy));
                assert_eq!(moves.map(|it| it.len()), least, "case {case}, {strategy}");
            }
            if model.illegal.is_empty() {
                let at_once =
                    instance.solve(&Request::new().limits(Limits::new().nodes(0))).unwrap();
                assert_eq!(at_once.outcome().is_unsolvable(), least.is_none(), "case {case}");
            }
        }
    }
    assert!(impossible > 10 && with_classes > 10, "{impossible} {with_classes}");
}

#[test]
fn the_group_rules_out_exactly_what_brute_force_does_not_reach() {
    let mut random = Rng::with_seed(3);
    let no_search = Request::new().limits(Limits::new().nodes(0));
    let mut ruled_out_with_twins = 0;
    for case in 0..80 {
        let model = Model { illegal: Vec::new(), ..Model::new(&mut random) };
        let options = model.options(1);
        let (states, distances) = model.distances();
        for _ in 0..10 {
            let reached = states[random.usize(..states.len())].clone();
            for state in [reached, model.any_position(&mut random)] {
                let instance = read(&format!("StartState s\n{}", block(&state)), &options);
                let is_ruled_out = instance.solve(&no_search).unwrap().outcome().is_unsolvable();
                assert_eq!(is_ruled_out, !distances.contains_key(&state), "case {case}");
                let has_twins = model.solved[SLOTS - 1].0 < SLOTS - 1;
                ruled_out_with_twins += usize::from(is_ruled_out && has_twins);
            }
        }
    }
    assert!(ruled_out_with_twins > 50, "{ruled_out_with_twins}");
}

#[test]
fn a_goal_is_as_far_as_brute_force_finds() {
    let mut random = Rng::with_seed(4);
    for case in 0..20 {
        let model = Model::new(&mut random);
        let (states, distances) = model.distances();
        let goal = &states[random.usize(..states.len())];
        let text = format!("StartState goal\n{}", block(goal));
        let instance = read("solved", &model.options([1, 40, 70][case % 3]).with("goal", &text));
        let moves = solve_by(&instance, &Request::new().strategy("idastar"));
        assert_eq!(moves.map(|it| it.len()), Some(distances[goal]), "case {case}");
    }
}

#[test]
fn random_definitions_keep_the_laws() {
    let mut random = Rng::with_seed(2);
    for case in 0..9 {
        let options = Model::new(&mut random).options([1, 40, 70][case % 3]);
        let report = Checker::new(&Plugin)
            .options(options)
            .request(Request::new().limits(Limits::new().nodes(300)))
            .instances(Input::new("solved"))
            .unwrap();
        assert!(report.holds(), "case {case}:\n{report}");
    }
}
