//! Scripts, through the plugin's interface.

mod classics;
mod errors;
mod meaning;
mod sandbox;

use tremaux::plugin::{Input, InputError, Instance, Options, Request};
use tremaux_script::Plugin;

/// Lines 1 and 2 of a script.
const COUNTER: &str = "variable('x', range(0, 3), 0)\ngoal(function(s) return s.x == 3 end)\n";

fn read_with(options: &Options, text: &str) -> Result<Instance, InputError> {
    Input::new(text).instances(&Plugin, options).next().unwrap()
}

fn options(script: &str) -> Options {
    Options::new().with_text("rules", "my.lua", script)
}

fn instance(script: &str, text: &str) -> Instance {
    read_with(&options(script), text).unwrap_or_else(|error| panic!("{error}"))
}

/// The error of a script that reads no instance, and has `lines` from its third line on.
#[track_caller]
fn error(lines: &str) -> String {
    read_with(&options(&format!("{COUNTER}{lines}")), "").unwrap_err().to_string()
}

/// What a Lua expression comes to in a script.
fn value_of(expression: &str) -> String {
    let script = format!("{COUNTER}local text = {expression} show(function() return text end)");
    instance(&script, "").verify("").final_text
}

fn cost(instance: &Instance) -> Option<u64> {
    let answer = instance.solve(&Request::new()).unwrap();
    assert_eq!(answer.outcome().stop_reason(), None);
    answer.outcome().solution().inspect(|it| assert!(it.optimal)).map(|solution| solution.cost)
}

fn layers(instance: &Instance) -> Vec<u64> {
    instance.explore(&Request::new()).unwrap().layers
}

fn states(instance: &Instance) -> u64 {
    layers(instance).iter().sum()
}
