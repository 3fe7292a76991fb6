-- Lights Out: put out every light. A press flips a light and the four next to it.
-- An instance is rows of `*` for a light that is on, and `.` for one that is off.
example "***/***/***"
example ".*../*..*/..*./.*.."

local rows = {}
for y, row in ipairs(input.rows()) do
  rows[y] = row:gsub("%s", "")
  assert(not rows[y]:find("[^*.]"), "a light is `*` or `.`")
  assert(#rows[y] == #rows[1], "the rows must be equally long")
end
assert(#rows > 0 and #rows[1] > 0, "the board has no lights")
local height, width = #rows, #rows[1]

local function light(y, x) return "r" .. y .. "c" .. x end

for y = 1, height do
  for x = 1, width do
    variable(light(y, x), { ".", "*" }, rows[y]:sub(x, x))
    move(light(y, x), function(s)
      for _, near in ipairs { { y, x }, { y - 1, x }, { y + 1, x }, { y, x - 1 }, { y, x + 1 } } do
        local row, column = table.unpack(near)
        if row >= 1 and row <= height and column >= 1 and column <= width then
          local key = light(row, column)
          s[key] = s[key] == "*" and "." or "*"
        end
      end
    end)
  end
end

goal(function(s)
  for y = 1, height do
    for x = 1, width do
      if s[light(y, x)] == "*" then return false end
    end
  end
  return true
end)

show(function(s)
  local lines = {}
  for y = 1, height do
    lines[y] = ""
    for x = 1, width do lines[y] = lines[y] .. s[light(y, x)] end
  end
  return table.concat(lines, "/")
end)

-- A light that is off is drawn too, so that lights change in place and do not glide.
draw(function(s, board)
  board:size(height, width)
  for y = 1, height do
    for x = 1, width do
      if s[light(y, x)] == "*" then
        board:block(y, x, { colour = "yellow" })
      else
        board:block(y, x, { colour = "navy" })
      end
    end
  end
end)
