//! A folder of finished parts, each of which is one count modulo a few primes.

mod format;
