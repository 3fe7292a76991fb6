-- Guarini's puzzle: make the white and the black knights change places.
-- An instance is rows of `W`, `B`, `.` for an empty square, and `#` or a space for no square.
example "B.B/.../W.W"
example "BBB/.../.../WWW"

local rows = input.rows()
local squares, by_name, width = {}, {}, 0
local counts = { W = 0, B = 0, ["."] = 0 }

-- As in chess, a1 is at the bottom left.
local function name(y, x) return string.char(96 + x) .. #rows + 1 - y end

for y, row in ipairs(rows) do
  row = row:upper():match("^(.-)%s*$")
  assert(not row:find("[^WB.# ]"), "a square is `W`, `B`, `.` or `#`")
  assert(#row <= 26, "a board may be at most 26 squares wide")
  width = math.max(width, #row)
  for x, start in row:gmatch("()([WB.])") do
    local square = { name = name(y, x), y = y, x = x, start = start }
    table.insert(squares, square)
    by_name[square.name] = square
    counts[start] = counts[start] + 1
    variable(square.name, { ".", "W", "B" }, start)
  end
end
assert(counts.W == counts.B and counts.W > 0, "there must be as many white knights as black, and some of each")

for _, from in ipairs(squares) do
  for _, to in ipairs(squares) do
    if math.abs((from.x - to.x) * (from.y - to.y)) == 2 then
      move(from.name .. "-" .. to.name, function(s)
        if s:is(from.name, ".") or not s:is(to.name, ".") then return false end
        s:swap(from.name, to.name)
      end)
    end
  end
end

local opposite = { W = "B", B = "W", ["."] = "." }

goal(function(s)
  for _, square in ipairs(squares) do
    if not s:is(square.name, opposite[square.start]) then return false end
  end
  return true
end)

show(function(s)
  local lines = {}
  for y = 1, #rows do
    lines[y] = ""
    for x = 1, width do lines[y] = lines[y] .. (by_name[name(y, x)] and s[name(y, x)] or "#") end
  end
  return table.concat(lines, "/")
end)

draw(function(s, board)
  board:size(#rows, width, "outside")
  for _, square in ipairs(squares) do
    board:cell(square.y, square.x, (square.x + #rows - square.y) % 2 == 0 and "light" or "dark")
    local knight = s[square.name]
    if knight ~= "." then
      board:disc(square.y, square.x, { label = knight, role = knight == "W" and "plain" or "rival" })
    end
  end
end)
