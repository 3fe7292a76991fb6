-- Calls a script's functions, with one of two kinds of `s`. The interpreter's holds a real state.
-- The tracer's holds none, and asks the host at each read.
local host, sandbox, puzzle = ...

local MOST_COST = 0xFFFFFFFF
local LONGEST_CAUSE = 4000

local calls = {}

local function fail(message) error(message, 0) end

local function variable_of(key)
  return puzzle.by_key[key] or fail("there is no variable " .. puzzle.quoted(key))
end

-- Of the call in progress.
local may_write, has_written, is_out_of_range

local function note_write()
  if not may_write then fail("only a move may change the state") end
  has_written = true
end

-- Nothing can make the move legal after a value that is out of range, so that ends it.
local function number_to_write(variable, value)
  note_write()
  local number = variable.domain.numbers[value]
  if number then return number end
  is_out_of_range = true
  fail("out of range")
end

local function refuse_listing() fail("`s` cannot be listed or counted: loop over your own list of keys") end

local function new_state(access)
  local s = {}
  function s.is(self, key, value)
    if self ~= s then fail("write `s:is(key, value)`, with a colon") end
    return access.is(key, value)
  end
  function s.swap(self, a, b)
    if self ~= s then fail("write `s:swap(a, b)`, with a colon") end
    if not (access.swap and access.swap(a, b)) then s[a], s[b] = s[b], s[a] end
  end
  return setmetatable(s, {
    __index = access.read,
    __newindex = access.write,
    __len = refuse_listing,
    __pairs = refuse_listing,
    __metatable = false,
  })
end

-- A read looks among the move's writes, and then in the state before it. Both are by key.
local before = setmetatable({}, { __index = function(_, key) variable_of(key) end })
local written = setmetatable({}, { __index = before })
-- The same writes for the host: a variable's index, then its value's number, and so on.
local log = {}
local log_length = 0

local real_state = new_state {
  read = written,
  write = function(_, key, value)
    local variable = variable_of(key)
    local number = number_to_write(variable, value)
    written[key] = variable.domain.values[number]
    log[log_length + 1] = variable.index
    log[log_length + 2] = number
    log_length = log_length + 2
  end,
  is = function(key, value) return written[key] == value end,
}

local unknown_state = new_state {
  read = function(_, key)
    local variable = variable_of(key)
    return variable.domain.values[host.read(variable.index)]
  end,
  write = function(_, key, value)
    local variable = variable_of(key)
    host.write(variable.index, number_to_write(variable, value))
  end,
  is = function(key, value)
    local variable = variable_of(key)
    local number = variable.domain.numbers[value]
    return number ~= nil and host.is(variable.index, number)
  end,
  swap = function(a, b)
    local first = variable_of(a)
    local second = variable_of(b)
    if first.domain ~= second.domain then return false end
    note_write()
    host.swap(first.index, second.index)
    return true
  end,
}

calls.states = { real_state, unknown_state }

local function begin(action)
  for at = 1, log_length, 2 do written[puzzle.variables[log[at] + 1].key] = nil end
  log_length = 0
  may_write = action.kind == "move"
  has_written = false
  is_out_of_range = false
end

-- A legal move's cost, 0 for a goal that holds, and otherwise nil.
local function cost_of(action, s)
  local result = action.body(s)
  if action.kind == "goal" then return result and 0 or nil end
  if result == false or not has_written then return nil end
  if type(result) ~= "number" then return 1 end
  local cost = math.tointeger(result)
  if not cost or cost < 0 or cost > MOST_COST then
    fail("a cost must be a whole number from 0 to " .. MOST_COST .. ", and not " .. puzzle.quoted(result))
  end
  return cost
end

local ILLEGAL = -1
local FAILED = -2

local function try(index, s)
  local action = puzzle.actions[index + 1]
  begin(action)
  local is_ok, cost = pcall(cost_of, action, s)
  if is_out_of_range then return ILLEGAL end
  if not is_ok then return FAILED end
  return cost or ILLEGAL
end

function calls.trace(index) return try(index, unknown_state) end

function calls.play(index)
  local cost = try(index, real_state)
  return cost, table.unpack(log, 1, cost >= 0 and log_length or 0)
end

function calls.set(index, number)
  local variable = puzzle.variables[index + 1]
  before[variable.key] = variable.domain.values[number]
end

local function fault_of(thread, cause)
  if type(cause) ~= "string" then cause = "the error " .. puzzle.quoted(cause) end
  local fault = { cause = string.sub(cause, 1, LONGEST_CAUSE) }
  local line, rest = string.match(fault.cause, "^script:(%d+): (.*)")
  fault.line = tonumber(line or "")
  fault.cause = rest or string.gsub(fault.cause, "^host:%d+: ", "")
  local innermost = debug.getinfo(thread, 0, "f")
  local is_raised = innermost and (innermost.func == error or innermost.func == assert)
  for level = 0, math.maxinteger do
    local frame = debug.getinfo(thread, level, "Sl")
    if not frame then break end
    if frame.source == "=script" then
      fault.line = fault.line or frame.currentline
      fault.is_raised = is_raised and level == 1
      break
    end
  end
  return fault
end

-- Returns a fault or nil, and then the result. A coroutine keeps its stack after an error, so
-- even a lack of memory has a line.
local function guarded(body, ...)
  local thread = coroutine.create(body)
  local is_ok, result = coroutine.resume(thread, ...)
  if is_ok and coroutine.status(thread) == "dead" then return nil, result end
  host.lift_limits()
  return fault_of(thread, is_ok and "a yield outside a coroutine" or result)
end

-- Plays again an action that failed, to say why.
function calls.explain(index)
  local action = puzzle.actions[index + 1]
  begin(action)
  return (guarded(cost_of, action, real_state))
end

-- Calls the function that was given to `show` or `draw`.
function calls.view(action, ...)
  begin(action)
  return guarded(action.body, real_state, ...)
end

-- Calls the function that was given to `generate`, which may use `math.random`.
function calls.generate(action, size, seed)
  sandbox.is_loaded = false
  math.randomseed(seed)
  return guarded(action.body, tonumber(size or "") or size)
end

function calls.compile(source)
  local chunk, cause = load(source, "=script", "t", sandbox.env)
  if not chunk then return fault_of(coroutine.create(error), cause) end
  return nil, chunk
end

function calls.load(chunk)
  local fault = guarded(chunk)
  sandbox.is_loaded = true
  return fault
end

return calls
