//! Where a submission's memory lies. A mistake that uses an address as a number must give the same
//! mark in every run, also in a container that will not let randomisation be switched off.
//!
//! The places are between the highest that a randomised program gets and the lowest of its
//! libraries. Each is only asked for: where it is not free, the kernel chooses another.
#![allow(unsafe_code)]

const MB: usize = 1 << 20;
/// They share a gigabyte, and so the pages that map it.
pub const STACK: usize = 0x6800_C000_0000;
pub const BUFFERS: usize = STACK + 16 * MB;
pub const BUFFER_PLACES: usize = 256;
pub const BUFFER_ROOM: usize = MB;
/// The linker is given this, and the loader honours it.
pub const LIBRARY_ADDRESS: usize = STACK + 272 * MB;
const HEAP: usize = STACK + 544 * MB;

/// For a launcher's environment. Before glibc 2.36, the loader otherwise ignores a library's own address.
pub(super) const HONOUR_LIBRARY_ADDRESS: (&str, &str) = ("LD_USE_LOAD_BIAS", "1");

/// `struct prctl_mm_map` in Linux's `prctl.h`.
#[repr(C)]
struct MemoryMap {
    code: [usize; 2],
    data: [usize; 2],
    heap: [usize; 2],
    stack: usize,
    arguments: [usize; 2],
    environment: [usize; 2],
    auxiliary: usize,
    auxiliary_length: u32,
    /// A descriptor, or -1 to leave it.
    program: u32,
}

/// Has `malloc` go on from a fixed place, in this process and in its forks. It needs no privilege.
pub(super) fn move_heap() {
    let Some(map) = with_fixed_heap() else { return };
    // SAFETY: the kernel only reads `map`. The old heap stays mapped, and `malloc` copes with a
    // break that has moved up, as it must when a program calls `sbrk` itself.
    unsafe {
        if libc::prctl(libc::PR_SET_MM, libc::PR_SET_MM_MAP, &raw const map, size_of::<MemoryMap>(), 0_usize)
            == 0
        {
            libc::brk(HEAP as *mut _);
        }
        // A large block would otherwise be mapped wherever the kernel likes.
        libc::mallopt(libc::M_MMAP_MAX, 0);
    }
    super::fresh_heap();
}

/// This process's map. The numbers are those of the fields in proc_pid_stat(5).
fn with_fixed_heap() -> Option<MemoryMap> {
    let text = std::fs::read_to_string("/proc/self/stat").ok()?;
    let fields: Vec<_> = text.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse().ok();
    let pair = |first: usize| Some([field(first)?, field(first + 1)?]);
    Some(MemoryMap {
        code: pair(26)?,
        data: pair(45)?,
        heap: [HEAP; 2],
        stack: field(28)?,
        arguments: pair(48)?,
        environment: pair(50)?,
        auxiliary: 0,
        auxiliary_length: 0,
        program: u32::MAX,
    })
}
