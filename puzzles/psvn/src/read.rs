//! The grammar of a `.psvn` file:
//!
//! ```text
//! file = { DOMAIN name size value{size} }  n  domain{n}  { rule | goal }
//! rule = token{n} => token{n} [ LABEL name ] [ COST integer ]
//! goal = GOAL token{n}
//! ```

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use tremaux::plugin::{DefinitionFile, InputError};

use crate::{
    domain::Domain,
    layout::{Layout, MOST_WORDS},
    rule::{Pattern, Rule},
    slips::Slips,
    tokens::{Token, Tokens},
};

const MOST_POSITIONS: u32 = 64 * MOST_WORDS as u32;
const MOST_VALUES: u32 = 1 << 16;
const MOST_DOMAINS: usize = 10_000;
/// Rules and goals together.
const MOST_RULES: usize = 100_000;
/// Rules and goals, times positions.
const MOST_TERMS: usize = 4_000_000;
/// The rules, once their free choices are expanded.
pub(crate) const MOST_EXPANDED: u32 = 1_000_000;
const KEYWORDS: [&str; 5] = ["=>", "LABEL", "COST", "GOAL", "DOMAIN"];

/// What a file says.
#[derive(Debug, Default)]
pub(crate) struct Description {
    pub(crate) layout: Layout,
    pub(crate) operators: Vec<Operator>,
    /// Each as a rule that leads to the state of all zeros, whose parents are thus the goals.
    pub(crate) goals: Vec<Rule>,
}

#[derive(Debug)]
pub(crate) struct Operator {
    pub(crate) rule: Rule,
    /// The reverse of the rule, taking its starred tokens on trust.
    pub(crate) backward: Rule,
    pub(crate) label: String,
    pub(crate) cost: u32,
}

struct Reader<'a> {
    file: &'a DefinitionFile<'a>,
    tokens: Tokens<'a>,
    layout: &'a Layout,
    slips: Slips,
    /// Of the rule being read: the number of each variable, by its domain and its name.
    numbers: HashMap<(*const Domain, String), usize>,
    /// And the first use of each, with its position.
    variables: Vec<(Token, usize)>,
}

pub(crate) fn read(file: &DefinitionFile<'_>) -> Result<Description, InputError> {
    let mut tokens = Tokens::new(file.lines());
    let mut domains = HashMap::new();
    while tokens.skip("DOMAIN") {
        declare(&mut tokens, &mut domains)?;
    }
    if domains.values().any(|domain| domain.value("-").is_some()) {
        file.warn(InputError::new(
            "a domain has the value `-`, which a rule or a goal cannot name",
        ));
    }
    let slips = Slips::new(domains.values());
    let layout = layout(&mut tokens, domains)?;
    let (numbers, variables) = Default::default();
    let (operators, goals) =
        Reader { file, tokens, layout: &layout, slips, numbers, variables }.body()?;
    if goals.is_empty() {
        file.warn(InputError::new("there is no `GOAL`, so no state is solved"));
    }
    Ok(Description { layout, operators, goals })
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
        } else if values.insert(token.text.clone(), value as u16).is_some() {
            return Err(token.error(format!("this domain already has {}", token.quoted())));
        }
        names.push(token.text);
    }
    domains.insert(name.text, Arc::new(Domain::Names { names, values }));
    Ok(())
}

fn layout(
    tokens: &mut Tokens<'_>,
    mut domains: HashMap<String, Arc<Domain>>,
) -> Result<Layout, InputError> {
    let positions = tokens.number(1..=MOST_POSITIONS, "a number of positions")?;
    let mut layout = Layout::default();
    for position in 1..=positions {
        let what = format!("the domain of position {position} of {positions}");
        let token = tokens.take(&what)?;
        let name = token.text.trim_start_matches('0');
        layout.push(Arc::clone(match numbers(&token).transpose()? {
            Some(domain) => domains.entry(name.to_owned()).or_insert_with(|| domain.into()),
            None => domains.get(&token.text).ok_or_else(|| token.expected(what))?,
        }));
        if layout.words() > MOST_WORDS {
            return Err(
                token.error(format!("a state may take at most {MOST_WORDS} words of 64 bits"))
            );
        }
    }
    Ok(layout)
}

