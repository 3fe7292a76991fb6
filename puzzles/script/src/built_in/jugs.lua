-- Measure out an amount of water, by filling jugs, emptying them and pouring one into another.
-- An instance is the jugs' sizes, and then the amount.
example "3 5 4"
example "4 9 6"
example "2 6 5"

-- Two jugs of up to `size` litres. If no number divides both, they can measure any smaller amount.
generate(function(size)
  size = size or 20
  assert(math.type(size) == "integer" and size >= 3 and size <= 9999, "the size is from 3 to 9999 litres")
  local function common_divisor(a, b) return b == 0 and a or common_divisor(b, a % b) end
  local large, small = math.random(3, size), 0
  while common_divisor(large, small) > 1 do small = math.random(2, large - 1) end
  return ("%d %d %d"):format(small, large, math.random(large - 1))
end)

local sizes = input.numbers()
local wanted = table.remove(sizes)
assert(#sizes > 0, "give the size of each jug, and then the amount to measure")

for jug, size in ipairs(sizes) do
  assert(math.type(size) == "integer" and size > 0, "a jug's size must be a whole number above 0")
  variable(jug, range(0, size), 0)
  goal(function(s) return s:is(jug, wanted) end)
  move("fill" .. jug, function(s)
    if not s:is(jug, size) then s[jug] = size end
  end)
  move("empty" .. jug, function(s)
    if not s:is(jug, 0) then s[jug] = 0 end
  end)
  for other, room in ipairs(sizes) do
    if other ~= jug then
      move(jug .. ">" .. other, function(s)
        local poured = math.min(s[jug], room - s[other])
        if poured > 0 then s[jug], s[other] = s[jug] - poured, s[other] + poured end
      end)
    end
  end
end

show(function(s)
  local jugs = {}
  for jug, size in ipairs(sizes) do jugs[jug] = s[jug] .. "/" .. size end
  return table.concat(jugs, " ")
end)

-- Each jug is a row, with a cell for each litre. Large jugs are scaled down.
draw(function(s, board)
  local largest = math.max(table.unpack(sizes))
  local function cells(litres) return math.ceil(litres * math.min(largest, 16) / largest) end
  board:size(#sizes, cells(largest), "outside")
  for jug, size in ipairs(sizes) do
    for column = 1, cells(size) do board:cell(jug, column, "light") end
    if s[jug] > 0 then
      board:block(jug, 1, { width = cells(s[jug]), label = s[jug], role = s[jug] == wanted and "home" or "rival" })
    end
  end
end)
