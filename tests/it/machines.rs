//! Containers and old kernels, imitated by making one system call fail.

use crate::support::*;

#[test]
fn without_pidfd_open_a_class_gets_the_same_results() {
    let desk = Desk::with_class([
        ("right", NUMBERS.into()),
        ("crashes", numbers(&[(IN_PERCENT, "@ used = *(volatile int *)0;")])),
        ("hangs", numbers(&[(IN_PERCENT, "@ for (;;);")])),
    ]);
    desk.grade("");
    where_a_call_fails(libc::SYS_pidfd_open, None, libc::ENOSYS, || desk.run("grade class --out without"))
        .exits(0);
    assert!(published(&desk.path("out")) == published(&desk.path("without")));
}

#[test]
fn where_randomisation_cannot_be_switched_off_every_address_of_a_submission_repeats() {
    let places = ["road", "&local", "&global", "\"text\"", "PrintRoad", "malloc(8)", "malloc(1 << 22)"];
    let desk = Desk::with_class(places.iter().enumerate().map(|(n, place)| {
        let text = numbers(&[(INCLUDE, "@ \n#include <stdlib.h>\nint global;")]);
        let body = format!("int local; printf(\"%lx\\n\", (unsigned long){place});");
        (n.to_string(), with_body(&text, "PrintRoad", &body))
    }));
    let in_docker = |arguments: &str| {
        where_a_call_fails(libc::SYS_personality, None, libc::EPERM, || desk.run(arguments)).exits(0)
    };
    in_docker("grade class --out out");
    in_docker("grade class --out again --jobs 1");
    for student in desk.ids() {
        says(&desk.report(&student), "6800");
        assert_eq!(desk.report(&student), desk.read(&format!("again/students/{student}/report.txt")));
    }
    says(&in_docker("doctor").out, "The C library's are random");
}
