//! Solutions as pictures: in the terminal, as a page that plays them, and as SVG.
//!
//! A plugin draws states. [`animation`] turns those into pieces that move, and each view shows an
//! animation.

mod animation;
mod bars;
mod board;
mod caption;
mod contour;
mod lettering;
mod motion;
mod numbering;
mod page;
mod palette;
mod player;
mod route;
mod sprites;
mod state_text;
mod svg;
mod terminal;

use std::{io, path::PathBuf};

use anstream::{AutoStream, ColorChoice};
use clap::ValueHint;

use self::{animation::Animation, caption::Notes, numbering::numbered};
pub(super) use self::{bars::bar, caption::Caption, page::page};
use super::{
    batch::Reply,
    exit::{Exit, Failure},
    grammar::Call,
    output,
    output_files::{self, OutputFiles},
    words,
};
use crate::{
    plugin::{Answer, Instance},
    printable::one_line,
};

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub(super) struct ViewArgs {
    /// Draw the solution step by step
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Write a page that plays the solution; a second instance goes to FILE-2.html, and so on
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    html: Option<PathBuf>,
    /// Write a picture of the solution; a second instance goes to FILE-2.svg, and so on
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    svg: Option<PathBuf>,
    /// The heading of the page or picture [default: the puzzle's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl ViewArgs {
    pub(super) fn is_any(&self) -> bool {
        self.show || self.html.is_some() || self.svg.is_some()
    }
}

type Render = fn(&Animation, &Caption) -> String;

/// The views that a command line asks for.
pub(super) struct Views {
    shows: bool,
    outputs: OutputFiles,
    files: Vec<(PathBuf, Render)>,
    title: String,
    notes: Notes,
}

impl Views {
    /// Fails, before any search, if a file could not be written.
    pub(super) fn new(args: &ViewArgs, call: &Call<'_>) -> Result<Self, Failure> {
        let outputs = OutputFiles::new(call);
        outputs.claim([&args.html, &args.svg].into_iter().flatten().map(PathBuf::as_path))?;
        let html = args.html.clone().map(|file| (file, player::render as Render));
        let svg = args.svg.clone().map(|file| (file, svg::render as Render));
        let files: Vec<_> = html.into_iter().chain(svg).collect();
        if args.title.is_some() && files.is_empty() {
            return Err(Failure::usage("--title is for --html and --svg"));
        }
        let (name, summary) = call.options.name_and_summary(call.puzzle);
        let title = one_line(args.title.as_deref().unwrap_or(&name));
        let notes = Notes::new(call.puzzle, &call.options, summary);
        Ok(Self { shows: args.show, outputs, files, title, notes })
    }

    /// Refuses, before the search, an instance whose start is too large to draw.
    pub(super) fn admit(&self, instance: &Instance) -> Result<(), Failure> {
        if self.is_idle() {
            return Ok(());
        }
        Animation::default().add(instance.first_frame(), 0).map_err(cannot_draw)
    }

    /// Draws an answer that has been printed. A fault is only remarked on, so that the instance
    /// keeps its one line of JSON.
    pub(super) fn present(
        &self,
        instance: &Instance,
        answer: &Answer<'_>,
        reply: &Reply,
    ) -> Result<Exit, Failure> {
        match self.draw(instance, answer, reply) {
            Err(failure) if !failure.ends_batch => {
                reply.remark("error", &failure.message);
                Ok(failure.exit)
            }
            result => result.map(|()| Exit::Done),
        }
    }

    fn draw(&self, instance: &Instance, answer: &Answer<'_>, reply: &Reply) -> Result<(), Failure> {
        let (Some(replayed), Some(solution)) = (&answer.solution, answer.outcome().solution())
        else {
            for (file, _) in &self.files {
                let path = numbered(file, reply.number);
                let text = format!("with no solution, {} is not written", path.display());
                reply.remark("note", &text);
            }
            return Ok(());
        };
        if self.is_idle() {
            return Ok(());
        }
        let animation = Animation::of(replayed.as_ref()).map_err(cannot_draw)?;
        let title = match (instance.title(), reply.number) {
            (Some(own), _) => format!("{}: {}", self.title, one_line(own)),
            (None, 1) => self.title.clone(),
            (None, number) => format!("{}, instance {number}", self.title),
        };
        let (length, proof) = words::length_and_proof(instance, solution);
        let facts = format!("{length}, {proof}, by {}", answer.strategy());
        let caption = Caption { title, facts, notes: self.notes.on(instance) };
        // Each file is tried, whatever becomes of another, or of whoever reads the output.
        let write = |(file, render): &(PathBuf, Render)| {
            let path = numbering::claim(&self.outputs, file, reply.number)?;
            output_files::write(&path, &render(&animation, &caption))
        };
        let written: Vec<_> = self.files.iter().map(write).collect();
        if self.shows {
            terminal::check_size(&animation).map_err(cannot_draw)?;
            let has_colour =
                AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi;
            output::write(|out| terminal::show(&animation, has_colour, out))?;
        }
        written.into_iter().collect()
    }

    fn is_idle(&self) -> bool {
        !self.shows && self.files.is_empty()
    }
}

fn cannot_draw(message: String) -> Failure {
    Failure { exit: Exit::BadInput, message, ends_batch: false }
}
