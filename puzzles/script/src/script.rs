//! A script's file, and what can be known of it before there is an instance.

use std::sync::{Arc, Mutex};

use tremaux::{
    Cancel,
    plugin::{Budget, Definition, DefinitionFile, InputError, Options},
};

use crate::{
    compiled::LatestRules,
    fault::{Fault, clipped},
    instance::Form,
    limits::{lock, with_deadline},
    machine::Machine,
};

pub(crate) struct Script {
    /// Its path or built-in name.
    pub(crate) name: String,
    pub(crate) source: Arc<str>,
    pub(crate) preview: Preview,
    pub(crate) latest_rules: LatestRules,
}

/// What a script does up to its first call of `input`. That is the same for every instance.
pub(crate) struct Preview {
    /// `None` if it reads no instance.
    pub(crate) form: Option<Form>,
    pub(crate) examples: Vec<String>,
    pub(crate) has_generator: bool,
}

impl Definition for Script {
    const OPTION: &str = "rules";
    const EXTENSIONS: &[&str] = &["lua"];
    const BUILT_IN: &[(&str, &str)] = &[
        ("jugs", include_str!("built_in/jugs.lua")),
        ("river", include_str!("built_in/river.lua")),
        ("missionaries", include_str!("built_in/missionaries.lua")),
        ("bridge", include_str!("built_in/bridge.lua")),
        ("hanoi", include_str!("built_in/hanoi.lua")),
        ("lights", include_str!("built_in/lights.lua")),
        ("knights", include_str!("built_in/knights.lua")),
        ("sokoban", include_str!("built_in/sokoban.lua")),
    ];

    fn read(file: &DefinitionFile<'_>, options: &Options) -> Result<Self, InputError> {
        let name = options.get(Self::OPTION).unwrap_or(Self::BUILT_IN[0].0).to_owned();
        // As Lua does, pass over a first line such as `#!/usr/bin/env lua`.
        let mark = if file.text().starts_with('#') { "--" } else { "" };
        file.budget().claim(file.text().len())?;
        let source: Arc<str> = [mark, file.text()].concat().into();
        let text = Arc::clone(&source);
        let budget = file.budget().clone();
        let preview = with_deadline(file.budget(), move |cancel| preview(&text, &budget, cancel));
        let preview = preview.map_err(|fault| match fault {
            // The host adds the file's name.
            Fault::Script { line: None, cause, .. } => InputError::new(cause),
            fault => fault.into_error(&name),
        })?;
        Ok(Self { name, source, preview, latest_rules: LatestRules::default() })
    }

    /// With none, the empty instance is tried. The examples of another script would mislead.
    fn examples(&self) -> Vec<String> {
        let Preview { form, examples, .. } = &self.preview;
        if form.is_none() || examples.is_empty() { vec![String::new()] } else { examples.clone() }
    }

    /// The comment on its first line. With none, the goal is only code, so it can only be named.
    fn summary(&self) -> Option<String> {
        let comment = self.source.lines().next()?.strip_prefix("-- ");
        Some(clipped(comment.map_or("Reach a state that the script's `goal` accepts", str::trim)))
    }

    fn takes_instances(&self) -> bool {
        self.preview.form.is_some()
    }
}

impl Script {
    pub(crate) fn generate(
        &self,
        size: Option<&str>,
        seed: usize,
        budget: &Budget,
    ) -> Result<String, InputError> {
        let size = size.map(str::to_owned);
        let source = Arc::clone(&self.source);
        let shared = budget.clone();
        let generated = with_deadline(budget, move |cancel| {
            let machine = Machine::new(&shared, cancel)?;
            // With no instance, it ends at its call of `input`.
            let _ = machine.load(&machine.compile(&source)?, None, Arc::default());
            machine.generate(size.as_deref(), seed)
        });
        generated.map_err(|fault| fault.into_error(&self.name))
    }
}

fn preview(source: &str, budget: &Budget, cancel: &Cancel) -> Result<Preview, Fault> {
    let mut preview = run_without_instance(source, budget, cancel)?;
    // Examples that come after the call of `input` are found by running the script from there.
    let late = source.match_indices("\nexample").map(|(at, _)| &source[at..]).next();
    if let Some(rest) = late.filter(|_| preview.form.is_some() && preview.examples.is_empty()) {
        preview.examples =
            run_without_instance(rest, budget, cancel).map_or(Vec::new(), |it| it.examples);
    }
    Ok(preview)
}

fn run_without_instance(source: &str, budget: &Budget, cancel: &Cancel) -> Result<Preview, Fault> {
    let machine = Machine::new(budget, cancel)?;
    let form = Arc::new(Mutex::new(None));
    // Any other error comes again when the script is really run, after what it prints.
    let _ = machine.load(&machine.compile(source)?, None, Arc::clone(&form));
    let form = *lock(&form);
    Ok(Preview { form, examples: machine.examples()?, has_generator: machine.has_generator()? })
}
