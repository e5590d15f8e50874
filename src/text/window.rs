//! Tests 64 bytes of a text at once, for the scans that every byte of every file passes through.
//!
//! Each test gives a mask with one bit for each byte, the lowest for the first. In `a-b`, `equal(b'-')`
//! is `0b010`. Shifting a mask left by one makes it speak of each byte's left neighbour.

use std::ops::RangeInclusive;

use wide::u8x64;

/// The number of bytes in a [`Window`].
pub(super) const WINDOW: usize = 64;

/// Some consecutive bytes of a text.
#[derive(Clone, Copy)]
pub(super) struct Window(u8x64);

impl Window {
    /// The bytes from `start` on. Spaces stand in for those past the end.
    pub(super) fn at(text: &str, start: usize) -> Self {
        let rest = text.as_bytes().get(start..).unwrap_or_default();
        if let Some(whole) = rest.first_chunk() {
            return Self(u8x64::from_array(*whole));
        }
        let mut padded = [b' '; WINDOW];
        padded[..rest.len()].copy_from_slice(rest);
        Self(u8x64::from_array(padded))
    }

    /// The bytes that are `byte`.
    pub(super) fn equal(self, byte: u8) -> u64 {
        self.0.simd_eq(u8x64::splat(byte)).to_bitmask()
    }

    /// The bytes that lie in `range`.
    pub(super) fn within(self, range: RangeInclusive<u8>) -> u64 {
        // The subtraction wraps, so a byte below the range becomes a large one.
        let above_start = self.0 - u8x64::splat(*range.start());
        above_start
            .simd_le(u8x64::splat(range.end() - range.start()))
            .to_bitmask()
    }

    /// The ASCII letters.
    pub(super) fn letters(self) -> u64 {
        const LOWER_CASE_BIT: u8 = 0x20;
        Self(self.0 | u8x64::splat(LOWER_CASE_BIT)).within(b'a'..=b'z')
    }
}

/// The offset of each byte that `select` picks. It is given the start of each window in turn.
pub(super) fn offsets(
    text: &str,
    from: usize,
    select: impl Fn(usize) -> u64,
) -> impl Iterator<Item = usize> {
    let mut starts = (from..text.len()).step_by(WINDOW);
    let (mut start, mut mask) = (from, 0_u64);
    std::iter::from_fn(move || {
        while mask == 0 {
            start = starts.next()?;
            mask = select(start);
        }
        let offset = start + mask.trailing_zeros() as usize;
        // This clears the lowest bit that is set.
        mask &= mask - 1;
        Some(offset)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_agree_with_a_test_of_each_byte() {
        let text: String = ('\0'..='\u{FF}').collect();
        let picked = |select: fn(Window) -> u64| {
            Vec::from_iter(offsets(&text, 3, |start| select(Window::at(&text, start))))
        };
        let expected = |test: fn(&u8) -> bool| {
            Vec::from_iter((3..text.len()).filter(|&at| test(&text.as_bytes()[at])))
        };
        assert_eq!(picked(Window::letters), expected(u8::is_ascii_alphabetic));
        assert_eq!(
            picked(|window| window.equal(0xC3)),
            expected(|&byte| byte == 0xC3)
        );
        assert_eq!(
            picked(|window| window.within(0x7F..=0xFF)),
            expected(|&byte| byte >= 0x7F)
        );
    }
}
