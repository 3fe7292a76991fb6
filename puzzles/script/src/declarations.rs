//! What a script declares for one instance. A value is known by its number in its domain.

use std::collections::{HashMap, HashSet};

use mlua::{LuaString, Table};

use crate::fault::{Fault, clipped};

#[derive(Debug, Default)]
pub(crate) struct Declarations {
    /// The names of each domain's values.
    pub(crate) domains: Vec<Vec<String>>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) actions: Vec<Action>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) domain: usize,
    pub(crate) start: u16,
}

/// A move or a goal.
#[derive(Debug)]
pub(crate) struct Action {
    /// A goal has none.
    pub(crate) name: Option<String>,
    /// Where its function begins.
    pub(crate) line: usize,
}

impl Action {
    pub(crate) fn is_move(&self) -> bool {
        self.name.is_some()
    }

    pub(crate) fn description(&self) -> String {
        self.name.as_ref().map_or("the goal".to_owned(), |name| format!("the move `{name}`"))
    }
}

impl Declarations {
    /// Reads the table that `declare.lua` has filled in.
    pub(crate) fn read(puzzle: &Table) -> mlua::Result<Self> {
        let domains = list(puzzle, "domains", |domain: Table| list(&domain, "names", text))?;
        let variables = list(puzzle, "variables", |variable: Table| {
            Ok(Variable {
                name: text(variable.get("name")?)?,
                domain: variable.get::<Table>("domain")?.get("index")?,
                start: variable.get("start")?,
            })
        })?;
        let mut actions = list(puzzle, "actions", |action: Table| {
            let name = action.get::<Option<LuaString>>("name")?.map(text).transpose()?;
            Ok(Action { name: name.map(|name| one_word(&name)), line: action.get("line")? })
        })?;
        number_repeated_names(&mut actions);
        Ok(Self { domains, variables, actions })
    }

    pub(crate) fn start(&self) -> Vec<u16> {
        self.variables.iter().map(|variable| variable.start).collect()
    }

    /// The actions that are moves.
    pub(crate) fn moves(&self) -> impl Iterator<Item = usize> {
        (0..self.actions.len()).filter(|&action| self.actions[action].is_move())
    }

    /// The actions that are goals.
    pub(crate) fn goals(&self) -> impl Iterator<Item = usize> {
        (0..self.actions.len()).filter(|&action| !self.actions[action].is_move())
    }

    /// Says in which action and state a fault came about.
    pub(crate) fn place(&self, fault: Fault, action: usize, state: &[u16]) -> Fault {
        let action = &self.actions[action];
        let state = clipped(&self.state_text(state));
        fault.within(&format!("{}, at the state {state}", action.description()), action.line)
    }

    /// How many values a variable has.
    pub(crate) fn size(&self, variable: usize) -> usize {
        self.domains[self.variables[variable].domain].len()
    }

    /// The values alone if the keys are 1, 2, 3 and so on, and otherwise with their keys.
    pub(crate) fn state_text(&self, state: &[u16]) -> String {
        let is_list = (1_usize..).zip(&self.variables).all(|(key, it)| it.name == key.to_string());
        let values = self.variables.iter().zip(state).map(|(variable, &value)| {
            let value = &self.domains[variable.domain][usize::from(value)];
            if is_list { value.clone() } else { format!("{}={value}", variable.name) }
        });
        values.collect::<Vec<_>>().join(" ")
    }
}

pub(crate) fn list<Item: mlua::FromLua, T>(
    table: &Table,
    key: &str,
    read: impl Fn(Item) -> mlua::Result<T>,
) -> mlua::Result<Vec<T>> {
    table.get::<Table>(key)?.sequence_values().map(|item| read(item?)).collect()
}

/// A name is clipped, since many of them may share one long string within Lua's limit on memory.
pub(crate) fn text(string: LuaString) -> mlua::Result<String> {
    Ok(clipped(&string.to_string_lossy()))
}

/// A solution is printed with spaces between its moves.
fn one_word(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join("_")
}

/// `verify` finds a move by its name, so moves that share one become `up.1`, `up.2` and so on.
fn number_repeated_names(actions: &mut [Action]) {
    let mut taken = HashSet::new();
    let mut counts = HashMap::new();
    for name in actions.iter().filter_map(|action| action.name.as_ref()) {
        if !taken.insert(name.clone()) {
            counts.insert(name.clone(), 0);
        }
    }
    for name in actions.iter_mut().filter_map(|action| action.name.as_mut()) {
        let Some(count) = counts.get_mut(name.as_str()) else { continue };
        let shared = name.clone();
        while taken.contains(name.as_str()) {
            *count += 1;
            *name = format!("{shared}.{count}");
        }
    }
}
