//! A Lua state with a script loaded in it for one instance. The host's own Lua is in `lua/`.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
};

use mlua::{
    FromLua, FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, LuaString, ObjectLike, StdLib,
    Table, Variadic,
};
use tremaux::{Cancel, plugin::Budget};

use crate::{
    case::Ending,
    declarations::{Declarations, list},
    fault::{Fault, clipped},
    instance::{Form, InstanceText},
    limits::{Heap, Meter, STEPS_FOR_A_CALL, STEPS_TO_LOAD, Stop, lock},
    path::Path,
    picture,
};

/// The most lines that `print` shows. Tracing calls a move many times.
const MOST_PRINTED: usize = 1000;

pub(crate) struct Machine {
    lua: Lua,
    heap: Heap,
    meter: Meter,
    /// The Rust functions that the host's Lua calls.
    host: Table,
    puzzle: Table,
    calls: Table,
    watch: Table,
    new_board: Function,
    /// From `calls`, since they are called so often.
    trace: Function,
    play: Function,
    set: Function,
    /// What the interpreter's `s` holds.
    state: Vec<Option<u16>>,
    pub(crate) path: Arc<Mutex<Path>>,
}

impl Machine {
    /// A sandbox with no script in it.
    pub(crate) fn new(budget: &Budget, cancel: &Cancel) -> Result<Self, Fault> {
        let lua = new_lua();
        let heap = Heap::claim(budget)?;
        lua.set_memory_limit(heap.bytes)?;
        let meter = Meter::attach(&lua, cancel)?;
        let path = Arc::default();
        let host = host_table(&lua, &meter, &path)?;
        let part = |text: &'static str| lua.load(text).set_name("=host");
        let sandbox: Table = part(include_str!("lua/sandbox.lua")).call(&host)?;
        let puzzle: Table = part(include_str!("lua/declare.lua")).call((&host, &sandbox))?;
        let calls: Table = part(include_str!("lua/calls.lua")).call((&host, &sandbox, &puzzle))?;
        Ok(Self {
            watch: part(include_str!("lua/watch.lua")).call((&sandbox, &puzzle, &calls))?,
            new_board: part(include_str!("lua/board.lua")).call((&host, &puzzle))?,
            trace: calls.get("trace")?,
            play: calls.get("play")?,
            set: calls.get("set")?,
            state: Vec::new(),
            lua,
            heap,
            meter,
            host,
            puzzle,
            calls,
            path,
        })
    }

    /// Sends what the script prints to standard error, where it cannot spoil a result.
    pub(crate) fn allow_printing(&self) -> Result<(), Fault> {
        let mut lines = 0..MOST_PRINTED;
        let print = self.lua.create_function_mut(move |_, text: LuaString| {
            if lines.next().is_some() {
                let steers = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
                let text = clipped(&text.to_string_lossy()).replace(steers, "\u{FFFD}");
                let _ = writeln!(io::stderr(), "{text}");
            }
            Ok(())
        })?;
        Ok(self.host.set("print", print)?)
    }

    /// Fails only for the script's syntax.
    pub(crate) fn compile(&self, source: &str) -> Result<Function, Fault> {
        let (fault, chunk) = self.calls.call_function::<(Option<Fault>, _)>("compile", source)?;
        fault.map_or_else(|| Ok(Function::from_lua(chunk, &self.lua)?), Err)
    }

    /// Runs the script, and notes in `asked` the first form in which it asks for its instance.
    /// With no instance, that ends it.
    pub(crate) fn load(
        &self,
        chunk: &Function,
        instance: Option<InstanceText>,
        asked: Arc<Mutex<Option<Form>>>,
    ) -> Result<(), Fault> {
        let give = self.lua.create_function(move |_, form: String| {
            let form = Form::named(&form);
            lock(&asked).get_or_insert(form);
            Ok(match instance.as_ref().map(|instance| instance.items(form)) {
                Some(Ok(items)) => (Some(items), String::new()),
                Some(Err(error)) => (None, error.message().to_owned()),
                None => (None, "there is no instance".to_owned()),
            })
        })?;
        self.host.set("instance", give)?;
        let load = self.calls.get("load")?;
        let fault: Option<Fault> = self.call(STEPS_TO_LOAD, &load, chunk)?;
        fault.map_or(Ok(()), |fault| Err(self.with_limit(fault)))
    }

