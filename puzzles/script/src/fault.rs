//! What is wrong with a script.

use mlua::{FromLua, Lua, LuaString, Table, Value};
use tremaux::plugin::InputError;

/// The most characters of a script's text that a message repeats.
const LONGEST_TEXT: usize = 400;

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    Script {
        line: Option<usize>,
        cause: String,
        /// Whether the script called `assert` or `error`.
        is_raised: bool,
    },
    /// A limit that the user set, or an instance that cannot be read.
    Input(InputError),
}

impl Fault {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self::Script { line: None, cause: cause.into(), is_raised: false }
    }

    /// Adds where it happened. `start` is the first line of that function.
    pub(crate) fn within(self, place: &str, start: usize) -> Self {
        let Self::Script { line, cause, .. } = self else { return self };
        let cause = format!("{cause} (in {place})");
        Self::Script { line: line.or(Some(start)), cause, is_raised: false }
    }

    /// What a script raises as it loads is about the instance, so that error keeps the instance's line.
    pub(crate) fn into_error(self, file: &str) -> InputError {
        match self {
            Self::Input(error) => error,
            Self::Script { line: None, cause, .. } => InputError::new(format!("{file}: {cause}")),
            Self::Script { line: Some(line), cause, is_raised: true } => {
                InputError::new(format!("{cause} ({file}, line {line})"))
            }
            Self::Script { line: Some(line), cause, .. } => {
                InputError::new(cause).in_definition(file, line)
            }
        }
    }
}

impl FromLua for Fault {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        let fault = Table::from_lua(value, lua)?;
        let cause = clipped(&fault.get::<LuaString>("cause")?.to_string_lossy());
        Ok(Self::Script { line: fault.get("line")?, cause, is_raised: fault.get("is_raised")? })
    }
}

/// Outside a script's own functions, Lua fails only for lack of memory.
impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Self::new(clipped(&error.to_string()))
    }
}

impl From<tremaux::StopReason> for Fault {
    fn from(reason: tremaux::StopReason) -> Self {
        Self::Input(reason.into())
    }
}

pub(crate) fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
