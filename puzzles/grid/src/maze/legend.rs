//! What a maze's symbols mean. That depends on the maze: `*` is a wall in one, and in another it
//! marks a path, so a maze may have only one kind of wall.

use tremaux::plugin::Line;

/// Each kind of wall, in order of precedence. The symbols of one kind may be mixed.
const WALLS: [&str; 3] = ["#@X█", "%", "*"];
const STARTS: &str = "SAP";
const GOALS: &str = "GEB";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Wall,
    Floor,
    Start,
    Goal,
}

pub(super) struct Legend {
    walls: &'static str,
    floor: char,
    goals: &'static str,
    /// What each ASCII character means, since a large maze looks up millions.
    ascii: [Option<Symbol>; 128],
}

/// Whether `c` is a wall in some maze that has spaces for floor.
pub(super) fn may_be_wall(c: char) -> bool {
    WALLS.iter().any(|kind| kind.contains(c.to_ascii_uppercase()))
}

/// Whether `c` is a start or a goal in some maze.
pub(super) fn may_be_end(c: char) -> bool {
    STARTS.contains(c.to_ascii_uppercase()) || GOALS.contains(c.to_ascii_uppercase())
}

impl Legend {
    pub(super) fn of(lines: &[Line]) -> Self {
        let is_used = |c: char| {
            let has = |c: char| lines.iter().any(|line| line.text().contains(c));
            has(c) || c.is_ascii_uppercase() && has(c.to_ascii_lowercase())
        };
        let uses_any = |symbols: &str| symbols.chars().any(is_used);
        let walls = WALLS.into_iter().find(|kind| uses_any(kind));
        if walls.is_none() && uses_any("01") && !is_used('.') {
            return Self::new("1", '0', GOALS);
        }
        let walls = walls.unwrap_or(WALLS[0]);
        // In a Pac-Man layout, `P` goes to the one dot, and a `G` would be a ghost.
        if is_used('P') && is_used('.') && (walls == "%" || !uses_any(GOALS)) {
            return Self::new(walls, ' ', ".");
        }
        Self::new(walls, if is_used('.') { '.' } else { ' ' }, GOALS)
    }

    fn new(walls: &'static str, floor: char, goals: &'static str) -> Self {
        let mut legend = Self { walls, floor, goals, ascii: [None; 128] };
        legend.ascii = std::array::from_fn(|code| legend.meaning(char::from(code as u8)));
        legend
    }

    fn meaning(&self, c: char) -> Option<Symbol> {
        match c.to_ascii_uppercase() {
            c if c == self.floor => Some(Symbol::Floor),
            c if self.walls.contains(c) => Some(Symbol::Wall),
            c if STARTS.contains(c) => Some(Symbol::Start),
            c if self.goals.contains(c) => Some(Symbol::Goal),
            _ => None,
        }
    }

    /// What `c` means, or what was expected in its place.
    pub(super) fn symbol(&self, c: char) -> Result<Symbol, String> {
        let symbol = self.ascii.get(c as usize).copied().unwrap_or_else(|| self.meaning(c));
        symbol.ok_or_else(|| {
            let wall = &self.walls[..1];
            let floor =
                if self.floor == ' ' { "a space".into() } else { format!("`{}`", self.floor) };
            let ends = if self.goals == GOALS { "`S` or `G`" } else { "`P` or one `.`" };
            format!("expected `{wall}` for a wall, {floor} for floor, {ends}, found `{c}`")
        })
    }

    pub(super) fn has_space_as_floor(&self) -> bool {
        self.floor == ' '
    }

    /// Matrices are written both ways round, so the user is told which was taken.
    pub(super) fn note(&self) -> Option<&'static str> {
        (self.floor == '0').then_some("`1` is read as a wall, and `0` as floor")
    }
}