    pub(crate) fn examples(&self) -> Result<Vec<String>, Fault> {
        Ok(list(&self.puzzle, "examples", |text: LuaString| Ok(text.to_string_lossy()))?)
    }

    pub(crate) fn declarations(&mut self) -> Result<Declarations, Fault> {
        let declarations = Declarations::read(&self.puzzle)?;
        self.state = vec![None; declarations.variables.len()];
        *lock(&self.path) = Path::new(&declarations);
        Ok(declarations)
    }

    /// Gives back the memory that loading did not need.
    pub(crate) fn settle(&mut self) -> Result<(), Fault> {
        self.lua.gc_collect()?;
        self.heap.shrink(self.lua.used_memory());
        Ok(())
    }

    /// Runs an action once, along the tracer's path.
    pub(crate) fn trace(&self, action: usize) -> Result<Option<Ending>, Fault> {
        let code = self.call(STEPS_FOR_A_CALL, &self.trace, action);
        match self.meter.stop() {
            Some(Stop::Time) => Err(Fault::new(Stop::Time.cause())),
            Some(Stop::Steps(_)) => Ok(Some(Ending::Fault)),
            None => Ok(ending(code?)),
        }
    }

    /// Runs an action on `state`. `child` begins as a copy of that, and gets a legal move's writes.
    pub(crate) fn play(
        &mut self,
        action: usize,
        state: &[u16],
        child: &mut [u16],
    ) -> Result<Option<u32>, Fault> {
        self.hold(state)?;
        let result = self.call::<(i64, Variadic<usize>)>(STEPS_FOR_A_CALL, &self.play, action);
        let Ok((code, writes)) = result else { return Err(self.explain(action)) };
        for write in writes.chunks_exact(2) {
            child[write[0]] = write[1] as u16;
        }
        match ending(code) {
            None => Ok(None),
            Some(Ending::Cost(cost)) => Ok(Some(cost)),
            Some(Ending::Fault) => Err(self.explain(action)),
        }
    }

    fn explain(&self, action: usize) -> Fault {
        let explain = || self.call(STEPS_FOR_A_CALL, &self.calls.get("explain")?, action);
        match explain() {
            Ok(Some(fault)) | Err(fault) => self.with_limit(fault),
            Ok(None) => Fault::new("it fails only at times, so it keeps state outside `s`"),
        }
    }

    /// What the script's `show` makes of `state`, if it has one.
    pub(crate) fn show(&mut self, state: &[u16]) -> Result<Option<String>, Fault> {
        self.view("show", state, mlua::Nil, text_of)
    }

    pub(crate) fn has_generator(&self) -> Result<bool, Fault> {
        Ok(self.puzzle.contains_key("generate")?)
    }

    /// The instance that the script's `generate` makes.
    pub(crate) fn generate(&self, size: Option<&str>, seed: usize) -> Result<String, Fault> {
        let action: Table = self.puzzle.get("generate")?;
        let generate = self.calls.get("generate")?;
        let (fault, text): (Option<Fault>, _) =
            self.call(STEPS_TO_LOAD, &generate, (action, size, seed))?;
        fault.map_or_else(|| text_of(text), |fault| Err(self.with_limit(fault)))
    }

    /// What the script's `draw` makes of `state`, if it has one.
    pub(crate) fn draw(
        &mut self,
        state: &[u16],
    ) -> Result<Option<tremaux::plugin::Picture>, Fault> {
        let (board, drawing) = self.new_board.call::<(mlua::Value, Table)>(())?;
        self.view("draw", state, board, |_| picture::read(&drawing))
    }

    fn view<T>(
        &mut self,
        name: &str,
        state: &[u16],
        argument: mlua::Value,
        convert: impl FnOnce(mlua::Value) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let Some(action) = self.puzzle.get::<Option<Table>>(name)? else { return Ok(None) };
        self.hold(state)?;
        let view = self.calls.get("view")?;
        let (fault, result): (Option<Fault>, _) =
            self.call(STEPS_FOR_A_CALL, &view, (&action, argument))?;
        let line = action.get("line")?;
        let result = fault.map_or_else(|| convert(result), |fault| Err(self.with_limit(fault)));
        result.map(Some).map_err(|fault| fault.within(&format!("`{name}`"), line))
    }

