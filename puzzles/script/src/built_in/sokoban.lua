-- Sokoban: push every box onto a target, in the fewest steps.
-- An instance is a level in the usual letters: `#` wall, `@` keeper, `$` box, `.` target,
-- `*` box on a target, `+` keeper on a target, and a space, `-` or `_` for the floor.
example "#####/#@$.#/#####"
example "#######/#@$  .#/#  $ .#/#######"

local rows, width = input.rows(), 0
local letters, keeper = {}, nil

local function cell(y, x) return 1000 * y + x end
local STEPS = { up = -1000, down = 1000, left = -1, right = 1 }

for y, row in ipairs(rows) do
  local stray = row:match("[^#@$.*+ _-]")
  assert(not stray, ("`%s` is no part of a level"):format(stray))
  row = row:match("^(.-) *$")
  assert(#row < 999, "a level may be at most 998 cells wide")
  width = math.max(width, #row)
  for x, letter in row:gmatch("()(.)") do
    letters[cell(y, x)] = letter
    if letter:find("[@+]") then
      assert(not keeper, "the level has two keepers")
      keeper = cell(y, x)
    end
  end
end
assert(keeper, "the level has no `@`")

-- The floor is what the keeper could reach if there were no boxes.
local floor, is_floor = { keeper }, { [keeper] = true }
for _, from in ipairs(floor) do
  for _, step in pairs(STEPS) do
    local to = from + step
    if letters[to] and letters[to] ~= "#" and not is_floor[to] then
      is_floor[to] = true
      table.insert(floor, to)
    end
  end
end
table.sort(floor)

local is_target, boxes, targets = {}, 0, 0
for at, letter in pairs(letters) do
  assert(is_floor[at] or not letter:find("[$.]"), "a box or a target is walled off")
  is_target[at] = letter:find("[.*+]") ~= nil
  boxes = boxes + (letter == "$" and 1 or 0)
  targets = targets + (letter:find("[.+]") and 1 or 0)
end
assert(boxes == targets, "there must be as many boxes as targets")

variable("keeper", floor, keeper)
for _, at in ipairs(floor) do variable(at, { false, true }, letters[at]:find("[$*]") ~= nil) end

for name, step in pairs(STEPS) do
  move(name, function(s)
    local to = s.keeper + step
    if not is_floor[to] then return false end
    if s[to] then
      if not is_floor[to + step] or s[to + step] then return false end
      s[to], s[to + step] = false, true
    end
    s.keeper = to
  end)
end

goal(function(s)
  for _, at in ipairs(floor) do
    if s[at] ~= is_target[at] then return false end
  end
  return true
end)

local function letter(s, at)
  if not is_floor[at] then return letters[at] or " " end
  if s.keeper == at then return is_target[at] and "+" or "@" end
  if s[at] then return is_target[at] and "*" or "$" end
  return is_target[at] and "." or " "
end

show(function(s)
  local lines = {}
  for y = 1, #rows do
    lines[y] = ""
    for x = 1, width do lines[y] = lines[y] .. letter(s, cell(y, x)) end
  end
  return table.concat(lines, "\n")
end)

local LOOKS = {
  ["#"] = { label = "#", role = "fixed" },
  ["$"] = { label = "$" },
  ["*"] = { label = "$", role = "home" },
}

draw(function(s, board)
  board:size(#rows, width, "outside")
  for y = 1, #rows do
    for x = 1, width do
      local at = cell(y, x)
      if is_floor[at] then board:cell(y, x, is_target[at] and "goal" or "light") end
      if LOOKS[letter(s, at)] then board:block(y, x, LOOKS[letter(s, at)]) end
      if s.keeper == at then board:disc(y, x, { label = "@", role = "hero" }) end
    end
  end
end)
