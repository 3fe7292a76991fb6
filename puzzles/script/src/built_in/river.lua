-- Ferry everything across a river. Some pairs cannot be left on a bank without the farmer.
-- An instance is the things, with `>` between those that cannot, as in `wolf>goat>cabbage`.
-- It may begin with the number of things that the boat holds, which is otherwise 1.
example "wolf>goat>cabbage"
example "2 wolf>goat>cabbage wolf>rabbit>cabbage"

local words = input.words()
local seats = tonumber(words[1]) and tonumber(table.remove(words, 1)) or 1
local things, is_known, threats = {}, {}, {}
for _, word in ipairs(words) do
  local eater
  for thing in word:gmatch("[^>]+") do
    if not is_known[thing] then table.insert(things, thing) end
    is_known[thing] = true
    if eater then table.insert(threats, { eater, thing }) end
    eater = thing
  end
end
assert(#things > 0, "name the things to ferry, as in wolf>goat>cabbage")
assert(not is_known.farmer, "the farmer is always there: name only the things to ferry")

local other_bank = { near = "far", far = "near" }
variable("farmer", { "near", "far" }, "near")
for _, thing in ipairs(things) do variable(thing, { "near", "far" }, "near") end

-- A move for this load, and for each larger one that adds things from `first` on.
local function add_crossings(load, first)
  move(#load == 0 and "alone" or table.concat(load, "+"), function(s)
    local bank = s.farmer
    for _, thing in ipairs(load) do
      if s[thing] ~= bank then return false end
      s[thing] = other_bank[bank]
    end
    for _, pair in ipairs(threats) do
      if s[pair[1]] == bank and s[pair[2]] == bank then return false end
    end
    s.farmer = other_bank[bank]
  end)
  for added = first, #load < seats and #things or 0 do
    local larger = { table.unpack(load) }
    table.insert(larger, things[added])
    add_crossings(larger, added + 1)
  end
end
add_crossings({}, 1)

goal(function(s)
  for _, thing in ipairs(things) do
    if s[thing] ~= "far" then return false end
  end
  return s.farmer == "far"
end)

local everyone = { "farmer", table.unpack(things) }

show(function(s)
  local banks = { near = {}, far = {} }
  for _, name in ipairs(everyone) do table.insert(banks[s[name]], name) end
  return (table.concat(banks.near, " ") .. " ~ " .. table.concat(banks.far, " ")):match("^ ?(.-) ?$")
end)

draw(function(s, board)
  board:size(#everyone, 8)
  for row, name in ipairs(everyone) do
    board:cell(row, 4, "dark")
    board:cell(row, 5, "dark")
    local role = name == "farmer" and "hero" or s[name] == "far" and "home" or "plain"
    board:block(row, s[name] == "near" and 1 or 6, { width = 3, label = name, role = role })
  end
end)
