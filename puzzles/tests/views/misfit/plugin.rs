//! A plugin from outside the tree, with no drawing and with solvers that misbehave.

use std::{fs, process, thread};

use tremaux::{
    Solution, StateSpace, Verdict,
    plugin::{Input, InputError, Instance, Notation, Options, Puzzle},
};

/// Climb to a given stair, one or two at a time.
pub struct Stairs(pub u8);

impl StateSpace for Stairs {
    type State = u8;
    type Move = u8;

    fn start(&self) -> u8 {
        0
    }

    fn is_goal(&self, &stair: &u8) -> bool {
        stair == self.0
    }

    fn successors(&self, &stair: &u8, mut emit: impl FnMut(u8, u8)) {
        [1, 2].into_iter().filter(|by| stair + by <= self.0).for_each(|by| emit(by, stair + by));
    }
}

impl Notation for Stairs {
    fn move_text(&self, by: &u8) -> String {
        format!("</script>{by}")
    }

    fn state_text(&self, stair: &u8) -> String {
        format!("stairs\n  <at {stair}>")
    }
}

fn one_at_a_time(stairs: &Stairs, optimal: bool) -> Verdict<u8> {
    Verdict::Solved(Solution::new(vec![1; stairs.0.into()], stairs.0.into(), optimal))
}

impl Puzzle for Stairs {
    fn name(&self) -> &'static str {
        "stairs"
    }

    fn summary(&self) -> &'static str {
        "Climb"
    }

    fn examples(&self) -> &'static [&'static str] {
        &["4"]
    }

    fn parse(&self, input: &mut Input, _: &Options) -> Result<Instance, InputError> {
        let instance = Instance::of(Stairs(input.number(0..=99, "a stair")?))
            .prefer("bfs")
            .solver_with("panics", |_| panic!("a loose stair"))
            .solver_with("exits", |_| process::exit(7))
            .solver_with("boasts", |context| Ok(one_at_a_time(context.space(), true)))
            .solver_with("despairs", |_| Ok(Verdict::Unsolvable))
            .solver_with("cheats", |_| Ok(Verdict::Solved(Solution::new(vec![4], 1, true))))
            .solver_with("chatters", |context| {
                print!("{}", "{\"status\": \"stopped\"}\nand no line end".repeat(5_000));
                eprintln!("a remark");
                Ok(one_at_a_time(context.space(), false))
            })
            .solver_with("hangs", |_| {
                fs::write("pid", format!("{}\n", process::id())).unwrap();
                loop {
                    thread::park();
                }
            });
        Ok(instance.build())
    }
}
