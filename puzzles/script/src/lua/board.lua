-- The board that a script's `draw` fills in. Rows and columns count from 1.
local host, puzzle = ...

local MOST_SIDE = 65536

local function fail(message) error(message, 0) end

local function whole(value, what, most)
  local number = type(value) == "number" and math.tointeger(value)
  if not number or number < 1 or number > most then
    fail(what .. " must be a whole number from 1 to " .. most .. ", and not " .. puzzle.quoted(value))
  end
  return number
end

-- The place of `name` in one of the host's lists, from 0.
local function choice(name, what)
  if name == nil then return nil end
  for at, known in ipairs(host[what]) do
    if known == name then return at - 1 end
  end
  fail("a " .. what .. " is one of " .. table.concat(host[what], ", ") .. ", and not " .. puzzle.quoted(name))
end

-- Returns a board, and the drawing that its calls fill in.
return function()
  local board = {}
  local drawing = { cells = {}, pieces = {} }

  local function place(row, column)
    if not drawing.rows then fail("call `board:size(rows, columns)` first") end
    return { row = whole(row, "a row", drawing.rows) - 1, column = whole(column, "a column", drawing.columns) - 1 }
  end

  function board:size(rows, columns, kind)
    if self ~= board then fail("write `board:size(rows, columns)`, with a colon") end
    if drawing.rows then fail("the board has a size already") end
    drawing.rows = whole(rows, "the number of rows", MOST_SIDE)
    drawing.columns = whole(columns, "the number of columns", MOST_SIDE)
    drawing.kind = choice(kind or "light", "cell")
  end

  function board:cell(row, column, kind)
    local cell = place(row, column)
    cell.kind = choice(kind or "light", "cell")
    table.insert(drawing.cells, cell)
  end

  for _, shape in ipairs { "block", "disc", "text" } do
    board[shape] = function(_, row, column, look)
      if type(look) ~= "table" then look = { label = look } end
      local piece = place(row, column)
      piece.shape = shape
      piece.label = look.label == nil and "" or tostring(look.label)
      piece.height = whole(look.height or 1, "a height", drawing.rows - piece.row)
      piece.width = whole(look.width or 1, "a width", drawing.columns - piece.column)
      piece.role = choice(look.role or "plain", "role")
      piece.colour = choice(look.colour or look.color, "colour")
      table.insert(drawing.pieces, piece)
    end
  end

  return board, drawing
end