impl Reader<'_> {
    fn body(mut self) -> Result<(Vec<Operator>, Vec<Rule>), InputError> {
        let mut operators = Vec::new();
        let mut goals = Vec::new();
        let mut expanded = 0_u32;
        let positions = self.layout.positions();
        let most = MOST_RULES.min(MOST_TERMS / positions);
        while let Some(first) = self.tokens.peek().cloned() {
            if operators.len() + goals.len() == most {
                return Err(
                    first.error(format!("this file may have at most {most} rules and goals"))
                );
            } else if self.tokens.skip("GOAL") {
                goals.push(self.goal(&first)?);
            } else if is_keyword(&first, &self.layout.domains[0]) {
                return Err(
                    first.expected("a rule (`DOMAIN` comes first, and `LABEL` before `COST`)")
                );
            } else {
                let operator = self.operator(operators.len() + 1)?;
                expanded =
                    expanded.saturating_add(self.layout.combinations(operator.rule.choices()));
                operators.push(operator);
            }
            self.warn_of_slips();
            if expanded > MOST_EXPANDED {
                return Err(first
                    .error(format!("free choices may expand to at most {MOST_EXPANDED} rules")));
            }
        }
        operators.retain(|operator| !operator.rule.is_empty());
        Ok((operators, goals))
    }

    fn goal(&mut self, keyword: &Token) -> Result<Rule, InputError> {
        let side = self.side("after `GOAL`")?;
        if side.iter().any(|&(_, is_starred)| is_starred) {
            self.file.warn(keyword.error("a position with `*` in a goal is not tested"));
        }
        Ok(Rule::new(&tested(&side), &vec![Pattern::Constant(0); side.len()]))
    }

    fn operator(&mut self, number: usize) -> Result<Operator, InputError> {
        let left = self.side("before `=>`")?;
        let arrow = self.tokens.take("`=>`")?;
        if arrow.text != "=>" {
            return Err(
                arrow.expected(format!("`=>` after {} tokens, with spaces around it", left.len()))
            );
        }
        let right: Vec<_> = self.side("after `=>`")?.into_iter().map(|it| it.0).collect();
        let label = self.tokens.skip("LABEL").then(|| self.tokens.take("a label")).transpose()?;
        let cost =
            self.tokens.skip("COST").then(|| self.tokens.number(0..=i32::MAX as u32, "a cost"));

        let tested = tested(&left);
        let bound: HashSet<_> = tested.iter().collect();
        // A starred variable says nothing unless another position binds it.
        let asserted = left.iter().map(|&(pattern, is_starred)| match pattern {
            Pattern::Variable(_) if is_starred && !bound.contains(&pattern) => Pattern::Dash,
            _ => pattern,
        });
        Ok(Operator {
            rule: Rule::new(&tested, &right),
            backward: Rule::new(&Vec::from_iter(asserted), &right).reversed(),
            label: label.map_or_else(|| format!("rule_{number}"), |label| label.text),
            cost: cost.unwrap_or(Ok(1))?,
        })
    }

    /// A pattern for each position, and whether it has a star.
    fn side(&mut self, place: &str) -> Result<Vec<(Pattern, bool)>, InputError> {
        let mut side = Vec::new();
        let positions = self.layout.positions();
        for (at, domain) in self.layout.domains.iter().enumerate() {
            if self.tokens.peek().is_none_or(|token| is_keyword(token, domain)) {
                let message = format!("expected {positions} tokens {place}, found {at}");
                return Err(self.tokens.error_after(message));
            }
            let token = self.tokens.take("a token")?;
            let starred =
                token.text.strip_prefix('*').filter(|_| domain.value(&token.text).is_none());
            let name = starred.unwrap_or(&token.text);
            let is_starred = starred.is_some();
            let pattern = match domain.value(name) {
                _ if name == "-" => Pattern::Dash,
                Some(value) => Pattern::Constant(value),
                None => {
                    let key = (Arc::as_ptr(domain), name.to_owned());
                    let next = self.numbers.len();
                    let number = *self.numbers.entry(key).or_insert(next);
                    self.variables.extend((number == next).then_some((token, at)));
                    Pattern::Variable(number)
                }
            };
            side.push((pattern, is_starred));
        }
        Ok(side)
    }

    /// Also forgets the variables, which are local to a rule.
    fn warn_of_slips(&mut self) {
        let is_alone = self.variables.len() == 1;
        for (token, at) in self.variables.drain(..) {
            let name = token.text.trim_start_matches('*');
            if let Some(hint) = self.slips.hint(name, &self.layout.domains[at], is_alone) {
                self.file
                    .warn(token.error(format!("{} is read as a variable; {hint}", token.quoted())));
            }
        }
        self.numbers.clear();
    }
}

/// No variable may have such a name, so that a short rule cannot run on into the next.
fn is_keyword(token: &Token, domain: &Domain) -> bool {
    KEYWORDS.contains(&token.text.as_str()) && domain.value(&token.text).is_none()
}

/// A starred token on the left tests nothing and binds nothing.
fn tested(side: &[(Pattern, bool)]) -> Vec<Pattern> {
    side.iter()
        .map(|&(pattern, is_starred)| if is_starred { Pattern::Dash } else { pattern })
        .collect()
}
