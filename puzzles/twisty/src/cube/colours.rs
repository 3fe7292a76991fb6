//! From the letters on a cube's stickers to its position. The cube may be held in any way and have
//! any colour scheme: a 3x3x3's centres say which colour belongs where, and a 2x2x2's corners do.

use tremaux::permutation;

use super::{
    Cube, StickeredSet,
    geometry::{FACES, FRONT, RIGHT, UP, opposite},
};
use crate::group::{Piece, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alphabet {
    Faces,
    Colours,
}

impl Alphabet {
    /// In the order of the faces, with white up and green in front.
    pub(crate) fn letters(self) -> [char; 6] {
        match self {
            Self::Faces => ['U', 'R', 'F', 'D', 'L', 'B'],
            Self::Colours => ['W', 'R', 'G', 'Y', 'O', 'B'],
        }
    }

    pub(crate) fn index(self, capital: char) -> Option<usize> {
        self.letters().iter().position(|&letter| letter == capital)
    }
}

/// What is written for each facelet.
pub(crate) struct Letters {
    pub(crate) alphabet: Alphabet,
    /// Each as its index in the alphabet. That number is its colour.
    pub(crate) indices: Vec<usize>,
}

impl Letters {
    fn spell(&self, colours: impl IntoIterator<Item = usize>) -> String {
        colours.into_iter().map(|colour| self.alphabet.letters()[colour]).collect()
    }
}

/// The colour that each face has when the cube is solved as it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scheme(pub(super) [usize; 6]);

impl Default for Scheme {
    fn default() -> Self {
        Self([0, 1, 2, 3, 4, 5])
    }
}

impl Scheme {
    fn all() -> impl Iterator<Item = Self> {
        (0..720).map(|rank| {
            let mut colours = [0; 6];
            permutation::unrank(6, rank, &mut colours);
            Self(colours.map(usize::from))
        })
    }

    fn face_of(self, colour: usize) -> usize {
        self.0.iter().position(|&known| known == colour).expect("a scheme has every colour")
    }
}

/// The slot that a piece comes from, and how far it is turned.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Origin {
    home: usize,
    twist: usize,
}

impl Cube {
    /// The position, with the pieces named for the way that the cube is held.
    pub(crate) fn position(&self, letters: &Letters) -> Result<(Position, Scheme), String> {
        if self.has_unseen_twists {
            return Err("stickers do not show how this puzzle's centres are turned".to_owned());
        }
        let explain = |fault: String| fault + &self.miscount(letters);
        let scheme = match self.side {
            2 => self.scheme_of_corners(letters),
            _ => scheme_of_centres(letters).map_err(explain)?,
        };
        let mut position = self.solved.clone();
        for set in &self.sets {
            let origins = self.origins(set, letters, scheme);
            self.check(set, &origins, letters, scheme).map_err(explain)?;
            for (slot, Origin { home, twist }) in origins.into_iter().flatten().enumerate() {
                let piece = self.solved[set.first_slot + home];
                let turned = |before: u8| (before + twist as u8) % set.orientations() as u8;
                position[set.first_slot + slot] =
                    Piece { orientation: piece.orientation.map(turned), ..piece };
            }
        }
        Ok((position, scheme))
    }

    /// Whether `solved`, a solved cube that has been rotated, is held as `scheme` says. Only the up
    /// and front colours count, so that this also has an answer for an unusual scheme.
    pub(crate) fn is_held_as(&self, solved: &[Piece], scheme: Scheme) -> bool {
        let held = self.scheme_of_solved(solved);
        let is_front_beside_up = scheme.face_of(FRONT) != opposite(scheme.face_of(UP));
        let beside_up = if is_front_beside_up { FRONT } else { RIGHT };
        [UP, beside_up].into_iter().all(|colour| held.0[scheme.face_of(colour)] == colour)
    }

    /// The colours of a solved cube that has been rotated.
    pub(crate) fn scheme_of_solved(&self, solved: &[Piece]) -> Scheme {
        let faces = self.faces(solved);
        Scheme(std::array::from_fn(|face| faces[face * self.side * self.side]))
    }

    fn origins(
        &self,
        set: &StickeredSet,
        letters: &Letters,
        scheme: Scheme,
    ) -> Vec<Option<Origin>> {
        (0..set.facelets.len()).map(|slot| self.origin(set, slot, letters, scheme)).collect()
    }

