//! Which exits can still reach the destination, in constant time a step, because a maze is planar.
//!
//! Cell corners joined by walls form a *face*. Fix one *reference* route between the ends. Together
//! with any other path it makes closed curves, and these paint the faces in two colours: the colour
//! changes across a passage that exactly one of the two uses.
//!
//! ```text
//!    reference        a path        colours of the corners
//!                                     0   0   0   0
//!    S - . - .      S   .   .           S - . - .
//!            |      |                 0 | 1   1 | 0
//!    .   .   E      . - . - E           . - . - E
//!                                     0   0   0   0
//! ```
//!
//! Leaving a cell settles all four of its sides, and so the colours of its corners. An exit leads
//! on to the destination exactly if those agree with the colours that the path gave earlier. For
//! two corners already tied together, through a face or along the path, close a curve that cannot
//! be crossed again, and their colours say on which side of it the destination lies.
//!
//! Set-up is linear in the maze's area and keeps six bytes a cell.

use crate::model::{Maze, Move, Moves};

/// A face's colour is `PAINTED`, `PAINTED | 1`, or 0 while the path has not touched it.
const PAINTED: u8 = 2;

/// The colours of a cell's corners, clockwise from the top left.
pub(super) type Colours = [u8; 4];

/// The sides passed on the way clockwise from the top-left corner to each corner.
const SIDES_BEFORE: [u8; 4] = {
    let (up, right, down) = (Move::Up.bit(), Move::Right.bit(), Move::Down.bit());
    [0, up, up | right, up | right | down]
};

/// For each set of sides across which the colour changes: 1 at the corners unlike the top left.
const CHANGES: [Colours; 16] = {
    let mut table = [[0; 4]; 16];
    let mut entry = 0;
    while entry < 64 {
        let (sides, corner) = (entry / 4, entry % 4);
        table[sides][corner] = (sides as u8 & SIDES_BEFORE[corner]).count_ones() as u8 & 1;
        entry += 1;
    }
    table
};

/// The faces of a maze, coloured by the path so far.
pub(super) struct Faces {
    cols: usize,
    /// For each cell, the sides that the reference route crosses.
    reference: Vec<u8>,
    /// For each corner, its face.
    face: Vec<u32>,
    /// For each face.
    colour: Vec<u8>,
}

impl Faces {
    /// `None` if no path joins the cells `src` and `dst`.
    pub(super) fn new(maze: &Maze, src: usize, dst: usize) -> Option<Self> {
        let reference = reference_route(maze, src, dst)?;
        let (face, faces) = number_faces(maze);
        Some(Self { cols: maze.cols(), reference, face, colour: vec![0; faces] })
    }

    /// The sides of `cell`, entered through the side `entry` (none at the source), behind which the
    /// destination lies; and the colours that its corners have on arrival.
    #[inline]
    pub(super) fn survey(&self, cell: usize, entry: u8) -> (Moves, Colours) {
        let faces = self.corners(cell);
        let found = faces.map(|face| self.colour[face]);
        let changes = self.changes(cell, entry);
        let mut sides = Moves::ALL.bits();
        for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let tied = (faces[a] == faces[b]) | (found[a] & found[b] & PAINTED != 0);
            let clash = (found[a] ^ changes[a] ^ found[b] ^ changes[b]) & 1 != 0;
            // Only an exit between the two corners mends a clash, or causes one.
            let between = SIDES_BEFORE[a] ^ SIDES_BEFORE[b];
            let barred = if clash { !between } else { between };
            sides &= !(barred * u8::from(tied));
        }
        (Moves::from_bits(sides), found)
    }

    /// Paints the corners of `cell`, surveyed as `found`, for a path that crosses its `sides`.
    #[inline]
    pub(super) fn cross(&mut self, cell: usize, sides: u8, found: Colours) {
        const EACH: u32 = 0x0101_0101;
        let changes = u32::from_ne_bytes(self.changes(cell, sides));
        let found = u32::from_ne_bytes(found);
        let inverted = (found ^ changes) & (found / u32::from(PAINTED)) & EACH != 0;
        let top_left = u32::from(PAINTED | u8::from(inverted));
        self.paint(cell, (changes ^ (top_left * EACH)).to_ne_bytes());
    }

    /// Gives the corners of `cell` these colours.
    #[inline]
    pub(super) fn paint(&mut self, cell: usize, colours: Colours) {
        for (face, colour) in self.corners(cell).into_iter().zip(colours) {
            self.colour[face] = colour;
        }
    }

    #[inline]
    fn changes(&self, cell: usize, crossed: u8) -> Colours {
        CHANGES[usize::from((self.reference[cell] ^ crossed) & Moves::ALL.bits())]
    }

    #[inline]
    fn corners(&self, cell: usize) -> [usize; 4] {
        let (top, bottom) = (&self.face[cell..cell + 2], &self.face[cell + self.cols..][..2]);
        [top[0], top[1], bottom[1], bottom[0]].map(|face| face as usize)
    }
}

/// For each cell, the sides that some path from `src` to `dst` crosses, in the low four bits.
fn reference_route(maze: &Maze, src: usize, dst: usize) -> Option<Vec<u8>> {
    const SEEN: u8 = 1 << 4;
    let mut cells = vec![0; maze.area()];
    let mut route: Vec<Move> = Vec::new();
    let mut here = src;
    cells[src] = SEEN;
    while here != dst {
        let fresh = maze.exits_at(here).find(|&step| cells[maze.step(here, step)] == 0);
        let step = match fresh {
            Some(step) => *route.push_mut(step),
            None => route.pop()?.opposite(),
        };
        // Going back over a passage erases it.
        cells[here] ^= step.bit();
        here = maze.step(here, step);
        cells[here] = (cells[here] ^ step.opposite().bit()) | SEEN;
    }
    Some(cells)
}

/// The face of each corner, and the number of faces.
///
/// A cell's top-left corner has the cell's index. A row's last corner thus shares its index with
/// the next row's first, which does no harm: both belong to the outer face, 0.
fn number_faces(maze: &Maze) -> (Vec<u32>, usize) {
    let cols = maze.cols();
    let walled = |cell, side| cell >= maze.area() || !maze.exits_at(cell).contains(side);
    // A union-find forest in which no parent comes after its child.
    let mut parent = vec![0_u32; maze.area() + cols + 1];
    for corner in cols + 1..parent.len() {
        let (left, above) = (parent[corner - 1], parent[corner - cols]);
        parent[corner] = match (walled(corner - 1, Move::Up), walled(corner - cols, Move::Left)) {
            (true, true) if left != above => unite(&mut parent, left, above),
            (true, _) => left,
            (false, true) => above,
            (false, false) => corner as u32,
        };
    }
    let mut faces = 0;
    for corner in 0..parent.len() {
        let earlier = parent[corner] as usize;
        parent[corner] = if earlier == corner { faces } else { parent[earlier] };
        faces += u32::from(earlier == corner);
    }
    (parent, faces as usize)
}

/// Joins two trees under the earlier root, and returns it.
fn unite(parent: &mut [u32], a: u32, b: u32) -> u32 {
    let [a, b] = [a, b].map(|mut node| {
        while parent[node as usize] != node {
            parent[node as usize] = parent[parent[node as usize] as usize];
            node = parent[node as usize];
        }
        node
    });
    parent[a.max(b) as usize] = a.min(b);
    a.min(b)
}
