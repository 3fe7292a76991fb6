//! Twisty puzzles: published counts, brute force on random definitions, and both parsers.

mod built_in;
mod cosets;
mod definitions;
mod goals;
mod limits;
mod lists;
mod random;
mod scrambles;
mod sticker_model;
mod stickers;
mod tables;
mod verify;

use tremaux::{
    Limits,
    plugin::{Input, InputError, Instance, Options, Request},
};
use tremaux_twisty::Plugin;

use tremaux_testing::{instance_with, start};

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

/// Each instance's start as text, or its error.
fn all(text: &str, options: &Options) -> Vec<String> {
    let describe = |result: Result<Instance, InputError>| match result {
        Ok(instance) => start(&instance),
        Err(error) => error.to_string(),
    };
    Input::new(text).instances(&Plugin, options).map(describe).collect()
}

fn layers(options: &Options, limits: Limits) -> Vec<u64> {
    read("solved", options).explore(&Request::new().limits(limits)).unwrap().layers
}
