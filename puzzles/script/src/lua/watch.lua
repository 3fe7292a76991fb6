-- Notices state that is kept outside `s`. Once a script has loaded, this copies every table and
-- upvalue that its functions can reach. They must stay the same from then on.
local sandbox, puzzle, calls = ...

local watch = {}
local tables, upvalues

-- Returns how many values are watched.
function watch.begin()
  tables = {}
  upvalues = {}
  local queue = {}
  local seen = {}
  local size = 0

  -- `name` is that of the variable through which the value was found.
  local function reach(value, name)
    local is_script_function = type(value) == "function" and debug.getinfo(value, "S").source ~= "=host"
    if (type(value) == "table" or is_script_function) and not seen[value] then
      seen[value] = true
      queue[#queue + 1] = { value = value, name = name }
    end
  end

  local function copy_table(object, name)
    local copy = {}
    local count = 0
    for key, value in next, object do
      copy[key] = value
      count = count + 1
      reach(key, name or "_G")
      reach(value, name or tostring(key))
    end
    local metatable = debug.getmetatable(object)
    reach(metatable, name or "_G")
    tables[#tables + 1] = { object = object, copy = copy, count = count, metatable = metatable, name = name }
    size = size + count + 1
  end

  local function copy_upvalues(body)
    for index = 1, debug.getinfo(body, "u").nups do
      local id = debug.upvalueid(body, index)
      local name, value = debug.getupvalue(body, index)
      if not seen[id] then
        seen[id] = true
        upvalues[#upvalues + 1] = { body = body, index = index, value = value, name = name }
        size = size + 1
        reach(value, name)
      end
    end
  end

  reach(sandbox.env, nil)
  for _, s in ipairs(calls.states) do
    -- Its metatable leads to the state, which does change.
    seen[debug.getmetatable(s)] = true
    reach(s, "s")
  end
  for _, action in ipairs(puzzle.actions) do reach(action.body, "") end
  for _, item in ipairs(queue) do
    if type(item.value) == "table" then copy_table(item.value, item.name) else copy_upvalues(item.value) end
  end
  return size
end

-- NaN differs from itself, which is no change.
local function are_nan(a, b) return a ~= a and b ~= b end

local function changed_key(entry)
  local copy = entry.copy
  local count = 0
  for key, value in next, entry.object do
    if value ~= copy[key] and not are_nan(value, copy[key]) then return tostring(key) end
    count = count + 1
  end
  if count == entry.count then return nil end
  for key in next, copy do
    if rawget(entry.object, key) == nil then return tostring(key) end
  end
end

-- The name of a variable that has changed, or nil.
function watch.change()
  for _, entry in ipairs(upvalues) do
    local _, value = debug.getupvalue(entry.body, entry.index)
    if value ~= entry.value and not are_nan(value, entry.value) then return entry.name end
  end
  for _, entry in ipairs(tables) do
    local key = changed_key(entry)
    if key then return entry.name or key end
    if debug.getmetatable(entry.object) ~= entry.metatable then return entry.name or "_G" end
  end
end

return watch
