//! A sequence of moves as it was written, with its brackets. Scrambles and solutions are both read
//! into this form.

use tremaux::{StopReason, plugin::Budget};

use crate::{
    group::Transform,
    names::{Names, Power},
};

#[derive(Debug, Default)]
pub(crate) struct Algorithm(pub(crate) Vec<Item>);

#[derive(Debug)]
pub(crate) enum Item {
    Turn(Power),
    Bracket(Box<Bracket>),
}

#[derive(Debug)]
pub(crate) struct Bracket {
    pub(crate) form: Form,
    pub(crate) a: Algorithm,
    /// Empty in a plain group.
    pub(crate) b: Algorithm,
    /// How often it is repeated. A negative number also inverts it.
    pub(crate) times: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `(A)`.
    Group,
    /// `[A: B]`, which is `A B A'`.
    Conjugate,
    /// `[A, B]`, which is `A B A' B'`.
    Commutator,
}

impl Algorithm {
    /// What the whole sequence does. Repeats are not written out, so they may be of any size.
    pub(crate) fn transform(
        &self,
        names: &Names,
        budget: &Budget,
    ) -> Result<Transform, StopReason> {
        let mut product = names.identity.clone();
        for item in &self.0 {
            budget.check()?;
            product = product.then(&match item {
                Item::Turn(power) => names.transform(*power),
                Item::Bracket(bracket) => bracket.transform(names, budget)?,
            });
        }
        Ok(product)
    }

    /// Calls `visit` for each move that is written, once however often it is repeated.
    pub(crate) fn each_written(&self, visit: &mut dyn FnMut(Power)) {
        for item in &self.0 {
            match item {
                Item::Turn(power) => visit(*power),
                Item::Bracket(bracket) => {
                    bracket.a.each_written(visit);
                    bracket.b.each_written(visit);
                }
            }
        }
    }

    /// The sequence with its brackets, and each move under its usual name.
    pub(crate) fn text(&self, names: &Names) -> String {
        let text = |item: &Item| match item {
            Item::Turn(power) => names.power_name(*power),
            Item::Bracket(bracket) => bracket.text(names),
        };
        Vec::from_iter(self.0.iter().map(text)).join(" ")
    }

    /// The number of moves without brackets, or `usize::MAX` if it is more.
    pub(crate) fn length(&self) -> usize {
        let length = |item: &Item| match item {
            Item::Turn(_) => 1,
            Item::Bracket(bracket) => bracket.length(),
        };
        self.0.iter().map(length).fold(0, usize::saturating_add)
    }

    /// The moves without brackets. Check the [`length`](Self::length) first.
    pub(crate) fn written_out(&self, names: &Names) -> Vec<Power> {
        let mut powers = Vec::new();
        for item in &self.0 {
            match item {
                Item::Turn(power) => powers.push(*power),
                Item::Bracket(bracket) => powers.extend(bracket.written_out(names)),
            }
        }
        powers
    }
}

impl Bracket {
    fn transform(&self, names: &Names, budget: &Budget) -> Result<Transform, StopReason> {
        let a = self.a.transform(names, budget)?;
        let b = self.b.transform(names, budget)?;
        let once = match self.form {
            Form::Group => a,
            Form::Conjugate => a.then(&b).then(&a.inverse()),
            Form::Commutator => a.then(&b).then(&a.inverse()).then(&b.inverse()),
        };
        Ok(once.power(self.times))
    }

    fn text(&self, names: &Names) -> String {
        let a = self.a.text(names);
        let b = self.b.text(names);
        let once = match self.form {
            Form::Group => format!("({a})"),
            Form::Conjugate => format!("[{a}: {b}]"),
            Form::Commutator => format!("[{a}, {b}]"),
        };
        let prime = if self.times < 0 { "'" } else { "" };
        match self.repeats() {
            1 => format!("{once}{prime}"),
            repeats => format!("{once}{repeats}{prime}"),
        }
    }

    fn repeats(&self) -> usize {
        usize::try_from(self.times.unsigned_abs()).unwrap_or(usize::MAX)
    }

    fn length(&self) -> usize {
        let a = self.a.length();
        let b = self.b.length();
        let once = match self.form {
            Form::Group => a,
            Form::Conjugate => a.saturating_mul(2).saturating_add(b),
            Form::Commutator => a.saturating_add(b).saturating_mul(2),
        };
        once.saturating_mul(self.repeats())
    }

    fn written_out(&self, names: &Names) -> Vec<Power> {
        if self.times == 0 {
            return Vec::new();
        }
        let a = self.a.written_out(names);
        let b = self.b.written_out(names);
        let mut once = match self.form {
            Form::Group => a,
            Form::Conjugate => [&a[..], &b, &names.undoing(&a)].concat(),
            Form::Commutator => [&a[..], &b, &names.undoing(&a), &names.undoing(&b)].concat(),
        };
        if self.times < 0 {
            once = names.undoing(&once);
        }
        once.repeat(self.repeats())
    }
}