    /// Notes all that the script's moves and goals can reach. Returns how many values that is.
    pub(crate) fn begin_watch(&self) -> Result<u64, Fault> {
        Ok(self.watch.call_function("begin", ())?)
    }

    /// The name of a Lua variable that has changed since [`begin_watch`](Self::begin_watch).
    pub(crate) fn changed_variable(&self) -> Result<Option<String>, Fault> {
        let name: Option<LuaString> = self.watch.call_function("change", ())?;
        Ok(name.map(|name| clipped(&name.to_string_lossy())))
    }

    pub(crate) fn total_steps(&self) -> u64 {
        self.meter.total_steps()
    }

    fn hold(&mut self, state: &[u16]) -> Result<(), Fault> {
        for (variable, (held, &value)) in self.state.iter_mut().zip(state).enumerate() {
            if *held != Some(value) {
                self.set.call::<()>((variable, value))?;
                *held = Some(value);
            }
        }
        Ok(())
    }

    fn call<T: FromLuaMulti>(
        &self,
        most_steps: u64,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> Result<T, Fault> {
        self.lua.set_memory_limit(self.heap.bytes)?;
        self.meter.begin_call(most_steps);
        let result = function.call(arguments);
        self.meter.end_call();
        Ok(result?)
    }

    /// Names the limit, if one was the cause.
    fn with_limit(&self, fault: Fault) -> Fault {
        let Fault::Script { line, cause, .. } = &fault else { return fault };
        let cause = match self.meter.stop() {
            Some(stop) => stop.cause(),
            None if cause.contains("not enough memory") => {
                let mib = self.heap.bytes as f64 / f64::from(1 << 20);
                format!("the script needs more than its {mib:.0} MiB of memory")
            }
            None => return fault,
        };
        Fault::Script { line: *line, cause, is_raised: false }
    }
}

fn text_of(value: mlua::Value) -> Result<String, Fault> {
    match value {
        mlua::Value::String(text) => Ok(text.to_string_lossy()),
        mlua::Value::Integer(_) | mlua::Value::Number(_) => Ok(value.to_string()?),
        _ => Err(Fault::new(format!("expected text, found {}", value.type_name()))),
    }
}

/// As `calls.lua` numbers them.
fn ending(code: i64) -> Option<Ending> {
    const ILLEGAL: i64 = -1;
    (code != ILLEGAL).then(|| code.try_into().map_or(Ending::Fault, Ending::Cost))
}

#[expect(unsafe_code, reason = "only `debug` can see a function's upvalues")]
fn new_lua() -> Lua {
    let libraries =
        StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
    // SAFETY: `debug` is unsafe in the hands of code that changes what C functions rely on. The
    // host's Lua only reads with it, and a script has the globals of `sandbox.lua`, which lack it.
    unsafe { Lua::unsafe_new_with(libraries | StdLib::DEBUG, LuaOptions::default()) }
}

fn host_table(lua: &Lua, meter: &Meter, path: &Arc<Mutex<Path>>) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    host.set("print", lua.create_function(|_, ()| Ok(()))?)?;
    let ours = meter.clone();
    host.set("is_stopped", lua.create_function(move |_, ()| Ok(ours.stop().is_some()))?)?;
    let ours = meter.clone();
    // A fault is described even if it used up the steps or the memory.
    let lift_limits = move |lua: &Lua, ()| {
        ours.end_call();
        lua.set_memory_limit(usize::MAX / 2).map(drop)
    };
    host.set("lift_limits", lua.create_function(lift_limits)?)?;
    host.set("read", on_path(lua, path, Path::read)?)?;
    host.set("is", on_path(lua, path, |path, (variable, value)| path.is(variable, value))?)?;
    host.set("write", on_path(lua, path, |path, (variable, value)| path.write(variable, value))?)?;
    host.set("swap", on_path(lua, path, |path, (a, b)| path.swap(a, b))?)?;
    picture::offer_names(&host)?;
    Ok(host)
}

fn on_path<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    path: &Arc<Mutex<Path>>,
    call: impl Fn(&mut Path, A) -> R + Send + 'static,
) -> mlua::Result<Function> {
    let path = Arc::clone(path);
    lua.create_function(move |_, arguments| Ok(call(&mut lock(&path), arguments)))
}
