//! More points, and the way to coefficients and back.
//!
//! At the powers of z, Lagrange's formula for a polynomial is
//! P(zⁱ) = Σⱼ P(zʲ) · Πₘ (zⁱ⁻ᵐ − 1) / (zʲ⁻ᵐ − 1), over the old points j and the other old points m.
//! Apart from a factor for i and one for j, each of these terms depends on i − j alone.
//!
//! Each old point's product in that formula is a polynomial in zⁱ. Their coefficients give those of
//! P, and to trim lengths only some are taken.
//!
//! To evaluate coefficients, Bluestein's ij = C(i+j, 2) − C(i, 2) − C(j, 2) leaves terms that
//! depend on i + j alone.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{Scales, Source, Target, Widening};
use crate::engine::compile::Span;
use crate::engine::numbers::{Modulus, Roots};
use crate::engine::tables::vector::{Field, LANES, Vector};

impl Widening {
    /// To the `new` points from those before them.
    pub(crate) fn to_points(roots: &Roots, new: Range<usize>, span: Span, stride: usize) -> Self {
        let (prime, points) = (roots.prime, Points::new(roots, span, stride));
        let (ahead, old) = (points.gaps(new.end, 1), points.sources(new.start));
        let before = running_products(prime, &ahead);
        // Widest gap first, so that each new point's factors are a window. Its v is always 0.
        let factors = prime.invert_all(&ahead).into_iter().rev().map(|it| prime.lifted(it));
        let target = |(point, inverse): (usize, u32)| {
            let scales = points.shifted(prime.mul(before[point], inverse), point, 1);
            Target { prime, first: new.end - 1 - point, scales: Some(scales) }
        };
        let targets = new.clone().zip(prime.invert_all(&before[..new.len()])).map(target).collect();
        Self { old, new: targets, factors: factors.chain([0]).collect() }
    }

    /// From `held` points of polynomials in a `span` to their coefficients in its `trimmed` part.
    pub(crate) fn to_coefficients(
        level: Level,
        roots: &Roots,
        held: usize,
        [span, trimmed]: [Span; 2],
        stride: usize,
    ) -> Self {
        let (prime, points) = (roots.prime, Points::new(roots, span, stride));
        let (dropped, kept) = (span.before(trimmed, stride), trimmed.lengths(stride));
        let inverses = Vec::from_fn(held, |point| points.power(point, -1));
        // The low coefficients of Πₘ (x/zᵐ − 1), over all the old points. Each follows from the
        // one before, by Gauss's binomial theorem.
        let gaps = points.gaps(held + 1, -1);
        let mut product =
            vec![if held.is_multiple_of(2) { prime.one } else { prime.sub(0, prime.one) }];
        for (degree, inverse) in
            prime.invert_all(&gaps[..dropped + kept - 1]).into_iter().enumerate()
        {
            let ratio = prime.mul(prime.mul(gaps[held - 1 - degree], inverse), inverses[degree]);
            product.push(prime.sub(0, prime.mul(product[degree], ratio)));
        }
        // Those of each point's own product follow by dividing its factor out.
        let width = (held + 1).next_multiple_of(LANES);
        let mut lifted = Vec::from_iter(inverses.into_iter().map(|it| prime.lifted(it)));
        lifted.resize(width, 0);
        let (mut own, mut factors) = (vec![0; width], Vec::with_capacity(kept * width));
        dispatch!(level, simd => {
            let field = Field::uniform(simd, prime);
            for (degree, coefficient) in product.into_iter().enumerate() {
                let less = Vector([prime.sub(0, coefficient); LANES]);
                for (own, &by) in own.as_chunks_mut().0.iter_mut().zip(lifted.as_chunks().0) {
                    let (old, by) = (field.load(Vector(*own)), field.load(Vector(by)));
                    *own = field.add([Vector(field.mul_residues(old, by).into())], [less])[0].0;
                }
                if degree >= dropped {
                    factors.extend(&own);
                }
            }
        });
        let target = |row| Target { prime, first: row * width, scales: None };
        Self { old: points.sources(held), new: Vec::from_fn(kept, target), factors }
    }

    /// From the coefficients in the `span` to so many points.
    pub(crate) fn from_coefficients(
        roots: &Roots,
        count: usize,
        span: Span,
        stride: usize,
    ) -> Self {
        let (prime, points, lengths) =
            (roots.prime, Points::new(roots, span, stride), span.lengths(stride));
        let chirp = |index: usize, sign| points.power(index * index.saturating_sub(1) / 2, sign);
        let source =
            |degree| Source { prime, scales: [prime.lifted(chirp(degree, -1)); 2], reciprocal: 0 };
        let target = |point| Target {
            prime,
            first: point,
            scales: Some(points.shifted(chirp(point, -1), point, 1)),
        };
        Self {
            old: Vec::from_fn(lengths, source),
            new: Vec::from_fn(count, target),
            factors: Vec::from_fn(lengths + count, |sum| prime.lifted(chirp(sum, 1))),
        }
    }
}

/// For polynomials whose exponents are `step` apart, from the `firsts` of their parity up.
struct Points<'a> {
    roots: &'a Roots,
    firsts: [isize; 2],
    step: isize,
}

impl<'a> Points<'a> {
    fn new(roots: &'a Roots, span: Span, stride: usize) -> Self {
        Self { roots, firsts: span.firsts(stride), step: stride as isize }
    }

    fn power(&self, point: usize, steps: isize) -> u32 {
        self.roots.power(point as isize * steps * self.step)
    }

    /// A `scale` times a point to the power of the first exponent, or over it, by the `sign`.
    fn shifted(&self, scale: u32, point: usize, sign: isize) -> Scales {
        let (prime, scale) = (self.roots.prime, self.roots.prime.lifted(scale));
        self.firsts.map(|first| prime.mul(scale, self.roots.power(sign * point as isize * first)))
    }

    /// zᵈ − 1, for each distance d between so many points, in one `direction`.
    fn gaps(&self, points: usize, direction: isize) -> Vec<u32> {
        (1..points)
            .map(|distance| self.roots.prime.sub(self.power(distance, direction), 1))
            .collect()
    }

    /// Each of the first `held` points is divided by its shift and by Lagrange's divisor.
    fn sources(&self, held: usize) -> Vec<Source> {
        let prime = self.roots.prime;
        let [before, after] = [1, -1].map(|it| running_products(prime, &self.gaps(held, it)));
        let divisor = |point: usize| prime.mul(before[point], after[held - 1 - point]);
        let inverses = prime.invert_all(&Vec::from_fn(held, divisor));
        let source = |(point, inverse)| Source {
            prime,
            scales: self.shifted(inverse, point, -1),
            reciprocal: 0,
        };
        inverses.into_iter().enumerate().map(source).collect()
    }
}

/// Of none of the factors, of the first, and so on.
fn running_products(prime: Modulus, factors: &[u32]) -> Vec<u32> {
    let mut products = vec![1];
    factors.iter().for_each(|&it| products.push(prime.mul(products[products.len() - 1], it)));
    products
}