    /// `None` if no piece has the stickers that are in `slot`.
    fn origin(
        &self,
        set: &StickeredSet,
        slot: usize,
        letters: &Letters,
        scheme: Scheme,
    ) -> Option<Origin> {
        let face = |&facelet: &usize| scheme.face_of(letters.indices[facelet]);
        let faces = Vec::from_iter(set.facelets[slot].iter().map(face));
        let twists = |home| (0..set.orientations()).map(move |twist| Origin { home, twist });
        let mut all = (0..set.facelets.len()).flat_map(twists);
        all.find(|origin| self.shown_by(set, origin.home, origin.twist) == faces)
    }

    /// A 2x2x2 is solved around its DBL corner. If no scheme then fits, the best of all is given,
    /// so that the error blames the right corner.
    fn scheme_of_corners(&self, letters: &Letters) -> Scheme {
        let corners = &self.sets[0];
        let is_dbl = |facelets: &&Vec<usize>| facelets.iter().all(|&it| self.face_of(it) >= 3);
        let dbl = corners.facelets.iter().find(is_dbl).expect("a cube has every corner");
        let keeps_dbl = |scheme: &Scheme| {
            dbl.iter().all(|&facelet| scheme.0[self.face_of(facelet)] == letters.indices[facelet])
        };
        let misfits = |&scheme: &Scheme| {
            self.origins(corners, letters, scheme).iter().filter(|it| it.is_none()).count()
        };
        let fitting = Scheme::all().filter(keeps_dbl).find(|scheme| misfits(scheme) == 0);
        fitting.or_else(|| Scheme::all().min_by_key(misfits)).unwrap_or_default()
    }

    /// Names the first slot whose piece does not exist or is there twice, and a piece that is missing.
    fn check(
        &self,
        set: &StickeredSet,
        origins: &[Option<Origin>],
        letters: &Letters,
        scheme: Scheme,
    ) -> Result<(), String> {
        let homes = Vec::from_iter(origins.iter().map(|origin| origin.map(|it| it.home)));
        let Some(missing) = (0..homes.len()).find(|&home| !homes.contains(&Some(home))) else {
            return Ok(());
        };
        let noun = set.noun;
        let faces = |slot: usize| self.shown_by(set, slot, 0).into_iter();
        let place = |slot: usize| String::from_iter(faces(slot).map(|face| FACES[face].name));
        let piece = |home: usize| letters.spell(faces(home).map(|face| scheme.0[face]));
        let fault_in = |slot: usize| match homes[slot] {
            None => {
                let found = letters.spell(set.facelets[slot].iter().map(|&it| letters.indices[it]));
                Some(format!("the stickers {found} at {} are those of no {noun}", place(slot)))
            }
            Some(home) => {
                let earlier = homes[..slot].iter().position(|&other| other == Some(home))?;
                let places = format!("{} and {}", place(earlier), place(slot));
                Some(format!("the {noun} {} is there twice, at {places}", piece(home)))
            }
        };
        let fault = (0..homes.len()).find_map(fault_in).expect("a missing piece has a stand-in");
        Err(format!("the {noun} {} is missing: {fault}", piece(missing)))
    }

    /// The end of a message, which names each letter that is too rare or too common.
    fn miscount(&self, letters: &Letters) -> String {
        let expected = self.side * self.side;
        let wrong = (0..6).filter_map(|colour| {
            let count = letters.indices.iter().filter(|&&it| it == colour).count();
            (count != expected).then(|| format!("{count} of {}", letters.spell([colour])))
        });
        match Vec::from_iter(wrong).join(", ") {
            wrong if wrong.is_empty() => "; faces go in the order U R F D L B".to_owned(),
            wrong => {
                format!("; each letter should be on {expected} stickers, but there are {wrong}")
            }
        }
    }
}

fn scheme_of_centres(letters: &Letters) -> Result<Scheme, String> {
    let centres: [usize; 6] = std::array::from_fn(|face| letters.indices[9 * face + 4]);
    match (0..6).find(|colour| !centres.contains(colour)) {
        Some(missing) => Err(format!(
            "the centre {} is missing: the centres are {}",
            letters.spell([missing]),
            letters.spell(centres)
        )),
        None => Ok(Scheme(centres)),
    }
}
