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

/// A cell's side `k` runs from corner `k` to the next, clockwise from the top left.
///
/// Each move's place in [`Move::CLOCKWISE`], which is also the corner on the left as it leaves a
/// cell.
const TURNS: [usize; 4] = [2, 3, 1, 0];

/// The colours of a cell's corners for a path that leaves by `exit`, going clockwise from corner
/// `first`, which has the colour `colour`. The side that ends at `first` is not looked at.
const fn colours(reference: u8, exit: Move, first: usize, colour: u8) -> [u8; 4] {
    let (mut colours, mut turn) = ([colour; 4], first);
    while turn < first + 3 {
        let changes = (reference ^ exit.bit()) & Move::CLOCKWISE[turn % 4].bit() != 0;
        colours[(turn + 1) % 4] = colours[turn % 4] ^ changes as u8;
        turn += 1;
    }
    colours
}

/// How a path came into a cell, as an index into [`RULES`]: from the high bits down, its heading,
/// the colour behind it on the left, and the sides that the reference route crosses.
const fn arrival(heading: Move, behind: u8, reference: u8) -> u8 {
    (heading as u8) << 5 | (behind & 1) << 4 | reference & Moves::ALL.bits()
}

/// The two corners behind a path's head are painted already, so a rule is about the two ahead.
#[derive(Clone, Copy)]
struct Rule {
    /// The exits that agree with the corners ahead: by whether they share a face, then by colours.
    exits: [u8; 32],
    /// For each exit: the colours of the corners ahead, and of the corner on the exit's left.
    paint: [([u8; 2], u8); 4],
}

impl Rule {
    const fn new(arrival: u8) -> Self {
        let heading = Move::ALL[arrival as usize >> 5];
        let (turn, behind) = (TURNS[heading as usize], PAINTED | arrival >> 4 & 1);
        let mut rule = Self { exits: [0; 32], paint: [([0; 2], 0); 4] };
        let mut case = 0;
        while case < 4 * 32 {
            let (exit, found) = (Move::ALL[case / 32], case as u8 % 32);
            let wanted = colours(arrival, exit, (turn + 3) % 4, behind);
            let (left, right) = (wanted[turn], wanted[(turn + 1) % 4]);
            rule.paint[exit as usize] = ([left, right], wanted[TURNS[exit as usize]]);
            if exit.bit() != heading.opposite().bit()
                && found >> 2 & 3 != left ^ 1
                && found & 3 != right ^ 1
                && (found >> 4 == 0 || left == right)
            {
                rule.exits[found as usize] |= exit.bit();
            }
            case += 1;
        }
        rule
    }
}

static RULES: [Rule; 128] = {
    let (mut rules, mut arrival) = ([Rule::new(0); 128], 0);
    while arrival < 128 {
        rules[arrival as usize] = Rule::new(arrival);
        arrival += 1;
    }
    rules
};

/// What is kept for a cell of the path, other than the source, to leave it and to forget it.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    arrival: u8,
    /// The colours of the corners ahead, as they were found.
    found: [u8; 2],
}

/// The faces of a maze, coloured by the path so far.
pub(super) struct Faces {
    /// What to add to a cell's index for each of its corners.
    corners: [usize; 4],
    /// The same for the corners ahead, left and right, for each heading.
    ahead: [[usize; 2]; 4],
    /// For each cell, the sides that the reference route crosses.
    reference: Vec<u8>,
    /// For each corner, its face.
    face: Vec<u32>,
    /// For each face.
    colour: Vec<u8>,
    /// The colour on the left of the last passage crossed. A byte would be stored as one and
    /// loaded as a word, which stalls the processor for a fifth of the walk.
    behind: u32,
}

impl Faces {
    /// `None` if no path joins the cells `src` and `dst`.
    pub(super) fn new(maze: &Maze, src: usize, dst: usize) -> Option<Self> {
        let reference = reference_route(maze, src, dst)?;
        let (face, faces) = number_faces(maze);
        let corners = [0, 1, maze.cols() + 1, maze.cols()];
        let ahead = TURNS.map(|turn| [corners[turn], corners[(turn + 1) % 4]]);
        Some(Self { corners, ahead, reference, face, colour: vec![0; faces], behind: 0 })
    }

    /// The sides of the source behind which the destination lies.
    pub(super) fn survey_source(&self, src: usize) -> Moves {
        let agrees = |&exit: &Move| {
            let corners = self.around_source(src, exit);
            corners.iter().all(|a| corners.iter().all(|b| a.0 != b.0 || a.1 == b.1))
        };
        Move::ALL.into_iter().filter(agrees).collect()
    }

    #[cold]
    pub(super) fn leave_source(&mut self, src: usize, exit: Move) {
        let corners = self.around_source(src, exit);
        corners.into_iter().for_each(|(face, colour)| self.colour[face] = colour);
        self.behind = corners[TURNS[exit as usize]].1.into();
    }

    /// The sides of `cell`, just entered by `heading`, behind which the destination lies.
    #[inline(always)]
    pub(super) fn survey(&self, cell: usize, heading: Move) -> (Moves, Visit) {
        let arrival = arrival(heading, self.behind as u8, self.reference[cell]);
        let [left, right] = self.faces_ahead(cell, arrival);
        let found = [self.colour[left], self.colour[right]];
        let case = u8::from(left == right) << 4 | found[0] << 2 | found[1];
        let exits = RULES[usize::from(arrival)].exits[usize::from(case % 32)];
        (Moves::from_bits(exits), Visit { arrival, found })
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, cell: usize, visit: Visit, exit: Move) {
        let (ahead, behind) = RULES[usize::from(visit.arrival % 128)].paint[exit as usize];
        self.paint_ahead(cell, visit.arrival, ahead);
        self.behind = behind.into();
    }

    /// Puts back the colours that the visit to `cell` found.
    #[inline(always)]
    pub(super) fn forget(&mut self, cell: usize, visit: Visit) {
        self.paint_ahead(cell, visit.arrival, visit.found);
    }

    /// The face of each corner of the source, and its colour for a path that leaves by `exit`.
    fn around_source(&self, src: usize, exit: Move) -> [(usize, u8); 4] {
        let colours = colours(self.reference[src], exit, 0, PAINTED);
        [0, 1, 2, 3].map(|corner| (self.face[src + self.corners[corner]] as usize, colours[corner]))
    }

    #[inline(always)]
    fn paint_ahead(&mut self, cell: usize, arrival: u8, colours: [u8; 2]) {
        let ([left, right], colour) = (self.faces_ahead(cell, arrival), &mut self.colour[..]);
        [colour[left], colour[right]] = colours;
    }

    #[inline(always)]
    fn faces_ahead(&self, cell: usize, arrival: u8) -> [usize; 2] {
        let [left, right] = self.ahead[usize::from(arrival >> 5) % 4];
        [self.face[cell + left] as usize, self.face[cell + right] as usize]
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
