-- The globals that a script sees: Lua's own, without those that reach outside the process, and
-- with a fixed result wherever Lua leaves one to chance.
local host = ...

local sandbox = { is_loaded = false }

local function fail(message) error(message, 0) end

local function copy(library)
  local copied = {}
  for name, value in next, library do copied[name] = value end
  return copied
end

local env = {
  _VERSION = _VERSION,
  assert = assert,
  error = error,
  getmetatable = getmetatable,
  ipairs = ipairs,
  rawequal = rawequal,
  rawget = rawget,
  rawlen = rawlen,
  rawset = rawset,
  select = select,
  tonumber = tonumber,
  type = type,
  coroutine = copy(coroutine),
  math = copy(math),
  string = copy(string),
  table = copy(table),
  utf8 = copy(utf8),
}
env._G = env
env.string.dump = nil
getmetatable("").__index = env.string
sandbox.env = env

function env.load(text, _, _, ...)
  if select("#", ...) == 0 then return load(text, "=load", "t", env) end
  return load(text, "=load", "t", ...)
end

function env.collectgarbage() return 0 end

-- A finalizer runs at no fixed time, and Lua does not count its steps.
function env.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then
    fail("a script cannot use `__gc`")
  end
  return setmetatable(object, metatable)
end

-- A script may catch its own errors, but not the one that ends it at a limit.
local function unless_stopped(...)
  if host.is_stopped() then fail("stopped") end
  return ...
end

function env.pcall(...) return unless_stopped(pcall(...)) end

-- The handler runs afterwards, since Lua does not count the steps of one that handles a limit.
function env.xpcall(body, handler, ...)
  local results = table.pack(env.pcall(body, ...))
  if results[1] then return table.unpack(results, 1, results.n) end
  return false, (handler(results[2]))
end

-- An iterator's place cannot be watched for changes, so a move may call only its own.
local function own(iterator)
  if sandbox.is_loaded then return iterator end
  return function()
    if sandbox.is_loaded then fail("an iterator that was made outside this function keeps state outside `s`") end
    return iterator()
  end
end

function env.string.gmatch(...) return own(string.gmatch(...)) end

-- The same goes for a coroutine.
local loading_threads = setmetatable({}, { __mode = "k" })

function env.coroutine.create(body)
  local thread = coroutine.create(body)
  loading_threads[thread] = not sandbox.is_loaded
  return thread
end

function env.coroutine.resume(thread, ...)
  if sandbox.is_loaded and loading_threads[thread] then
    fail("a coroutine that was made outside this function keeps state outside `s`")
  end
  return unless_stopped(coroutine.resume(thread, ...))
end

function env.coroutine.close(thread) return unless_stopped(coroutine.close(thread)) end

local function unless_failed(is_ok, ...)
  if not is_ok then error((...), 0) end
  return ...
end

local create = env.coroutine.create
local resume = env.coroutine.resume

function env.coroutine.wrap(body)
  local thread = create(body)
  return function(...) return unless_failed(resume(thread, ...)) end
end

math.randomseed(0)

function env.math.random(...)
  if sandbox.is_loaded then fail("`math.random` keeps state outside `s`: call it before the moves") end
  return math.random(...)
end

function env.math.randomseed(seed, ...) return math.randomseed(seed or 0, ...) end

-- Keys come in this order of types, and then in rising order.
local RANKS = { number = 1, string = 2, boolean = 3 }

local function rank(key)
  return RANKS[type(key)] or fail("keys of the type " .. type(key) .. " have no fixed order")
end

local function is_before(a, b)
  if rank(a) ~= rank(b) then return rank(a) < rank(b) end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

local function expect_table(object, call)
  if type(object) ~= "table" then fail("`" .. call .. "` takes a table, and was given " .. type(object)) end
end

function env.pairs(object)
  local metatable = debug.getmetatable(object)
  if metatable and rawget(metatable, "__pairs") then return pairs(object) end
  expect_table(object, "pairs")
  local keys = {}
  local kind
  local is_mixed = false
  for key in next, object do
    keys[#keys + 1] = key
    kind = kind or type(key)
    is_mixed = is_mixed or type(key) ~= kind
  end
  -- Lua's own comparison is far quicker.
  local is_plain = not is_mixed and (kind == "number" or kind == "string")
  table.sort(keys, not is_plain and is_before or nil)
  local at = 0
  return own(function()
    while at < #keys do
      at = at + 1
      local value = rawget(object, keys[at])
      if value ~= nil then return keys[at], value end
    end
  end)
end

function env.next(object, previous)
  expect_table(object, "next")
  local least
  for key in next, object do
    local is_later = previous == nil or key ~= previous and is_before(previous, key)
    if is_later and (least == nil or is_before(key, least)) then least = key end
  end
  if least == nil then return nil end
  return least, rawget(object, least)
end

-- Lua's own sort takes pivots from the clock, which decides the order of equal items.
function env.table.sort(list, less)
  expect_table(list, "table.sort")
  less = less or function(a, b) return a < b end
  local items = table.move(list, 1, #list, 1, {})
  local order = {}
  for at = 1, #list do order[at] = at end
  table.sort(order, function(a, b)
    if a == b then return false end
    if a < b then return not less(items[b], items[a]) or less(items[a], items[b]) end
    return less(items[a], items[b]) and not less(items[b], items[a])
  end)
  for at, from in ipairs(order) do list[at] = items[from] end
end

-- An object's text has a serial number in place of its address.
local serials = setmetatable({}, { __mode = "k" })
local last_serial = 0

local function text_of(value)
  local metatable = debug.getmetatable(value)
  if value == nil or RANKS[type(value)] or metatable and rawget(metatable, "__tostring") then
    return tostring(value)
  end
  if not serials[value] then
    last_serial = last_serial + 1
    serials[value] = last_serial
  end
  return type(value) .. ": " .. serials[value]
end
env.tostring = text_of

function env.print(...)
  local words = table.pack(...)
  for at = 1, words.n do words[at] = text_of(words[at]) end
  host.print(table.concat(words, "\t"))
end

return sandbox
