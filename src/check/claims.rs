//! What searches of one instance say of its least cost, held against each other. Solutions are
//! replayed, so the cheapest is a fact, and any claim that the least cost is higher is false.

/// What one search says. Having no solution counts as a cost of [`NEVER`].
pub(crate) struct Claim {
    by: String,
    at_least: u128,
    at_most: u128,
}

const NEVER: u128 = u128::MAX;
/// The most searches that a message names on each side.
const MOST_NAMED: usize = 4;

impl Claim {
    pub(crate) fn solved(by: &str, cost: u128, is_optimal: bool) -> Self {
        Self { by: by.to_owned(), at_least: if is_optimal { cost } else { 0 }, at_most: cost }
    }

    pub(crate) fn unsolvable(by: &str) -> Self {
        Self { by: by.to_owned(), at_least: NEVER, at_most: NEVER }
    }

    pub(crate) fn unknown(by: &str) -> Self {
        Self { by: by.to_owned(), at_least: 0, at_most: NEVER }
    }

    /// Also says that no solution costs less than `bound`.
    pub(crate) fn at_least(self, bound: u64) -> Self {
        Self { at_least: self.at_least.max(bound.into()), ..self }
    }

    /// Whether it has a solution, or says that there is none.
    pub(crate) fn is_answer(&self) -> bool {
        self.at_least == NEVER || self.at_most < NEVER
    }

    fn text(&self) -> String {
        let Self { by, at_least, at_most } = self;
        match *at_least {
            NEVER => format!("{by} says there is none"),
            _ if at_least == at_most => format!("{by} says the least is {at_least}"),
            _ => format!("{by} says none costs less than {at_least}"),
        }
    }
}

/// Names the claims that the cheapest solution refutes, if there are any, and who found it.
pub(crate) fn contradiction<'a>(claims: impl IntoIterator<Item = &'a Claim>) -> Option<String> {
    let claims = Vec::from_iter(claims);
    let best = claims.iter().map(|claim| claim.at_most).min()?;
    let refuted = claims.iter().filter(|claim| claim.at_least > best).map(|claim| claim.text());
    let refuted = listed(refuted.collect(), "; ");
    let finders = claims.iter().filter(|claim| claim.at_most == best).map(|claim| claim.by.clone());
    let finders = listed(finders.collect(), ", ");
    (!refuted.is_empty())
        .then(|| format!("{finders} found a solution that costs {best}, but {refuted}"))
}

fn listed(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MOST_NAMED {
        let others = items.drain(MOST_NAMED - 1..).len();
        items.push(format!("and {others} others"));
    }
    items.join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_claim_that_a_solution_refutes_is_contradicted() {
        let against = |other| contradiction(&[Claim::solved("a", 5, false), other]);
        let solved = Claim::solved;
        let bound = |bound| Claim::unknown("b").at_least(bound);
        for fine in [solved("b", 5, true), solved("b", 4, true), solved("b", 9, false), bound(5)] {
            assert_eq!(against(fine), None);
        }
        for (wrong, text) in [
            (solved("b", 6, true), "the least is 6"),
            (solved("b", 9, false).at_least(6), "none costs less than 6"),
            (bound(6), "none costs less than 6"),
            (Claim::unsolvable("b"), "there is none"),
        ] {
            let expected = format!("a found a solution that costs 5, but b says {text}");
            assert_eq!(against(wrong), Some(expected));
        }
        assert_eq!(contradiction(&[Claim::unsolvable("a"), bound(9)]), None);
    }
}
