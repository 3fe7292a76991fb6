//! Twisty puzzles: published counts, brute force on random definitions, and both parsers.

mod built_in;
mod definitions;
mod random;
mod scrambles;

use tremaux::{
    Limits,
    plugin::{Input, Instance, Options, Request},
};
use tremaux_twisty::Plugin;

use tremaux_testing::instance_with;

fn built_in(name: &str) -> Options {
    Options::new().with("rules", name)
}

fn defined(text: &str) -> Options {
    Options::new().with_text("rules", "mine.tws", text)
}

fn read(text: &str, options: &Options) -> Instance {
    instance_with(&Plugin, text, options)
}

/// The message for the first instance, which must be bad.
fn refusal(text: &str, options: &Options) -> String {
    Input::new(text).instances(&Plugin, options).next().unwrap().unwrap_err().to_string()
}

fn layers(options: &Options, limits: Limits) -> Vec<u64> {
    read("solved", options).explore(&Request::new().limits(limits)).unwrap().layers
}
