//! A cube as stickers in space, which shares nothing with the plugin's definitions.

/// Right, up and towards the viewer.
type Vector = [i32; 3];

const NORMALS: [Vector; 6] = [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0], [-1, 0, 0], [0, 0, -1]];

#[derive(Clone, Debug)]
pub struct Model {
    side: i32,
    /// The centre of each facelet, in half pieces from the middle of the cube.
    places: Vec<Vector>,
    /// In the order `URFDLB`.
    pub letters: Vec<char>,
}

fn dot(a: Vector, b: Vector) -> i32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

impl Model {
    /// A solved cube with these six letters on its faces.
    pub fn new(side: i32, scheme: &str) -> Self {
        let mut model = Self { side, places: Vec::new(), letters: Vec::new() };
        for (face, letter) in scheme.chars().enumerate() {
            for down in (1 - side..side).step_by(2) {
                for right in (1 - side..side).step_by(2) {
                    model.letters.push(letter);
                    model.places.push(match face {
                        0 => [right, side, down],
                        1 => [side, -down, -right],
                        2 => [right, -down, side],
                        3 => [right, -side, -down],
                        4 => [-side, -down, right],
                        _ => [-right, -down, -side],
                    });
                }
            }
        }
        model
    }

    /// After face turns, wide turns such as `r`, slices and rotations.
    pub fn after(&self, moves: &str) -> Self {
        let mut model = self.clone();
        for word in moves.split_whitespace() {
            let (name, amount) = word.split_at(1);
            let quarters = ["", "2", "'"].iter().position(|known| *known == amount).unwrap() + 1;
            (0..quarters).for_each(|_| model.turn(name));
        }
        model
    }

    fn turn(&mut self, name: &str) {
        let (face, heights) = match name {
            "x" => ("R", -3..=3),
            "y" => ("U", -3..=3),
            "z" => ("F", -3..=3),
            "M" => ("L", 0..=0),
            "E" => ("D", 0..=0),
            "S" => ("F", 0..=0),
            wide if "urfdlb".contains(wide) => (wide, 0..=3),
            face => (face, 1..=3),
        };
        let n = NORMALS["URFDLB".find(&face.to_uppercase()).unwrap()];
        let before = self.letters.clone();
        for (&v, letter) in self.places.iter().zip(before) {
            let cross =
                [v[1] * n[2] - v[2] * n[1], v[2] * n[0] - v[0] * n[2], v[0] * n[1] - v[1] * n[0]];
            let turned = [0, 1, 2].map(|axis| n[axis] * dot(n, v) + cross[axis]);
            if heights.contains(&dot(n, v)) {
                self.letters[self.places.iter().position(|&it| it == turned).unwrap()] = letter;
            }
        }
    }

    /// Whether some rotation makes this cube the `other`.
    pub fn is_rotation_of(&self, other: &Self) -> bool {
        ["", "x", "x2", "x'", "z", "z'"].iter().any(|top| {
            let held = |front| self.after(&format!("{top} {front}"));
            ["", "y", "y2", "y'"].iter().any(|front| held(front).letters == other.letters)
        })
    }

    pub fn line(&self) -> String {
        self.letters.iter().collect()
    }

    /// The rows of each face, with `gap` between letters.
    pub fn rows(&self, gap: &str) -> Vec<String> {
        let row = |letters: &[char]| Vec::from_iter(letters.iter().map(char::to_string)).join(gap);
        self.letters.chunks(self.side as usize).map(row).collect()
    }

    pub fn net(&self, indent: &str, gap: &str, between_faces: &str) -> String {
        let rows = self.rows(gap);
        let faces = Vec::from_iter(rows.chunks(self.side as usize));
        let alone = |face: usize| faces[face].iter().map(|row| format!("{indent}{row}\n"));
        let band =
            |row: usize| [4, 2, 1, 5].map(|face| &*faces[face][row]).join(between_faces) + "\n";
        alone(0).chain((0..self.side as usize).map(band)).chain(alone(3)).collect()
    }
}

/// `length` moves, each with any amount.
pub fn random_moves(random: &mut fastrand::Rng, names: &str, length: usize) -> String {
    let names = Vec::from_iter(names.chars());
    let word = |_| {
        let name = names[random.usize(..names.len())];
        format!("{name}{}", ["", "2", "'"][random.usize(..3)])
    };
    Vec::from_iter((0..length).map(word)).join(" ")
}
