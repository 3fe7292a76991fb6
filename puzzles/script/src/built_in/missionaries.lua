-- Ferry everyone across a river. Cannibals may never outnumber missionaries, on a bank or in the boat.
-- An instance is the missionaries, the cannibals and the boat's seats.
example "3 3 2"
example "5 5 3"
example "4 4 2"

local numbers = input.numbers()
assert(#numbers == 3, "give the numbers of missionaries, of cannibals and of seats")
local missionaries, cannibals, seats = table.unpack(numbers)
for _, number in ipairs(numbers) do
  assert(math.type(number) == "integer" and number >= 0, "each must be a whole number")
end

-- Those on the near bank.
variable("missionaries", range(0, missionaries), missionaries)
variable("cannibals", range(0, cannibals), cannibals)
variable("boat", { "near", "far" }, "near")

local function is_safe(m, c) return m == 0 or m >= c end

for m = 0, math.min(seats, missionaries) do
  for c = 0, math.min(seats - m, cannibals) do
    if m + c > 0 and is_safe(m, c) then
      move(("M"):rep(m) .. ("C"):rep(c), function(s)
        local sign = s.boat == "near" and -1 or 1
        s.missionaries = s.missionaries + sign * m
        s.cannibals = s.cannibals + sign * c
        s.boat = s.boat == "near" and "far" or "near"
        return is_safe(s.missionaries, s.cannibals)
          and is_safe(missionaries - s.missionaries, cannibals - s.cannibals)
      end)
    end
  end
end

goal(function(s) return s.missionaries == 0 and s.cannibals == 0 end)

draw(function(s, board)
  local bank = math.max(missionaries, cannibals, 1)
  board:size(3, 2 * bank + 2)
  for row = 1, 3 do
    board:cell(row, bank + 1, "dark")
    board:cell(row, bank + 2, "dark")
  end
  local function line_up(row, near, all, look)
    for person = 1, all do board:disc(row, person <= near and person or bank + 2 + person, look) end
  end
  line_up(1, s.missionaries, missionaries, { label = "M", role = "rival" })
  line_up(3, s.cannibals, cannibals, { label = "C", role = "hero" })
  board:block(2, s.boat == "near" and bank + 1 or bank + 2, { label = "B" })
end)
