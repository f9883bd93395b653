//! A hint to the cache, for data that the processor cannot see coming.

/// Asks for the items to be brought into the cache, where the processor lets a program do so.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        const LINE_BYTES: usize = 64;
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address);
            }
        );
        for offset in (0..size_of_val(items)).step_by(LINE_BYTES) {
            line(sse2, items.as_ptr().cast::<i8>().wrapping_add(offset));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = items;
}
