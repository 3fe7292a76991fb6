-- The calls with which a script reads its instance and declares its puzzle.
local host, sandbox = ...
local env = sandbox.env

local MOST_VALUES = 65535

-- An action is a move or a goal.
local puzzle = { domains = {}, variables = {}, by_key = {}, actions = {}, examples = {} }

local function fail(message) error(message, 0) end

-- A key or a value as a message shows it. Quotes tell the string "1" from the number.
local function quoted(value)
  if type(value) == "string" then return '`"' .. value .. '"`' end
  local is_plain = value == nil or type(value) == "number" or type(value) == "boolean"
  return is_plain and "`" .. tostring(value) .. "`" or "a " .. type(value)
end
puzzle.quoted = quoted

-- As in a table's keys, 2.0 is 2.
local function plain(value, what)
  local kind = type(value)
  if kind ~= "number" and kind ~= "string" and kind ~= "boolean" or value ~= value then
    fail(what .. " must be a number, a string or a boolean, and not " .. quoted(value))
  end
  return kind == "number" and math.tointeger(value) or value
end

local function define(name, call)
  env[name] = function(...)
    if sandbox.is_loaded then fail("`" .. name .. "` cannot be called from a move or a goal") end
    call(...)
  end
end

local function instance(form, convert)
  return function()
    local items, cause = host.instance(form)
    if not items then fail(cause) end
    for at, item in ipairs(items) do items[at] = convert(item) end
    return items
  end
end

env.input = {
  numbers = instance("numbers", tonumber),
  words = instance("words", tostring),
  rows = instance("rows", tostring),
}

function env.range(low, high)
  if type(low) ~= "number" or type(high) ~= "number" then
    fail("`range` takes two numbers, and was given " .. quoted(low) .. " and " .. quoted(high))
  end
  local values = {}
  for value = low, high do values[#values + 1] = value end
  return values
end

-- Variables with the same list share a domain, and only they can exchange values unread.
local domains_by_text = {}

local function domain_of(list)
  local domain = { values = {}, numbers = {}, names = {} }
  local literals = {}
  for _, item in ipairs(list) do
    local value = plain(item, "a value")
    if not domain.numbers[value] then
      local count = #literals
      if count == MOST_VALUES then fail("a variable may have at most " .. MOST_VALUES .. " values") end
      domain.numbers[value] = count
      domain.values[count] = value
      domain.names[count + 1] = tostring(value)
      literals[count + 1] = string.format("%q", value)
    end
  end
  local text = table.concat(literals, ",")
  if not domains_by_text[text] then
    domain.index = #puzzle.domains
    table.insert(puzzle.domains, domain)
    domains_by_text[text] = domain
  end
  return domains_by_text[text]
end

define("variable", function(key, values, start)
  key = plain(key, "a variable's key")
  if key == "is" or key == "swap" then fail(quoted(key) .. " cannot be a key, since `s:" .. key .. "` is a call") end
  if puzzle.by_key[key] then fail("there is a variable " .. quoted(key) .. " already") end
  if type(values) ~= "table" then
    fail("the values of " .. quoted(key) .. " must be a list, such as `range(0, 9)`, and not " .. quoted(values))
  end
  local domain = domain_of(values)
  if not domain.numbers[start] then
    fail("the variable " .. quoted(key) .. " starts as " .. quoted(start) .. ", which is not among its values")
  end
  local variable = {
    key = key,
    name = tostring(key),
    index = #puzzle.variables,
    domain = domain,
    start = domain.numbers[start],
  }
  table.insert(puzzle.variables, variable)
  puzzle.by_key[key] = variable
end)

local function action_of(kind, body)
  if type(body) ~= "function" then
    fail("`" .. kind .. "` takes a function, and was given " .. quoted(body))
  end
  return { kind = kind, body = body, line = math.max(debug.getinfo(body, "S").linedefined, 1) }
end

define("move", function(name, body)
  if type(name) ~= "number" and (type(name) ~= "string" or not string.find(name, "%S")) then
    fail("a move's name must be a string that is not blank, and not " .. quoted(name))
  end
  local action = action_of("move", body)
  action.name = tostring(name)
  table.insert(puzzle.actions, action)
end)

define("goal", function(body) table.insert(puzzle.actions, action_of("goal", body)) end)
define("show", function(body) puzzle.show = action_of("show", body) end)
define("draw", function(body) puzzle.draw = action_of("draw", body) end)

define("generate", function(body) puzzle.generate = action_of("generate", body) end)

define("example", function(text)
  if type(text) ~= "string" and type(text) ~= "number" then
    fail("an example must be a string, and not " .. quoted(text))
  end
  table.insert(puzzle.examples, tostring(text))
end)

return puzzle
