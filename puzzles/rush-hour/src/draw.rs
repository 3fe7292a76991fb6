//! A car park seen from above, with the red car's way out marked at its right edge.

use tremaux::plugin::{Cell, Picture, Piece, Role};

use crate::{Parking, RushHour, rules::SIDE};

pub(crate) fn picture(park: &RushHour, parking: Parking) -> Picture {
    let side = usize::from(SIDE);
    let place = |cell: u32| (cell as usize / side, cell as usize % side);
    let cars =
        park.cars.iter().zip(park.covered(parking)).enumerate().map(|(index, (car, cells))| {
            let (row, column) = place(cells.trailing_zeros());
            let length = car.length.into();
            let (rows, columns) = if car.is_horizontal { (1, length) } else { (length, 1) };
            let role = if index == 0 { Role::Hero } else { Role::Plain };
            Piece::block(row, column).span(rows, columns).label(car.label).role(role)
        });
    let walls = (0..u64::BITS).filter(|cell| park.walls >> cell & 1 != 0).map(place);
    let walls = walls.map(|(row, column)| Piece::block(row, column).label('×').role(Role::Fixed));

    let red = &park.cars[0];
    let (lane, _) = place(red.cells(0).trailing_zeros());
    let cell = |row, column| match column {
        _ if column == side => Cell::Outside,
        _ if row == lane && column + usize::from(red.length) >= side => Cell::Goal,
        _ => Cell::Light,
    };
    let exit = Piece::text(lane, side, '→').role(Role::Hero);
    Picture::new(side, side + 1).cells(cell).pieces(cars).pieces(walls).pieces([exit])
}
