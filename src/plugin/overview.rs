//! The reachable graph of an instance, summed up for a puzzle's designer.

use std::{fmt, io};

use petgraph::{
    dot::{Config, Dot},
    graph::NodeIndex,
};

use super::notation::Notation;
use crate::{
    Stats, StopReason,
    graph::{Analysis, StateGraph},
    search::Numbered,
    store::{Encoding, Node},
};

/// What [`Instance::analyze`](super::Instance::analyze) found. For the graph itself, with its
/// types, use [`Search::analyze`](crate::Search::analyze).
#[derive(Debug)]
#[must_use]
#[non_exhaustive]
pub struct Overview<'a> {
    /// The graph's figures, or why it could not be finished.
    pub graph: Result<GraphSummary<'a>, StopReason>,
    /// What it took.
    pub stats: Stats,
}

/// Figures of every state that can be reached from the start.
#[non_exhaustive]
pub struct GraphSummary<'a> {
    /// How many states there are.
    pub states: usize,
    /// How many of them are goals.
    pub goals: usize,
    /// How many have no way to a goal.
    pub dead_ends: usize,
    /// The fewest moves from the start to a goal, if there is a way.
    pub distance: Option<usize>,
    /// The solvable state that is farthest from a goal.
    pub hardest: Option<Hardest>,
    graph: StateGraph<u32, u32>,
    labels: Box<dyn Labels + 'a>,
}

/// The text of states and moves, by their numbers.
pub(super) trait Labels {
    fn state_text(&self, state: u32) -> String;
    fn instance_text(&self, state: u32) -> Option<String>;
    fn move_text(&self, step: u32) -> String;
}

impl<S: Notation, E: Encoding<S>> Labels for (&S, Numbered<S, E>) {
    fn state_text(&self, state: u32) -> String {
        self.1.states.with_state(self.0, Node(state), |state| self.0.state_text(state))
    }

    fn instance_text(&self, state: u32) -> Option<String> {
        self.1.states.with_state(self.0, Node(state), |state| self.0.instance_text(state))
    }

    fn move_text(&self, step: u32) -> String {
        self.0.move_text(&self.1.moves[step as usize])
    }
}

/// The state that takes the most moves to solve.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardest {
    /// The fewest moves from it to a goal.
    pub distance: usize,
    /// The state, as text.
    pub state: String,
    /// Input that starts the puzzle there, if the input format can say that.
    pub instance: Option<String>,
}

impl<'a> Overview<'a> {
    pub(super) fn of(analysis: Analysis<u32, u32>, labels: Box<dyn Labels + 'a>) -> Self {
        let graph = analysis.graph.map(|states| GraphSummary::of(states, labels));
        Self { graph, stats: analysis.stats }
    }
}

impl<'a> GraphSummary<'a> {
    fn of(states: StateGraph<u32, u32>, labels: Box<dyn Labels + 'a>) -> Self {
        let hardest = states.hardest().and_then(|node| {
            let state = states.graph()[node];
            Some(Hardest {
                distance: states.distance(node)?,
                state: labels.state_text(state),
                instance: labels.instance_text(state),
            })
        });
        Self {
            states: states.graph().node_count(),
            goals: states.goals().count(),
            dead_ends: states.dead_ends().count(),
            distance: states.distance(NodeIndex::new(0)),
            hardest,
            graph: states,
            labels,
        }
    }

    /// Writes the graph for Graphviz: the start in bold, goals doubly ringed, dead ends dashed.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_dot(&self, mut out: impl io::Write) -> io::Result<()> {
        write_dot(&*self.labels, &self.graph, &mut out)
    }
}

fn write_dot(
    labels: &dyn Labels,
    states: &StateGraph<u32, u32>,
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let look = |_, (node, _): (NodeIndex, _)| {
        let start = if node.index() == 0 { "penwidth = 3 " } else { "" };
        let kind = match states.distance(node) {
            Some(0) => "peripheries = 2 ",
            Some(_) => "",
            None => "style = dashed ",
        };
        format!("{start}{kind}")
    };
    let unadorned = |_, _| String::new();
    let dot =
        Dot::with_attr_getters(states.graph(), &[Config::GraphContentOnly], &unadorned, &look);
    let content = Formatted(|f: &mut fmt::Formatter<'_>| {
        dot.graph_fmt(
            f,
            |&state, f| f.write_str(&label(&labels.state_text(state))),
            |&step, f| f.write_str(&label(&labels.move_text(step))),
        )
    });
    writeln!(out, "digraph {{\n    node [ shape = box fontname = monospace ]\n{content}}}")
}

/// `petgraph` escapes quotes, backslashes and line ends. Graphviz also reads `&lt;` and the like.
fn label(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let text = crate::printable::printable(text.trim_end_matches('\n'));
    let text = text.replace('\t', " ").replace('&', "&amp;");
    // A line's end sets its alignment, so the last of several needs one too.
    if text.contains('\n') { text + "\n" } else { text }
}

struct Formatted<F>(F);

impl<F: Fn(&mut fmt::Formatter<'_>) -> fmt::Result> fmt::Display for Formatted<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl fmt::Debug for GraphSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GraphSummary").field("states", &self.states).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        StateSpace,
        plugin::{Instance, Notation, Request},
    };

    struct Markup;

    impl StateSpace for Markup {
        type State = ();
        type Move = ();

        fn start(&self) {}

        fn is_goal(&self, (): &()) -> bool {
            false
        }

        fn successors(&self, (): &(), mut emit: impl FnMut((), ())) {
            emit((), ());
        }
    }

    impl Notation for Markup {
        fn move_text(&self, (): &()) -> String {
            "\\N&lt;".to_owned()
        }

        fn state_text(&self, (): &()) -> String {
            "\" ]\r\n}".to_owned()
        }
    }

    #[test]
    fn text_stays_text_in_dot() {
        let instance = Instance::of(Markup).build();
        let mut dot = Vec::new();
        instance.analyze(&Request::new()).unwrap().graph.unwrap().write_dot(&mut dot).unwrap();
        let dot = String::from_utf8(dot).unwrap();
        assert!(dot.contains(r#"0 [ label = "\" ]\l}\l" "#), "{dot}");
        assert!(dot.contains(r#"0 -> 0 [ label = "\\N&amp;lt;" "#), "{dot}");
    }

    #[test]
    fn a_label_cannot_reorder_its_text() {
        assert_eq!(super::label("a\u{202E}b\u{2066}\u{1B}&"), r"a\u{202e}b\u{2066}\u{1b}&amp;");
    }
}
