//! The promises that a plugin can make, each under the name that reports use.

use std::fmt;

macro_rules! laws {
    ($($law:ident , $name:literal $promise:literal)*) => {
        /// A promise that [`check`](super::check) tests.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Law {
            $(#[doc = $promise] $law,)*
        }

        impl Law {
            /// Every law, with those that others rest on first.
            pub const ALL: &[Self] = &[$(Self::$law),*];

            /// The name in reports, such as `dead-ends`.
            #[must_use]
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$law => $name,)*
                }
            }

            /// What is promised, in one line.
            #[must_use]
            pub fn promise(self) -> &'static str {
                match self {
                    $(Self::$law => $promise,)*
                }
            }
        }
    };
}

laws! {
    Examples, "examples" "There are examples, and each is one instance."
    Names, "names" "Strategies and heuristics have distinct names, and the preferred ones exist."
    Deterministic, "deterministic" "Equal states always give the same moves, costs and goal test."
    DistinctMoves, "distinct-moves" "The moves out of a state differ."
    EqHash, "eq-hash" "A state equals its copy, and equal states hash alike."
    MoveText, "move-text" "Each move reads as one word, unlike the state's other moves."
    InstanceText, "instance-text" "A state's instance text reads back as that state."
    Pack, "pack" "Unpacking a state's key gives the state."
    Rank, "rank" "A state's rank is in range, unranks to the state, and leads to its successors' ranks. Those lead back, if the ranks are said to be reversible."
    InPlace, "in-place" "Moves made in place are the successors, in the same order."
    Undo, "undo" "Undo restores the state."
    Predecessors, "predecessors" "Predecessors mirror successors."
    Goals, "goals" "The listed goals are the states that pass the goal test."
    Inverse, "inverse" "A state and its inverse are equally far from a goal."
    Undirected, "undirected" "Each move can be taken back at the same cost."
    Acyclic, "acyclic" "No state repeats on a path."
    Graded, "graded" "All paths to a state have the same length."
    Tree, "tree" "Only one path leads to each state."
    SolutionLength, "solution-length" "Every solution has the stated length."
    Undoes, "undoes" "A move said to undo another returns to the state before both."
    Pruning, "pruning" "Without the pruned moves, each state is reached as cheaply and in as few moves. Filters and labels give the right moves."
    DeadEnds, "dead-ends" "A dead end has no way to a goal."
    Unsolvable, "unsolvable" "A start said to be unsolvable has no way to a goal."
    Symmetry, "symmetry" "A state and its canonical form are alike in moves, costs and goals."
    Abstraction, "abstraction" "Goals project to goals, and moves to moves that cost no more."
    Admissible, "admissible" "Heuristics never overestimate."
    Consistent, "consistent" "Where a heuristic is said to be consistent, no move changes it by more than its cost."
    Updates, "updates" "An updated estimate equals a fresh one."
    LookAhead, "look-ahead" "A heuristic that looks ahead rules out no solution within the bound."
    TableKeys, "table-keys" "Pattern databases with the same key are the same."
    Strategies, "strategies" "Solutions replay, and strategies agree on the least cost."
    Generate, "generate" "Generated instances follow from the seed, can be read, and are solvable."
}

impl fmt::Display for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
