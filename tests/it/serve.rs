//! The web page's server, on loopback.

use std::{io::Write, net::TcpStream};

use rustix::process::{Pid, Signal, kill_process};

use crate::{http::Server, support::*};

#[test]
fn the_server_gives_the_marks_that_grade_does_in_every_format() {
    let files = [("wraps", numbers(&[(BOUNDS, "")])), ("loops", numbers(&[(IN_PERCENT, "@ for (;;);")]))];
    let desk = Desk::with_class(files.clone());
    desk.write("tmp/.keep", "");
    let mut command = desk.command("serve");
    command.env("TMPDIR", desk.path("tmp"));
    let (graded, server) = (desk.grade(""), Server::start(command));
    for (name, text) in &files {
        assert_eq!(marks(&server.results("", text.as_bytes()).students[0]), marks(student(&graded, name)));
    }
    assert_eq!(total(&server.results("", STEPWISE.as_bytes()).students[0]), Some(100.0));
    says(&server.check("Accept: text/plain\r\n", NUMBERS.as_bytes()).1, "mine.c 70 / 70");

    says(&server.send(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n").1, "<form action=\"check\" method=\"post\"");
    let (_, page) =
        server.post("", "name=\"text\"", format!("{}// </textarea><script>", files[0].1).as_bytes());
    says(&page, "68.83 / 70");
    assert!(page.contains("<form") && !page.contains("</textarea><script>"));
    assert_eq!(tree(&desk.path("tmp")).len(), 1, "no submission is kept");
}

#[test]
fn the_server_never_runs_a_hidden_case() {
    let desk = Desk::new();
    desk.copy_cases("traffic-jam");
    desk.edit("cases/add-car.yaml", &[("AddCar(-2, 3, -2)", "AddCar(77, 3, 2)\n      hidden: true")]);
    desk.edit("cases/percent-used.yaml", &[("inputs: percent-empty", "@\n  hidden: true")]);
    let server = Server::start(desk.command("serve --assignment cases"));
    let text =
        numbers(&[(IN_ADD, "@ if (row == 77) road[1][1] = 1;"), ("return 100.0", "if (!used) return 5; @")]);
    let results = server.results("", text.as_bytes());
    assert_eq!(marks(&results.students[0]), [10.0, 10.0, 9.0, 10.0, 10.0, 10.0, 9.83]);
    assert_eq!(results.students[0].total, Some(results.run.max));
    says(results.students[0].reason.as_ref().unwrap(), "hidden cases carry 1.17 marks more");
}

#[test]
fn a_bad_request_gets_a_quick_refusal_that_says_what_to_do() {
    let desk = Desk::new();
    let server = Server::start(desk.command("serve"));
    let refuses = |(status, response): (u16, String), code, words| {
        assert_eq!(status, code, "{response}");
        says(&response, words);
    };
    refuses(
        server.send(b"POST /check HTTP/1.1\r\nHost: x\r\nContent-Length: 9999999999\r\n\r\n"),
        413,
        "limit of 1 MB",
    );
    refuses(server.send(b"POST /check HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n"), 400, "-F file=@");
    refuses(server.check("", &vec![b' '; (1 << 20) + 1]), 413, "limit of 1 MB");
    refuses(server.check("", b"PK\x03\x04\0\0zip"), 422, "not a text file");
    refuses(server.check("Accept: application/json\r\n", b"int main() {}"), 422, "{\"error\":\"None of");
    refuses(server.send(b"GET /cases/assignment.yaml HTTP/1.1\r\nHost: x\r\n\r\n"), 404, "no such page");

    let statuses: Vec<_> =
        (0..31).map(|_| server.check("Cookie: roadtest=eager\r\n", b"int main() {}").0).collect();
    assert_eq!(statuses[29..], [422, 429]);
    assert_eq!(server.check("Cookie: roadtest=neighbour\r\n", NUMBERS.as_bytes()).0, 200);
}

#[test]
fn uploads_that_never_finish_starve_nobody() {
    let desk = Desk::new();
    let server = Server::start(desk.command("serve --assignment traffic-jam --jobs 1"));
    let start = b"POST /check HTTP/1.1\r\nHost: x\r\nContent-Type: multipart/form-data; boundary=e\r\nContent-Length: 999\r\n\r\n--e";
    let mut stalled: Vec<_> = (0..450).map(|_| server.connect()).collect();
    stalled.iter_mut().for_each(|stream| _ = stream.write_all(start));
    assert_eq!(server.check("", NUMBERS.as_bytes()).0, 200);
}

#[test]
fn each_request_leaves_a_line_with_nothing_of_the_students_in_it() {
    let desk = Desk::new();
    let mut server = Server::start(desk.command("serve --assignment traffic-jam"));
    server.check("Cookie: roadtest=secret\r\n", numbers(&[(IN_PERCENT, "@ int secret;")]).as_bytes());
    server.check("", &vec![b' '; (1 << 20) + 1]);
    server.send(b"SECRET /secret?secret HTTP/1.1\r\nHost: x\r\n\r\n");
    terminate(&server);
    assert!(server.process.wait().unwrap().success());
    let log = std::fs::read_to_string(&server.log).unwrap();
    let requests =
        log.lines().filter_map(|line| Some(line.split_once("Z 127.0.0.1 ")?.1.rsplit_once(' ')?.0));
    assert_eq!(requests.collect::<Vec<_>>(), ["POST /check 200", "POST /check 413", "- - 404"]);
    assert!(!log.to_lowercase().contains("secret"), "{log}");
}

fn terminate(server: &Server) {
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
}

#[test]
fn on_sigterm_the_server_answers_what_it_has_accepted_and_takes_no_more() {
    let desk = Desk::new();
    let mut server = Server::start(desk.command("serve --assignment traffic-jam"));
    let request = Server::upload("Accept: text/plain\r\n", &[("name=\"text\"", NUMBERS.as_bytes())]);
    let (start, rest) = request.split_at(request.len() / 2);
    let mut slow = server.connect();
    slow.write_all(start).unwrap();
    // Connections are accepted in order, so the slow one has been by now.
    server.send(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n");
    terminate(&server);
    while !std::fs::read_to_string(&server.log).unwrap().contains("stopping") {
        assert!(server.process.try_wait().unwrap().is_none(), "it stopped at once");
        std::thread::yield_now();
    }
    assert!(TcpStream::connect(&server.address).is_err());
    slow.write_all(rest).unwrap();
    says(&std::io::read_to_string(slow).unwrap(), "70 / 70");
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_wrong_upload_is_told_what_it_is_and_which_file_to_send() {
    let desk = Desk::new();
    let server = Server::start(desk.command("serve --assignment traffic-jam"));
    for (name, bytes, words) in [
        ("mine.c", "\u{feff}\r\n", "This file is empty"),
        (
            "Project.sln",
            "Microsoft Visual Studio Solution File",
            "only lists your files. Send your traffic_simulation.c.",
        ),
        (
            "mine.rtf",
            "{\\rtf1 void AddCar() \\{\\}}",
            "is a document, and not plain text. Send your traffic_simulation.c.",
        ),
        ("rushhour.c", STEPWISE, "looks like work on rush-hour. Send your traffic_simulation.c."),
    ] {
        let (status, page) =
            server.post("", &format!("name=\"file\"; filename=\"{name}\""), bytes.as_bytes());
        assert_eq!(status, 422, "{page}");
        says(&page, words);
    }
}

#[test]
fn the_page_offers_the_starter_the_rules_and_each_repro() {
    let desk = Desk::with_class([("mine", wrong())]);
    let server = Server::start(desk.command("serve --assignment traffic-jam"));
    let page = server.check("", wrong().as_bytes()).1;
    says(&page, "<a href=\"files/0\" download=\"traffic_simulation.c\">the starter</a>, <a href=\"files/1\"");
    let get = |nth: usize| server.send(format!("GET /files/{nth} HTTP/1.1\r\nHost: x\r\n\r\n").as_bytes());
    desk.run("init traffic-jam .").exits(0);
    assert!(get(0).1.ends_with(&desk.read("traffic_simulation.c")));
    assert!(get(1).1.ends_with(&desk.run("rules --assignment traffic-jam").out));
    assert_eq!(get(2).0, 404);

    let link = page.split_once("charset=utf-8,").unwrap().1.split('"').next().unwrap();
    let program = percent_encoding::percent_decode_str(link).decode_utf8().unwrap();
    assert_eq!(program, desk.repro("class/mine.c", "add-outside").0);
}
