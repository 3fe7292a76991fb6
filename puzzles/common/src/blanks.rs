//! Blanks as other people write them. One stray `?` among dots is a slip, and not a blank.

use tremaux::plugin::{Grid, InputError};

/// Checks that a grid which uses one of the `others` for a blank has no other kind of blank.
pub fn check(grid: &Grid, usual: &[u8], others: &[u8]) -> Result<(), InputError> {
    let cells = grid.cells();
    let mut counts = [0_usize; 256];
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
    let count = |symbol: u8| counts[usize::from(symbol)];
    if others.iter().all(|&symbol| count(symbol) == 0) {
        return Ok(());
    }
    let blanks =
        (0..cells.len()).filter(|&at| usual.contains(&cells[at]) || others.contains(&cells[at]));
    let Some(most) = blanks.clone().map(|at| cells[at]).max_by_key(|&symbol| count(symbol)) else {
        return Ok(());
    };
    let clashes = |cell: u8| cell != most && (others.contains(&cell) || others.contains(&most));
    blanks.clone().find(|&at| clashes(cells[at])).map_or(Ok(()), |at| {
        let most = char::from(most);
        let found = char::from(cells[at]);
        Err(grid.error(at, format!("expected `{most}` for a blank, as elsewhere, found `{found}`")))
    })
}
