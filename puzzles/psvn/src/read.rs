//! The grammar of a `.psvn` file:
//!
//! ```text
//! file = { DOMAIN name size value{size} }  n  domain{n}  { rule | goal }
//! rule = token{n} => token{n} [ LABEL name ] [ COST integer ]
//! goal = GOAL token{n}
//! ```

use std::{collections::HashMap, sync::Arc};

use tremaux::{
    Lease,
    plugin::{Budget, DefinitionFile, InputError},
};
use tremaux_rules::{MOST_POSITIONS, MOST_VALUES, Rule, RuleSetBuilder, Test, Write};

use crate::{
    definition::{Definition, syntax},
    domain::Domain,
    labels::{Label, number_repeats},
    side::{Side, Tests, is_keyword},
    slips::Slips,
    stars::Assertion,
    tokens::{Token, Tokens},
};

const MOST_DOMAINS: usize = 10_000;
/// Rules and goals together.
const MOST_RULES: usize = 100_000;
/// Rules and goals, times positions.
const MOST_TERMS: usize = 4_000_000;
/// The goals that a caption spells out.
const MOST_STATED_GOALS: usize = 3;
/// What a value's name takes beside its letters, in a list and in a map.
const BYTES_PER_NAME: usize = 160;
/// What an allocation takes beside its contents.
const BYTES_PER_ALLOCATION: usize = 24;

/// Reads the rules and goals.
struct Reader<'a> {
    tokens: Tokens<'a>,
    budget: &'a Budget,
    /// Pays for the two lists below while they grow.
    lists: Lease,
    labels: Vec<Label>,
    assertions: Vec<Assertion>,
    domains: Vec<Arc<Domain>>,
    slips: Slips,
    builder: RuleSetBuilder,
    rules_read: usize,
    goals_read: usize,
    stated_goals: Vec<String>,
}

pub(crate) fn read(file: &DefinitionFile<'_>) -> Result<Definition, InputError> {
    let budget = file.budget();
    let mut tokens = Tokens::new(file.lines());
    let mut declared = HashMap::new();
    while tokens.skip("DOMAIN") {
        declare(&mut tokens, &mut declared, budget)?;
    }
    let slips = Slips::new(declared.values().cloned().collect());
    let mut builder = RuleSetBuilder::new(budget);
    let domains = positions(&mut tokens, declared, &mut builder)?;
    let mut reader = Reader {
        tokens,
        budget,
        lists: budget.lease(),
        labels: Vec::new(),
        assertions: Vec::new(),
        domains,
        slips,
        builder,
        rules_read: 0,
        goals_read: 0,
        stated_goals: Vec::new(),
    };
    reader.body()?;
    if reader.goals_read == 0 {
        file.warn(InputError::new("there is no `GOAL`, so no state is solved"));
    }

    let summary = reader.summary();
    let Reader { lists, mut labels, mut assertions, domains, builder, .. } = reader;
    labels.shrink_to_fit();
    assertions.shrink_to_fit();
    drop(lists);
    budget.claim(size_of_val(labels.as_slice()) + size_of_val(assertions.as_slice()))?;
    number_repeats(&mut labels, budget)?;
    let rules = Arc::new(builder.build()?);
    let syntax = syntax(&domains);
    Ok(Definition { rules, domains, labels, assertions, syntax, summary, digest: file.digest() })
}

/// The domain that `k` or `kN` names.
fn numbers(token: &Token) -> Option<Result<Domain, InputError>> {
    let digits = token.text.strip_suffix('N').unwrap_or(&token.text);
    let first = u32::from(digits.len() < token.text.len());
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| {
        let size = digits.parse().ok().filter(|size| (1..=MOST_VALUES).contains(size));
        let size = size.ok_or_else(|| token.expected(format!("a size from 1 to {MOST_VALUES}")))?;
        Ok(Domain::Numbers { first, size })
    })
}

fn declare(
    tokens: &mut Tokens<'_>,
    domains: &mut HashMap<String, Arc<Domain>>,
    budget: &Budget,
) -> Result<(), InputError> {
    let name = tokens.take("the domain's name")?;
    if numbers(&name).is_some() {
        return Err(name.expected("the domain's name, which may not be a number"));
    } else if domains.contains_key(&name.text) {
        return Err(name.error(format!("there is already a domain {}", name.quoted())));
    } else if domains.len() == MOST_DOMAINS {
        return Err(name.error(format!("a file may have at most {MOST_DOMAINS} domains")));
    }
    let size = tokens.number(2..=MOST_VALUES, "a number of values")?;
    let mut names = Vec::new();
    let mut values = HashMap::new();
    for value in 0..size {
        let token = tokens.take(format_args!("{size} values"))?;
        if ["=>", "DOMAIN"].contains(&token.text.as_str()) {
            return Err(token.expected(format!("value {} of {size}", value + 1)));
        } else if token.text == "-" {
            return Err(token.error("`-` matches anything in a rule, so name this value `_`"));
        }
        budget.claim(2 * token.text.len() + BYTES_PER_NAME)?;
        if values.insert(token.text.clone(), value as u16).is_some() {
            return Err(token.error(format!("this domain already has {}", token.quoted())));
        }
        names.push(token.text);
    }
    domains.insert(name.text, Arc::new(Domain::Names { names, values }));
    Ok(())
}

