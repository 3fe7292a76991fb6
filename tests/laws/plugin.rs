//! The lamps as a plugin: text, heuristics, a solver and a generator, each with its own flaws.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tremaux::{
    Heuristic, Meter, Shape, Solution, StopReason, Verdict,
    heuristic::{Abstraction, max},
    plugin::{Input, InputError, Instance, Options, Puzzle},
};

use crate::{
    Flaw,
    lamps::{Lamps, Row, row},
};

pub(crate) struct Plugin(pub(crate) Shape, pub(crate) Flaw);

impl Puzzle for Plugin {
    fn name(&self) -> &'static str {
        "lamps"
    }

    fn summary(&self) -> &'static str {
        "Put out every lamp"
    }

    fn examples(&self) -> &'static [&'static str] {
        match self.1 {
            Flaw::NoExamples => &[],
            Flaw::BadExample => &["4 15", "4 x"],
            Flaw::PanicInParse => &["3 7"],
            _ => &["4 15", "5 22"],
        }
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        let &Self(rules, flaw) = self;
        let [count, start] = input.numbers(0..=u32::MAX, "a number")?;
        assert_ne!(count, 3, "three is unlucky");
        let instance = Instance::packed(Lamps::new(count, start, rules, flaw)).ranked().backward();
        let instance = instance.in_place().heuristic("lit", |_, _| Ok(Lit));
        let name = if flaw == Flaw::RepeatedName { "lit" } else { "pdb" };
        let instance = instance.heuristic(name, move |lamps, tables| {
            let pair = Pair(Lamps::new(2, 0, Shape::Undirected, Flaw::None), flaw, lamps.count);
            Ok(max(|_: &Row| 0, tables.pattern_db(pair)?))
        });
        let preferred = if flaw == Flaw::Preference { "dfs" } else { "bfs" };
        Ok(instance
            .solver_with("sweep", |context| Ok(sweep(context.space())))
            .prefer(preferred)
            .build())
    }

    fn generate(
        &self,
        _: Option<&str>,
        _: &Options,
        below: &mut dyn FnMut(usize) -> usize,
    ) -> Option<Result<String, InputError>> {
        static CALLS: AtomicUsize = AtomicUsize::new(0);
        Some(Ok(match self.1 {
            Flaw::Unseeded => format!("4 {}", CALLS.fetch_add(1, Relaxed) % 16),
            Flaw::GeneratesUnsolvable => "4 16".to_owned(),
            _ => format!("4 {}", below(16)),
        }))
    }
}

fn sweep(lamps: &Lamps) -> Verdict<u32> {
    let mut moves: Vec<_> = (0..lamps.count).filter(|lamp| lamps.start >> lamp & 1 == 1).collect();
    match lamps.flaw {
        Flaw::Detour => moves.extend([0, 0]),
        Flaw::ShortSolution => drop(moves.pop()),
        Flaw::GivesUp => return Verdict::Unsolvable,
        _ => {}
    }
    let cost = moves.len() as u64;
    Verdict::Solved(Solution::new(moves, cost, true))
}

struct Lit;

impl Heuristic<Lamps> for Lit {
    type Memo = u32;

    fn estimate(&self, lamps: &Lamps, state: &Row) -> (u64, u32) {
        let lit = state.lit.count_ones();
        if lamps.flaw == Flaw::Jump && lit == 2 {
            return (0, lit);
        }
        (u64::from(lit) + u64::from(lamps.flaw == Flaw::Overestimate && lit == 2), lit)
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn update(&self, lamps: &Lamps, &before: &u32, &lamp: &u32, child: &Row) -> (u64, u32) {
        let lit = if child.lit >> lamp & 1 == 1 { before + 1 } else { before.saturating_sub(1) };
        match lamps.flaw {
            Flaw::Update => (before.into(), lit),
            Flaw::StaleMemo => (lit.into(), before),
            _ => self.estimate(lamps, child),
        }
    }

    /// Each lit lamp takes a move.
    fn look_ahead(
        &self,
        lamps: &Lamps,
        state: &Row,
        previous: Option<&u32>,
        _: u64,
        meter: &mut Meter<'_>,
    ) -> Result<u64, StopReason> {
        meter.expand()?;
        let is_too_far = match lamps.flaw {
            Flaw::FarLookAhead => state.lit == 0b0101,
            Flaw::FarLookAheadAfterAMove => previous == Some(&1),
            _ => false,
        };
        Ok(u64::from(state.lit.count_ones()) + u64::from(is_too_far))
    }

    fn look_up(&self, lamps: &Lamps, lit: &mut u32, &lamp: &u32, child: &Row, _: u64) -> u64 {
        if lamps.flaw == Flaw::StaleLookUp {
            return if child.lit >> lamp & 1 == 1 { *lit + 1 } else { lit.saturating_sub(1) }
                .into();
        }
        let estimate;
        (estimate, *lit) = self.update(lamps, lit, &lamp, child);
        estimate
    }
}

/// The first two lamps alone.
struct Pair(Lamps, Flaw, u32);

impl Abstraction<Lamps> for Pair {
    type Space = Lamps;

    fn space(&self) -> &Lamps {
        &self.0
    }

    fn key(&self) -> String {
        "pair".to_owned()
    }

    fn project(&self, _: &Lamps, state: &Row) -> Row {
        match self.1 {
            Flaw::ProjectedGoal => row(!state.lit & 0b11),
            Flaw::ProjectedMove => row((state.lit & 1) * 0b11),
            _ => row(state.lit & 0b11),
        }
    }

    /// With its flaw, the layout depends on the instance and the key does not.
    fn entry(&self, pattern: &Row) -> u32 {
        if self.1 == Flaw::Key { (pattern.lit + self.2) % 4 } else { pattern.lit }
    }

    fn entry_after(&self, lamps: &Lamps, entry: u32, _: &u32, child: &Row) -> u32 {
        if self.1 == Flaw::EntryAfter { entry } else { self.entry(&self.project(lamps, child)) }
    }
}
