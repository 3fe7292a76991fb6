//! Car parks and slides as text, in the notation of Michael Fogleman's database.

use std::str::FromStr;

use tremaux::plugin::{Input, InputError, Notation, Picture};

use crate::{Parking, RushHour, Slide, read, rules::SIDE};

/// Reads the first board in the text.
impl FromStr for RushHour {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read::car_park(&mut Input::new(text), None)
    }
}

impl Notation for RushHour {
    fn move_text(&self, slide: &Slide) -> String {
        format!("{}{:+}", self.cars[usize::from(slide.car)].label, slide.by)
    }

    fn state_text(&self, parking: &Parking) -> String {
        let symbol = |cell: u8| {
            let car = self.covered(*parking).position(|cells| cells >> cell & 1 != 0);
            let ground = if self.walls >> cell & 1 != 0 { 'x' } else { 'o' };
            car.map_or(ground, |car| self.cars[car].label)
        };
        (0..SIDE * SIDE).map(symbol).collect()
    }

    fn draw(&self, parking: &Parking) -> Option<Picture> {
        Some(super::draw::picture(self, *parking))
    }

    fn goal_caption(&self) -> Option<String> {
        let red = self.cars[0].label;
        Some(format!("Slide cars along their lanes until the red one, {red}, reaches the exit"))
    }
}
