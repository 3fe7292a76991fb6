-- The Tower of Hanoi: move a tower to the last peg, and never put a disc on a smaller one.
-- An instance is the number of discs, and then the number of pegs if that is not 3.
example "3"
example "5 4"

local numbers = input.numbers()
assert(#numbers <= 2, "give the number of discs, and then the number of pegs if that is not 3")
local discs, pegs = numbers[1], numbers[2] or 3
assert(math.type(discs) == "integer" and discs >= 1 and discs <= 64, "there may be from 1 to 64 discs")
assert(math.type(pegs) == "integer" and pegs >= 2 and pegs <= 9, "there may be from 2 to 9 pegs")

-- Each disc's peg. Disc 1 is the smallest.
for disc = 1, discs do variable(disc, range(1, pegs), 1) end

for from = 1, pegs do
  for to = 1, pegs do
    if from ~= to then
      move(from .. ">" .. to, function(s)
        for disc = 1, discs do
          if s:is(disc, to) then return false end
          if s:is(disc, from) then
            s[disc] = to
            return
          end
        end
      end)
    end
  end
end

goal(function(s)
  for disc = 1, discs do
    if not s:is(disc, pegs) then return false end
  end
  return true
end)

local COLOURS = { "red", "orange", "yellow", "green", "cyan", "blue", "purple" }

draw(function(s, board)
  local widest = 2 * discs - 1
  local function middle(peg) return (peg - 1) * (widest + 1) + discs end
  board:size(discs + 1, pegs * (widest + 1) - 1, "outside")
  local heights = {}
  for peg = 1, pegs do
    heights[peg] = 0
    for row = 1, discs do board:cell(row, middle(peg), "dark") end
    board:block(discs + 1, middle(peg) - discs + 1, { width = widest, label = peg, role = "fixed" })
  end
  for disc = discs, 1, -1 do
    local peg = s[disc]
    local look = { width = 2 * disc - 1, label = disc, colour = COLOURS[(disc - 1) % #COLOURS + 1] }
    board:block(discs - heights[peg], middle(peg) - disc + 1, look)
    heights[peg] = heights[peg] + 1
  end
end)