/// Reads the number of positions, and returns the domain of each.
fn positions(
    tokens: &mut Tokens<'_>,
    mut known: HashMap<String, Arc<Domain>>,
    builder: &mut RuleSetBuilder,
) -> Result<Vec<Arc<Domain>>, InputError> {
    let count = tokens.number(1..=MOST_POSITIONS, "a number of positions")?;
    let mut domains = Vec::new();
    for position in 1..=count {
        let what = format!("the domain of position {position} of {count}");
        let token = tokens.take(&what)?;
        let name = token.text.trim_start_matches('0');
        let domain: &Arc<Domain> = match numbers(&token).transpose()? {
            Some(domain) => known.entry(name.to_owned()).or_insert_with(|| domain.into()),
            None => known.get(&token.text).ok_or_else(|| token.expected(what))?,
        };
        builder.add_position(domain.size()).map_err(|error| token.locate(error))?;
        domains.push(Arc::clone(domain));
    }
    Ok(domains)
}

impl Reader<'_> {
    fn body(&mut self) -> Result<(), InputError> {
        let most = MOST_RULES.min(MOST_TERMS / self.domains.len());
        while let Some(first) = self.tokens.peek().cloned() {
            if self.rules_read + self.goals_read == most {
                let cause = format!("this file may have at most {most} rules and goals");
                return Err(first.error(cause));
            } else if self.tokens.skip("GOAL") {
                self.goal(&first)?;
            } else if is_keyword(&first, &self.domains[0]) {
                let what = "a rule (`DOMAIN` comes first, and `LABEL` before `COST`)";
                return Err(first.expected(what));
            } else {
                self.rule(&first)?;
            }
        }
        Ok(())
    }

    fn goal(&mut self, first: &Token) -> Result<(), InputError> {
        self.goals_read += 1;
        let mut variables = Vec::new();
        let side = Side::read(&mut self.tokens, &self.domains, &mut variables, "after `GOAL`")?;
        if self.stated_goals.len() < MOST_STATED_GOALS {
            self.stated_goals.push(side.text(&self.domains, &variables));
        }
        let tests = side.tests(&mut variables);
        self.slips.refuse(&variables)?;
        let tests = self.with_stars(tests?, "goal", first)?;
        self.builder.add_goal(&tests).map_err(|error| first.locate(error))
    }

    /// The goals that have been read, as a sentence.
    fn summary(&self) -> Option<String> {
        let stated = self.stated_goals.join(", or ");
        let others = match self.goals_read - self.stated_goals.len() {
            0 => String::new(),
            _ => format!(", or another of the file's {} goals", self.goals_read),
        };
        (self.goals_read > 0).then(|| format!("Reach a state that matches {stated}{others}"))
    }

    fn rule(&mut self, first: &Token) -> Result<(), InputError> {
        self.rules_read += 1;
        let tokens = &mut self.tokens;
        let mut variables = Vec::new();
        let left = Side::read(tokens, &self.domains, &mut variables, "before `=>`")?;
        let arrow = tokens.take("`=>`")?;
        if arrow.text != "=>" {
            let count = self.domains.len();
            return Err(arrow.expected(format!("`=>` after {count} tokens, with spaces around it")));
        }
        let right = Side::read(tokens, &self.domains, &mut variables, "after `=>`")?;
        let text = match tokens.skip("LABEL") {
            true => tokens.take("a label")?.text,
            false => format!("rule_{}", self.rules_read),
        };
        let cost =
            if tokens.skip("COST") { tokens.number(0..=i32::MAX as u32, "a cost")? } else { 1 };

        // A slip is the likelier cause, so it is named before a star that nothing binds.
        let tests = left.tests(&mut variables);
        let writes = right.writes(&left, &mut variables);
        self.slips.refuse(&variables)?;
        let rule = Rule { tests: self.with_stars(tests?, "rule", first)?, writes: writes?, cost };
        if rule.tests.is_empty() && rule.writes.is_empty() {
            return Ok(());
        }
        self.builder.add_rule(&rule).map_err(|error| first.locate(error))?;
        let choices = first_choices(&rule.writes);
        self.budget.claim(text.len() + size_of_val(&*choices) + 2 * BYTES_PER_ALLOCATION)?;
        let label = Label { text: text.as_str().into(), number: None, choices };
        Ok(self.lists.push(&mut self.labels, label)?)
    }

    /// All the tests, starred or not. Any stars are noted, to be held against each start.
    fn with_stars(
        &mut self,
        tests: Tests,
        kind: &str,
        at: &Token,
    ) -> Result<Vec<Test>, InputError> {
        let Tests { plain, starred } = tests;
        if starred.is_empty() {
            return Ok(plain);
        }
        // Stored censuses of files with stars have kept every layer, and must go on so.
        if kind == "rule" {
            self.builder.treat_as_directed();
        }
        let all = [plain.as_slice(), &starred].concat();
        let subject = format!("the {kind} on line {}", at.line_number());
        let tests = plain.capacity() + starred.capacity();
        self.budget.claim(tests * size_of::<Test>() + subject.len() + 3 * BYTES_PER_ALLOCATION)?;
        self.lists.push(&mut self.assertions, Assertion { subject, plain, starred })?;
        Ok(all)
    }
}

/// The position that each free choice is first written to.
fn first_choices(writes: &[Write]) -> Box<[usize]> {
    let mut seen = Vec::new();
    let mut positions = Vec::new();
    for write in writes {
        if let Write::Choice { position, choice } = *write
            && !seen.contains(&choice)
        {
            seen.push(choice);
            positions.push(position);
        }
    }
    positions.into()
}
