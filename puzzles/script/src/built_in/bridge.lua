-- Cross a bridge by night with one torch, at most two at a time, at the slower one's pace.
-- An instance is each walker's time. The walkers are called A, B, C and so on.
example "1 2 5 10"
example "1 3 6 8 12"

generate(function(walkers)
  walkers = walkers or 6
  assert(math.type(walkers) == "integer" and walkers >= 1 and walkers <= 26, "the size is from 1 to 26 walkers")
  local times = {}
  for walker = 1, walkers do times[walker] = math.random(30) end
  table.sort(times)
  return table.concat(times, " ")
end)

local times = input.numbers()
assert(#times <= 26, "there may be at most 26 walkers")

local function name(walker) return string.char(64 + walker) end

variable("torch", { "near", "far" }, "near")
for walker, time in ipairs(times) do
  assert(math.type(time) == "integer" and time >= 0, "a time must be a whole number")
  variable(name(walker), { "near", "far" }, "near")
end

for first = 1, #times do
  for second = first, #times do
    local a, b = name(first), name(second)
    move(a == b and a or a .. "+" .. b, function(s)
      if s[a] ~= s.torch or s[b] ~= s.torch then return false end
      local across = s.torch == "near" and "far" or "near"
      s[a], s[b], s.torch = across, across, across
      return math.max(times[first], times[second])
    end)
  end
end

goal(function(s)
  for walker = 1, #times do
    if s[name(walker)] ~= "far" then return false end
  end
  return true
end)

draw(function(s, board)
  board:size(#times + 1, 7, "outside")
  for row = 1, #times + 1 do
    for _, column in ipairs { 1, 2, 6, 7 } do board:cell(row, column, "light") end
  end
  for column = 3, 5 do board:cell(1, column, "dark") end
  board:disc(1, s.torch == "near" and 2 or 6, { label = "!", colour = "yellow" })
  for walker, time in ipairs(times) do
    local is_across = s[name(walker)] == "far"
    local look = { width = 2, label = name(walker) .. " " .. time, role = is_across and "home" or "plain" }
    board:block(walker + 1, is_across and 6 or 1, look)
  end
end)
