//! `solve --all`: each solution of some kind, printed as it is found.

use std::ops::ControlFlow;

use super::{
    batch::Reply,
    count::{self, ByArg},
    exit::{Exit, Failure},
    json,
};
use crate::{
    Error,
    plugin::{Instance, Request},
};

pub(super) fn stream(
    instance: &Instance,
    request: &Request,
    by: ByArg,
    reply: &mut Reply,
) -> Result<Exit, Failure> {
    let mut number = 0_u64;
    let mut written = Ok(());
    let count = instance.each_solution(&request.clone().by(by.into()), |answer| {
        number += 1;
        written = if reply.wants_json {
            reply.json(json::solution(answer).with("stats", ()).with("solution", number))
        } else if let Some(text) = answer.answer_text() {
            reply.fixed(&text)
        } else {
            reply.text(&answer.moves().unwrap_or_default().join(" "))
        };
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    // A refusal concerns the options, so every instance would meet it.
    let count = count.map_err(|error| Failure {
        ends_batch: matches!(error, Error::Refused(_)),
        ..error.into()
    })?;
    written?;
    let exit = count::exit(&count);
    if reply.wants_json && exit != Exit::Done {
        let status = if exit == Exit::No { "unsolvable" } else { "stopped" };
        let ending = json::ending(count.stopped, &count.stats).with("status", status);
        reply.json(ending.with("solution", ()))?;
    } else if !reply.wants_json {
        // The summary goes to standard error, so that the output is solutions and nothing else.
        reply.remark("note", count::summary(&count, by).lines().next().unwrap_or_default());
    }
    Ok(exit)
}
