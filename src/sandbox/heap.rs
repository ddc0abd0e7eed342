//! How glibc's `malloc` behaves, in a worker and in the grader.
#![allow(unsafe_code)]

/// For a launcher's environment. `malloc`'s cache of small blocks fills none of them, and marks
/// them at random.
pub(super) const NO_CACHE: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");

/// From now on a block lies away from our own, some of which hold process numbers and temporary names.
pub fn fresh_heap() {
    // SAFETY: these only ask for memory, which is never used.
    unsafe {
        let used = 1..libc::sbrk(0) as usize;
        // Plugs every hole, the largest first.
        for length in [64 << 10, 4 << 10, 256, 1] {
            while used.contains(&(std::hint::black_box(libc::malloc(length)) as usize)) {}
        }
    }
}

/// From now on a block holds `junk` when new, and its opposite when freed.
pub fn fill_new_blocks(junk: u8) {
    // SAFETY: this only sets a number inside libc.
    unsafe { libc::mallopt(libc::M_PERTURB, (!junk).into()) };
}

/// Lets the grader's heaps grow and shrink in large steps, and not by a system call for every page.
pub fn keep_freed_memory() {
    // SAFETY: these only set numbers inside libc.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}
