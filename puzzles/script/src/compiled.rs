//! A traced script as a rule set, so that a search never calls Lua.

use std::sync::{Arc, Mutex};

use tremaux::plugin::{Budget, InputError, Instance, Picture};
use tremaux_rules::{Frontend, Rule, RuleSet, RuleSetBuilder, Test, Write};

use crate::{
    case::{Case, Ending, Source},
    limits::lock,
    program::{Program, Step},
};

/// All that a rule set is built from.
#[derive(Default, PartialEq)]
struct Description {
    sizes: Vec<usize>,
    rules: Vec<Rule>,
    goals: Vec<Vec<Test>>,
    faults: Vec<Vec<Test>>,
}

/// The rule set of a script's latest instance. In a batch the next one often differs only in its
/// start, and then shares what has been derived from the rules.
#[derive(Default)]
pub(crate) struct LatestRules(Mutex<Option<(Description, Arc<RuleSet>)>>);

struct Traced {
    program: Arc<Program>,
    /// For each rule.
    steps: Vec<Step>,
}

pub(crate) fn instance(
    program: Arc<Program>,
    latest: &LatestRules,
    budget: &Budget,
) -> Result<Instance, InputError> {
    let declarations = &program.declarations;
    let sizes = (0..declarations.variables.len()).map(|it| declarations.size(it)).collect();
    let mut description = Description { sizes, ..Description::default() };
    let mut steps = Vec::new();
    for (action, cases) in program.traces.cases.iter().enumerate() {
        for case in cases.as_ref().expect("every action is traced") {
            match case.ending {
                Ending::Cost(cost) if declarations.actions[action].is_move() => {
                    description.rules.push(Rule { tests: tests(case), writes: writes(case), cost });
                    steps.push(Step { action, cost });
                }
                Ending::Cost(_) => description.goals.push(tests(case)),
                Ending::Fault if program.may_fail => description.faults.push(tests(case)),
                Ending::Fault => {}
            }
        }
    }
    description.faults.dedup();
    let rules = latest.rule_set(description, budget)?;
    let start = declarations.start();
    Ok(tremaux_rules::instance(rules, &start, Arc::new(Traced { program, steps })))
}

fn tests(case: &Case) -> Vec<Test> {
    let tests = case.tests.iter().map(|test| match *test.values {
        [value] => Test::Is { position: test.variable, value },
        _ => Test::OneOf { position: test.variable, values: test.values.to_vec() },
    });
    tests.collect()
}

fn writes(case: &Case) -> Vec<Write> {
    let writes = case.writes.iter().map(|write| match write.source {
        Source::Constant(value) => Write::Constant { position: write.variable, value },
        Source::Variable(from) => Write::Copy { position: write.variable, from },
    });
    writes.collect()
}

impl LatestRules {
    fn rule_set(
        &self,
        description: Description,
        budget: &Budget,
    ) -> Result<Arc<RuleSet>, InputError> {
        let mut latest = lock(&self.0);
        let same = latest.take().filter(|(known, _)| *known == description);
        let rules = match same {
            Some((_, rules)) => rules,
            None => Arc::new(description.build(budget)?),
        };
        *latest = Some((description, Arc::clone(&rules)));
        Ok(rules)
    }
}

impl Description {
    fn build(&self, budget: &Budget) -> Result<RuleSet, InputError> {
        let mut builder = RuleSetBuilder::new(budget);
        for &size in &self.sizes {
            builder.add_position(size as u32)?;
        }
        for rule in &self.rules {
            builder.add_rule(rule)?;
        }
        self.goals.iter().try_for_each(|tests| builder.add_goal(tests))?;
        self.faults.iter().try_for_each(|tests| builder.add_fault(tests))?;
        builder.build()
    }
}

impl Frontend for Traced {
    fn move_text(&self, step: &tremaux_rules::Step) -> String {
        self.program.move_name(self.steps[step.rule].action)
    }

    fn state_text(&self, state: &[u16]) -> String {
        self.program.state_text(state)
    }

    fn instance_text(&self, _: &[u16]) -> Option<String> {
        None
    }

    fn draw(&self, state: &[u16]) -> Option<Picture> {
        self.program.picture(state)
    }

    fn confirm(&self, _: &[u16], steps: &[tremaux_rules::Step]) -> Result<(), String> {
        self.program.confirm(steps.iter().map(|step| self.steps[step.rule]))
    }

    fn fault(&self, state: &[u16]) -> InputError {
        self.program.error_at(state)
    }
}
