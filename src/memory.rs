//! How the program takes memory from the system, and gives it back.

use mimalloc::sys::{
    mi_option_arena_purge_immediate_size, mi_option_arena_purge_min_size, mi_option_purge_delay,
};

/// It asks the system for memory in large pages, and faults on small ones are much of a large run's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory is usually kept for a second, which is much of a large run. Giving back every block at once would cost
/// a third more time, so only the large ones go at once.
pub fn give_back_soon() {
    const KEPT_MILLISECONDS: std::ffi::c_long = 20;
    const SMALLEST_KIB: std::ffi::c_long = 64;
    const AT_ONCE_FROM_KIB: std::ffi::c_long = 1024;
    mimalloc::option_set(mi_option_purge_delay, KEPT_MILLISECONDS);
    mimalloc::option_set(mi_option_arena_purge_min_size, SMALLEST_KIB);
    mimalloc::option_set(mi_option_arena_purge_immediate_size, AT_ONCE_FROM_KIB);
}
